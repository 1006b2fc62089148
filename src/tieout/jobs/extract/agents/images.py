"""Pictures of the pages that OCR read badly, and the digits that a model sees in them."""

import re
from dataclasses import replace
from io import BytesIO

from rapidfuzz import fuzz

from tieout.core.amounts import Amount
from tieout.core.text import words
from tieout.core.units import parse_cell
from tieout.facts.source import Source
from tieout.jobs.extract.agents.cells import Cell, sheet_of
from tieout.jobs.extract.agents.citations import Citation, Place
from tieout.jobs.extract.schema import FieldSpec
from tieout.jobs.extract.values import fitted, parse_value

_UNSURE = 0.9  # OCR's certainty of a word. A model's digits get this one, since they count only with a second witness
_PIXELS = 1_200_000  # providers scale a larger picture down
_ALIKE = 50  # of 100: how like the model's label and digits those of OCR must be, for it to be the same place


def poorly_read(source: Source) -> set[int]:
    """Return the scanned pages on which OCR is unsure of a number."""
    cells = sheet_of(source).cells if source.document.slants else ()
    return {cell.line.page for cell in cells if cell.line.page and _is_unsure(cell)}


def _is_unsure(cell: Cell) -> bool:
    unsure = (word for word in cell.content.words if word.certainty is not None and word.certainty < _UNSURE)
    return any(re.search(r"\d", word.text) for word in unsure)


def picture_of(source: Source, page: int) -> bytes:
    from tieout.read.pdf import draw_pages  # late, since it loads PDFium

    picture = next(draw_pages(source.document, [page], 2))[1].convert("L")
    shrink = min(1, (_PIXELS / (picture.width * picture.height)) ** 0.5)
    picture.resize((round(picture.width * shrink), round(picture.height * shrink))).save(file := BytesIO(), "PNG")
    return file.getvalue()


def misread(citation: Citation, spec: FieldSpec, source: Source) -> Place | None:
    """Return the model's amount at the place where OCR read something like it, with that place's scale and sign.

    What OCR is sure of stays, or a model could mend a misprint into the figure that adds up.
    """
    sheet, convention = sheet_of(source), source.document.convention

    def likeness(cell: Cell) -> tuple[float, float]:
        label = fuzz.partial_ratio(" ".join(words(citation.label)), " ".join(words(cell.line.text)))
        return fuzz.ratio(_digits(citation.printed), _digits(cell.text)), label

    cells = [cell for cell in sheet.cells if cell.line.page == citation.page and min(likeness(cell)) >= _ALIKE]
    number, cell = (
        parse_cell(citation.printed, convention),
        max(cells, key=lambda one: sum(likeness(one)), default=None),
    )
    if not cell or not number or not _is_unsure(cell):
        return None
    found = cell.content.evidence(source.name)
    fact = next((one for one in source.facts if (one.evidence.page, one.evidence.box) == (found.page, found.box)), None)
    if fact and (printed := parse_cell(fact.evidence.text, convention)) and printed[0]:
        amount = fitted(replace(fact.amount, value=abs(number[0]) * fact.amount.value / abs(printed[0])), spec)
        evidence = replace(fact.evidence, text=citation.printed, certainty=_UNSURE)
        return Place(amount, evidence, fact.label, fact.period, fact) if amount else None
    value = parse_value(citation.printed, spec, convention, cell.measure)
    return Place(value, replace(found, text=citation.printed, certainty=_UNSURE), cell.line.text) if value else None


def is_borne_out(place: Place, source: Source) -> bool:
    """Return whether the model's digits mend a sum of their table, or a closer look by OCR sees them too."""
    from tieout.read.rereading import read_again  # late, since it loads PDFium

    if (fact := place.fact) and isinstance(place.value, Amount):
        change = place.value.value - fact.amount.value
        for one in (one for section in source.sections for table in section.tables for one in table.footings):
            gap = one.total.amount.value - one.computed.value
            mends = change == -gap if one.total is fact else change == gap and any(term is fact for term in one.terms)
            if mends and not one.holds:
                return True
    seen = read_again(source.document, [place.evidence]).get(place.evidence, ())
    return _digits(place.evidence.text) in map(_digits, seen)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
