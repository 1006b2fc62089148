"""Signs that a value was made up. These rules judge every reading alike, whoever made it."""

import re
from collections.abc import Iterator
from datetime import date

from tieout.core.amounts import Amount
from tieout.core.currencies import currency_of
from tieout.core.dates import find_dates
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding, Severity
from tieout.core.numbers import Convention, find_numbers
from tieout.core.text import bare, words
from tieout.facts.grammar import NUMBER_WORDS
from tieout.facts.source import Source
from tieout.jobs.extract.agents.cells import sheet_of
from tieout.jobs.extract.aspects import has_period
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import FieldSpec
from tieout.jobs.extract.values import Value, in_words

_PLACEHOLDER = re.compile(
    r"^\W*(?:n/?a|tbd|todo|unknown|null|none|okand|saknas|x{3,}|string|test|name|namn)\W*$|^\s*(?:\[.*\]|<.*>|\{.*\})\s*$"
    r"|\b(?:lorem ipsum|placeholder|insert (?:name|value)|(?:john|jane) doe|(?:ex[ae]mpel|test|namn|efternamn)s+on"
    r"|fornamn efternamn|max mustermann)\b",
    re.IGNORECASE,
)
_ROUND = 100_000
_EARLIEST, _YEARS_AHEAD = 1800, 100


def suspicions(reading: Reading, spec: FieldSpec, source: Source) -> Iterator[Finding]:
    def finding(rule: str, severity: Severity, what: str) -> Finding:
        message = f"{reading.field} is {in_words(reading.value)}, {what}."
        return Finding(rule, severity, message, (reading.field,), (reading.agent,), evidence=reading.evidence)

    if is_placeholder(reading.value):
        yield finding("placeholder", "high", "which is placeholder text")
    if is_impossible_date(reading.value, source):
        yield finding("impossible_date", "high", "a date that cannot belong to this document")
    if not reading.evidence:
        yield finding("no_evidence", "high", "with no evidence")
    elif absent := next((e for e in reading.evidence if e.page and not _is_printed(e, _holding(e, source))), None):
        yield finding("not_on_page", "high", f"but “{absent.text}” is not on page {absent.page}")
    elif not reading.is_calibrated and not _shown_by_evidence(reading, spec, source.document.convention):
        yield finding("not_on_page", "high", f"but {reading.place} says “{reading.evidence[0].text}”")
    if reading.period and source.period and not has_period(reading.period, spec, source):
        yield finding("report_year", "high", f"for {reading.period}, but the report is for {source.period}")


def _holding(evidence: Evidence, source: Source) -> Source:
    """Return the attachment that some evidence is in, or else the source itself."""
    held = (one for one in source.attached if f"{evidence.source}/".startswith(f"{one.name}/"))
    return next((_holding(evidence, one) for one in held), source)


def _is_printed(evidence: Evidence, source: Source) -> bool:
    """The two lines of a wrapped cell are not next to each other in the page's text."""
    return source.prints(evidence.text, evidence.page or 0) or any(
        cell.line.page == evidence.page and evidence.text in cell.text for cell in sheet_of(source).cells
    )


def is_placeholder(value: Value) -> bool:
    texts = value if isinstance(value, tuple) else (value,)
    return any(isinstance(text, str) and _PLACEHOLDER.search(bare(text)) for text in texts)


def is_impossible_date(value: Value, source: Source) -> bool:
    latest = max(source.period.year, 2000) + _YEARS_AHEAD if source.period else date.max.year
    return isinstance(value, date) and not _EARLIEST <= value.year <= latest


def is_round_and_unprinted(value: Value, source: Source) -> bool:
    """Real reports have round amounts too, so one is suspect only if the document does not print it."""
    if not isinstance(value, Amount) or not value.value or value.value % _ROUND:
        return False
    return all(abs(fact.amount.value) != abs(value.value) for fact in source.facts)


def _shown_by_evidence(reading: Reading, spec: FieldSpec, convention: Convention) -> bool:
    value, texts = reading.value, [evidence.text for evidence in reading.evidence]
    if isinstance(value, Amount):
        if len(texts) == 1 and NUMBER_WORDS.get(" ".join(words(texts[0]))) == value.value:  # "twelve"
            return True
        spaced = Convention(convention.decimal, spaces=True)
        printed = [next((abs(n.value) for n in find_numbers(re.sub(r"^\D+", "", text), spaced)), 0) for text in texts]
        in_pence = (value.unit or "").endswith("/share") and 100 * abs(value.value) == printed[0]
        return len(texts) > 1 or in_pence or abs(value.value) == printed[0] * value.scale
    if isinstance(value, date):
        days = [span.value for text in texts for span in find_dates(text, convention)]
        return value in days or (not days and any(f"{value:%y}" in text for text in texts))  # a header's bare year
    if spec.type == "currency":  # which currency a shared sign means is told by the rest of the document
        return all(currency_of(text) for text in texts)
    if spec.choices:  # the evidence says it in its own words
        return value in spec.choices
    if isinstance(value, tuple) or spec.type == "yes_no":
        names = [item for item in value if isinstance(item, str)] if isinstance(value, tuple) else []
        return all(sorted(words(name)) in [sorted(words(text)) for text in texts] for name in names)  # "Berg, Anna"
    return set(words(value)) <= {word for text in texts for word in words(text)}
