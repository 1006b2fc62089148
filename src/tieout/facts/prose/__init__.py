"""Numbers in running text into facts."""

import re
from collections.abc import Iterator

from tieout.core.dates import DAY_OF_YEAR
from tieout.core.facts import Fact
from tieout.core.text import bare
from tieout.facts.prose.aspects import with_aspects
from tieout.facts.prose.mentions import Carried, Mention, mentions_in
from tieout.facts.prose.tokens import Scan, may_have_figure
from tieout.facts.setting import Setting
from tieout.read.document import Text

_SENTENCE_END = re.compile(  # it starts with the mark, which is quick to find, and then looks back
    r"[.!?](?<=[^\W\d_]{2}.|.[\d%€)\]].|\d[BMKbmk].) (?=[A-ZÅÄÖÜ“\"•]|\d+[A-Z]|\d{4} |[$€£]\d)"
)
_LOWER_CASE_END = re.compile(r"[.!?](?<=[a-z]{2}.|.[\d%)].) (?=\w)")
_DAY_BEFORE = re.compile(r"(?<![\d,.])\d\d?\.$")
_MAY_COUNT = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|två|tre|fyra|fem|sex|sju|åtta|nio|tio)\b"
)
_ABBREVIATION = re.compile(
    r"\b(?:inc|corp|co|ltd|no|nr|vs|ca|approx|mio|mrd|tsd|bzw|mr|ms|dr|kv|jan|feb|sept?|dec|mrs"
    r"|inkl|incl|einschl|zzgl|abzgl|exkl|excl|insg|evtl|ggf|mtl|(?-i:gem|geb|lt|Az|Abs|Fr|Hr|Ref))\.$",
    re.I,
)
_NOTHING = Carried()
_PER: dict[int | None, str] = {12: " per month", 52: " per week", 4: " per quarter"}


def sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for mark in (_LOWER_CASE_END if text.islower() else _SENTENCE_END).finditer(text):
        end = mark.start() + 1
        before = text[max(0, end - 8) : end]
        day = _DAY_BEFORE.search(before)
        is_date = day and DAY_OF_YEAR.match(bare(day[0] + text[end : end + 13]))
        if not is_date and not _ABBREVIATION.search(before):
            yield start, end
            start = end + 1
    yield start, len(text)


def read_mentions(content: Text, setting: Setting) -> Iterator[tuple[Fact, Mention]]:
    """A table's scale never reaches prose: a sentence spells out its own."""
    text, carried, calendar = content.text, _NOTHING, setting.report.calendar
    if not _MAY_COUNT.search(text):
        return
    spans = [(start, sentence) for start, end in sentences(text) if _MAY_COUNT.search(sentence := text[start:end])]
    while spans and not may_have_figure(spans[-1][1]):  # such a sentence matters only for what it carries over
        spans.pop()
    scans = [(start, Scan(sentence, setting.convention, (), calendar)) for start, sentence in spans]
    while scans and not scans[-1][1].has_figure:
        scans.pop()
    for start, scan in scans:
        sentence, tokens = scan.text, scan.tokens()
        mentions = mentions_in(sentence, tokens, carried)
        carried = carried if scan is scans[-1][1] else carried.after(tokens, mentions)
        for mention in (mention for mention in mentions if not mention.is_denied):
            figure, period = mention.figure, mention.phrase.period
            evidence = content.evidence(setting.source, start + figure.start, start + figure.end)
            label = f"Change in {mention.label}" if mention.is_change else mention.label
            label += _PER.get(mention.phrase.per, "")
            if mention.phrase.earlier and (later := period or calendar.now):
                period = later.before() if mention.phrase.sequential else later.years_on(-1)
            period = period or setting.report.given_period
            fact = Fact(figure.amount, label, setting.section, period, evidence, sentence=sentence)
            yield with_aspects(fact, mention, setting), mention


def read_prose(content: Text, setting: Setting) -> Iterator[Fact]:
    return (fact for fact, _ in read_mentions(content, setting))
