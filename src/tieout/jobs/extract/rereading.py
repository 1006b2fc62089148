"""Values from scans: amounts are read again where a check fails, and names are doubted where the scan is coarse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from tieout.core.amounts import Amount
from tieout.core.findings import Finding
from tieout.core.units import parse_cell
from tieout.facts.source import Source
from tieout.jobs.extract.checks import Arithmetic, Outcome
from tieout.jobs.extract.consensus import Decision, decide
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import Schema
from tieout.read.rereading import read_again, resolution

_SECOND_CHOICE = 0.9  # of the first reading's confidence
_LEGIBLE = 20  # pixels in the height of a line: ordinary type at 120 dpi. With fewer, OCR is sure of wrong letters
_FINE = 140 / 72  # pixels per point, from which small print too is read as surely as OCR says


def reread(source: Source, schema: Schema, readings: Sequence[Reading], year: int | None) -> list[Reading]:
    """The readings, each replaced by what a closer look saw if with that more identities close."""
    decisions = decide(schema, readings, year)
    outcomes = Arithmetic(schema, {name: d.winner.value for name, d in decisions.items()}, year).outcomes()
    if not (pairs := list(_second_readings(source, decisions, outcomes))):
        return list(readings)
    trial = decide(schema, [*readings, *(second for _, second in pairs)], year)
    better = {
        id(first): replace(second, role=first.role)
        for first, second in pairs
        if second in trial[first.field].winner.readings and first not in trial[first.field].winner.readings
    }
    return [better.get(id(reading), reading) for reading in readings]


def coarse_names(source: Source, schema: Schema, decisions: Mapping[str, Decision]) -> Iterator[Finding]:
    """Yield a finding for the names and references that only coarse print shows, since no sum can check them."""
    pixels = cache(partial(resolution, source.document))

    def is_coarse(reading: Reading) -> bool:
        scanned = ((one.page, one.box) for one in reading.evidence if one.page in source.document.slants)
        sides = ((page, min(box.bottom - box.top, box.right - box.left)) for page, box in scanned if page and box)
        return any(pixels(page) < _FINE and height * pixels(page) < _LEGIBLE for page, height in sides)

    specs = ((name, schema.fields[name]) for name in decisions)
    spelt = (name for name, spec in specs if spec.type in ("name", "names", "text", "reference") and not spec.choices)
    if fields := tuple(name for name in spelt if all(map(is_coarse, decisions[name].winner.readings))):
        message = f"The scan is too coarse to be sure of each letter in {', '.join(fields)}."
        yield Finding("coarse_scan", "high", message, fields, suggestion="Look at the page, or scan it at 200 dpi.")


def _second_readings(
    source: Source, decisions: Mapping[str, Decision], outcomes: Sequence[Outcome]
) -> Iterator[tuple[Reading, Reading]]:
    """Each reading that a closer look saw differently, with what it would then be."""
    named = dict.fromkeys(name for outcome in outcomes if outcome.status == "failed" for name in outcome.fields)
    firsts = [decisions[name].winner.readings[0] for name in named if name in decisions]
    firsts = [reading for reading in firsts if isinstance(reading.value, Amount) and len(reading.evidence) == 1]
    seen, convention = read_again(source.document, [first.evidence[0] for first in firsts]), source.document.convention
    for first in firsts:
        (evidence,), amount = first.evidence, first.value
        printed = parse_cell(evidence.text, convention)
        if not printed or not printed[0] or not isinstance(amount, Amount):
            continue
        others = {parsed[0]: text for text in seen.get(evidence, ()) if (parsed := parse_cell(text, convention))}
        for number, text in others.items():
            if number != printed[0]:
                value = replace(amount, value=number * (amount.value / printed[0]))  # with its scale and sign
                again = replace(first, value=value, evidence=(replace(evidence, text=text),), footings=())
                yield first, replace(again, role="backup", confidence=_SECOND_CHOICE * first.confidence)
