"""Laying out only the pages of a long report that a schema reads. On any doubt, all of it is read after all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from tieout.core.cache import Records
from tieout.facts.parts import CORE, STATEMENTS, kind_of_title, opens_report
from tieout.facts.source import Source
from tieout.jobs.extract.choice import fields_of
from tieout.jobs.extract.detection import schema_for, schema_of
from tieout.jobs.extract.extract import settled_by_core
from tieout.jobs.extract.narrowing import narrowed
from tieout.jobs.extract.results import Extraction
from tieout.jobs.extract.schema import Schema
from tieout.read import read_bytes
from tieout.read.options import Options

_FIGURE = re.compile(r"\d[\d,.]+")
_FEWEST_FIGURES = 8  # on the page of a statement, with the years of its headers
_TABULAR = 60  # characters for each figure, at most, on a page that is mostly a table
_LONGEST_TITLE = 130  # characters
_RUN_ON = re.compile(r"(?<=[a-z]) (?=[A-Z]{2})| [(\d]| For the | Years? Ended")  # PDFium may join two lines


def extract_file(data: bytes, name: str, options: Options, named: Schema | None) -> tuple[Extraction, Source]:
    """A file's fields, and the source that they come from."""
    may_skim = data.startswith(b"%PDF-") and (named is None or narrowed(named))
    source = Source(read_bytes(data, name, replace(options, skim=partial(_pages_for, named) if may_skim else None)))
    if not source.document.skipped:
        return fields_of(source, named)
    kept = Records[Extraction | None](source.document.cache_key)
    if result := kept.remembered(f"fields of {name} by {named!r}", partial(_from_skim, source, named)):
        return result, source
    return fields_of(Source(read_bytes(data, name, options)), named)


def _from_skim(source: Source, named: Schema | None) -> Extraction | None:
    """A statement that is not found may be on a page that was left out, and so may the scale of one that names none."""
    if not (schema := named or schema_of(source)):
        return None
    statements = [section for section in source.sections if section.kind in STATEMENTS]
    wanted = {kind for look in schema.looks if look.role == "proposes" for kind in look.parts}
    found = wanted <= {section.kind for section in statements}
    scaled = all(table.setting.measure.scale for section in statements for table in section.tables)
    return settled_by_core(source, schema) if found and scaled else None


def _pages_for(named: Schema | None, texts: Sequence[str]) -> set[int]:
    schema = named or schema_for("\n".join(texts))
    return set(_core_pages(texts) if schema and narrowed(schema) else range(1, len(texts) + 1))


def _core_pages(texts: Sequence[str]) -> Iterator[int]:
    """Each page with figures and the title of a core part, and those after it as long as that part may go on.

    A page on which a second report may open is kept too, since that ends the first.
    """
    goes_on, part = False, ""
    for number, text in enumerate(texts, 1):
        figures = len(_FIGURE.findall(text))
        titles = {title: kind for title in _titles(text) if (kind := kind_of_title(title))}
        is_titled = figures >= _FEWEST_FIGURES and any(kind in CORE for kind in titles.values())
        if is_titled or goes_on or any(opens_report(kind, title) for title, kind in titles.items()):
            yield number
        part = [part, *titles.values()][-1]
        goes_on = is_titled or (goes_on and (len(text) <= _TABULAR * figures or part == "overview"))


def _titles(text: str) -> Iterator[str]:
    lines = (line for line in map(str.lstrip, text.split("\r\n")) if line[:1].isupper())  # a bare "\n" is a space
    for line in (" ".join(line.split()) for line in lines):
        title = _RUN_ON.split(line, maxsplit=1)[0]
        if 3 < len(title) <= _LONGEST_TITLE and title[-1] not in ".,":
            yield from (title, line) if len(line) <= _LONGEST_TITLE and not line[-1].isdigit() else (title,)
