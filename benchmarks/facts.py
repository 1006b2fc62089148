"""How often a filing's figures get the filer's own value, period and scope: python benchmarks/facts.py DATA"""

import lzma
import re
import sys
from collections import defaultdict
from dataclasses import replace
from datetime import date
from pathlib import Path

from cases import Tally, cases

from tieout.core.facts import Fact
from tieout.facts.source import Source
from tieout.read import read_bytes
from tieout.read.options import Options
from tieout.read.tags import Tags

_START = 14  # letters of a row's label that must match, since its end may have notes and dates


def letters(text: str | None) -> str:
    return re.sub("[^a-z]", "", (text or "").casefold())


def has_period(fact: Fact, label: dict) -> bool:
    """A period may be a week off, as years of 52 weeks are."""
    period = fact.period
    if not period or not period.end:
        return False
    months = (period.end - period.start).days / 30.4 if period.start else 0
    return abs((period.end - date.fromisoformat(label["end"])).days) <= 7 and abs(months - label["months"]) <= 1


def mark(tally: Tally, source: Source, labels: list[dict]) -> None:
    """Every place where the labelled row prints the labelled digits must be right."""
    printed = defaultdict(list)
    for fact in source.facts:
        printed[re.sub(r"[^\d.]", "", fact.evidence.text)].append(fact)
    for label in labels:
        alike = printed[label["printed"].replace(",", "")]
        facts = [fact for fact in alike if letters(label["row"])[:_START] in letters(fact.evidence.row)]
        marks = {"found": bool(facts)}
        if facts:
            marks["value"] = all(abs(float(abs(fact.amount.value)) - label["value"]) < 0.005 for fact in facts)
            marks["period"] = all(has_period(fact, label) for fact in facts)
        if facts and "part" in label:
            marks["scope"] = all(bool(fact.dimensions.part) == label["part"] for fact in facts)
        for name, holds in (marks | {"right": all(marks.values())}).items():
            tally.mark(name, holds)


if __name__ == "__main__":
    untagged, tagged = Tally(), Tally()
    for case in cases(Path(sys.argv[1]), "filing-facts"):
        document = read_bytes(lzma.decompress(case["files"][0].read_bytes()), "filing.html", Options())
        mark(untagged, Source(replace(document, tags=Tags())), case["facts"])
        mark(tagged, Source(document), case["facts"])
    print(f"without tags: {untagged}\nwith tags: {tagged}")
