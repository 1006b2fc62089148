"""Sentences and questions about a filing's tagged facts, from the phrasings in many voices, with hard negatives."""

import re
import tomllib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import NamedTuple

from filings import Filing

from tieout.core.amounts import PERCENT, Amount
from tieout.core.facts import PART_SEPARATOR, Fact
from tieout.core.periods import Period, months_on
from tieout.facts.setting import Report
from tieout.facts.tagged import parts_in, spaced, with_tag
from tieout.facts.terms import WEAK
from tieout.language.periods import without_periods
from tieout.match.items import Item, ideas_in
from tieout.taxonomy import Concept, concept_tagged, concepts


def _load(*names: str) -> dict[str, dict[str, list[str]]]:
    files = (Path(__file__).with_name("phrasings") / f"{name}.toml" for name in names)
    return {
        key: {
            kind: list(filter(None, map(str.strip, text.split("\n" if kind in _LINES else ";"))))
            for kind, text in entry.items()
        }
        for file in files
        for key, entry in tomllib.loads(file.read_text("utf-8")).items()
    }


_LINES = ("claims", "questions")
PHRASINGS, FRAMES = _load("notes", "balances", "flows", "headlines"), _load("frames")
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth"}
_LENGTHS = {3: "three", 6: "six", 9: "nine", 12: "twelve"}
_STATEMENTS = {
    "income_statement": ["on the income statement", "per the P&L"],
    "balance_sheet": ["on the balance sheet", "according to the balance sheet"],
    "cash_flow": ["per the cash flow statement", "according to the statement of cash flows"],
}


class Wording(NamedTuple):
    """A true sentence, or a question. It has no `fact` if the sources lack what it is about."""

    text: str
    is_question: bool
    voice: int  # the same for all uses of one phrasing, so that a model can be kept from having seen it
    item: Item | None = None  # the row that is meant, even if it lacks the period
    fact: Fact | None = None
    hidden: frozenset[Item] = frozenset()  # rows to take out of the sources
    concept: str | None = None  # where no row is tagged for it; any row of that concept is then right
    is_change: bool = False


class Labelled(NamedTuple):
    item: Item
    fact: Fact  # as its tag has it
    key: str  # its concept's id, or its XBRL name
    part: str


@dataclass
class Writer:
    filing: Filing
    chance: Random
    names_company: bool = False

    def __post_init__(self) -> None:
        source = self.filing.source
        self.wholes, self.parts = defaultdict(list), defaultdict(list)
        for item in (item for item in self.filing.items if not item.mentions):
            for fact in item.facts:
                if (tag := self.filing.tags.get(fact.evidence.span)) and tag.number:
                    true, concept = (
                        with_tag(fact, tag, Report(source.entity, source.calendar)),
                        concept_tagged(tag.name),
                    )
                    part = (true.dimensions.part or "").split(PART_SEPARATOR)[0].strip(": ")
                    members = [one for one in tag.context.members if "ConsolidationItems" not in one.axis]
                    one = Labelled(item, true, concept.id if concept else tag.name, part)
                    if not members and not part:
                        self.wholes[one.key].append(one)
                    elif len(members) == 1 == len(parts_in(tag.context.members)) and len(part) < 45:
                        self.parts[one.key, part].append(one)
        self.keys = list(self.wholes)
        self.often = [len(PHRASINGS.get(key, {}).get("claims", ())) + 2 for key in self.keys]
        self.labels = defaultdict(set)
        for key, found in self.wholes.items():
            for one in found:
                self.labels[one.fact.label.casefold()].add(key)

    def wordings(self, count: int) -> Iterator[Wording]:
        moves = [self.whole] * 22 + [self.labelled] * 8 + [self.part] * 5 + [self.change] * 5
        moves += [self.hidden] * 3 + [
            self.other_period,
            *[self.other_part, self.unheard_of] * 3,
            *[self.untagged] * 2,
            self.ratio,
        ]
        for _ in range(count if self.keys else 0):
            if wording := self.chance.choice(moves)():
                yield wording

    def pick(self, found: list[Labelled]) -> Labelled:
        """The statements' rows and the latest periods are written about most."""
        found = [one for one in found if one.item.is_primary] or found
        latest = max(one.fact.period.end for one in found)
        return self.chance.choices(found, [3 if one.fact.period.end == latest else 1 for one in found])[0]

    def any_whole(self) -> Labelled:
        return self.pick(self.wholes[self.chance.choices(self.keys, self.often)[0]])

    def whole(self, one: Labelled | None = None) -> Wording:
        one = one or self.any_whole()
        if one.key in PHRASINGS and self.chance.random() < 0.65:
            return self.filled(PHRASINGS[one.key], one)
        frame = "whole" if self.chance.random() < 0.06 else "duration" if one.fact.period.months else "instant"
        return self.filled(FRAMES[frame], one, self.name(one))

    def labelled(self) -> Wording:
        """Any row, however rare, by its own label or its XBRL name."""
        one = self.pick(self.wholes[self.chance.choice(self.keys)])
        return self.filled(FRAMES["duration" if one.fact.period.months else "instant"], one, self.label(one))

    def part(self, name: str = "") -> Wording | None:
        if not self.parts:
            return None
        keys = list(self.parts)
        usual = [6 if key in ("revenue", "operating_result") else 1 if key in concepts() else 0.3 for key, _ in keys]
        one = self.pick(self.parts[self.chance.choices(keys, usual)[0]])
        own = {"revenue": "part_revenue", "operating_result": "part_profit"}.get(one.key)
        frame = own if own and self.chance.random() < 0.5 else "part"
        return self.filled(
            FRAMES[frame], one, self.name(one), name or re.sub(r"(?i)^total | ?\(.*| segment$", "", one.part)
        )

    def change(self) -> Wording | None:
        one = self.any_whole()
        before = (
            other for other in self.wholes[one.key] if other.fact.period.order[1::2] == one.fact.period.order[1::2]
        )
        start = next((other.fact for other in before if other.fact.period.year == one.fact.period.year - 1), None)
        if not start or start.amount.value * one.fact.amount.value <= 0 or one.fact.amount.unit == PERCENT:
            return None
        growth = 100 * (one.fact.amount.value / start.amount.value - 1)
        frames = FRAMES["rose" if growth > 0 else "fell"]
        return self.filled(frames, one, self.name(one), value=f"{abs(growth):.1f}%")._replace(is_change=True)

    def hidden(self) -> Wording | None:
        """The sources without the row, but with all its neighbours."""
        if not (wording := self.whole() if self.chance.random() < 0.8 else self.part()):
            return None
        values = {abs(fact.amount.value) for fact in wording.item.facts} - {0}
        concept, owners = wording.item.concept, wording.item.owners
        same = {concept, concept and concepts()[concept].twin} - {None}

        def is_same(item: Item) -> bool:
            agrees = (
                abs(fact.amount.value) in values or _agree(fact.amount, wording.fact.amount) for fact in item.facts
            )
            return (item.concept in same and item.owners == owners) or any(agrees)

        return wording._replace(item=None, fact=None, hidden=frozenset(filter(is_same, self.filing.items)))

    def other_period(self) -> Wording:
        one, own = self.any_whole(), self.filing.source.period
        period = one.fact.period
        months = 3 if own and own.interim and period.months in (0, 3) else 12
        end = months_on(own.end if own and own.end else period.end, months)
        later = self.filing.source.calendar.named(Period(end.year, end, period.months))
        return self.whole(one._replace(fact=replace(one.fact, period=later)))._replace(fact=None)

    def other_part(self) -> Wording | None:
        name = self.chance.choice(FRAMES["words"]["foreign_parts"])
        is_foreign = all(name.casefold() not in item.title.casefold() for item in self.filing.items)
        wording = self.part(name) if is_foreign and self.chance.random() < 0.5 else None
        if is_foreign and not wording and "revenue" in self.wholes:
            wording = self.filled(FRAMES["part_revenue"], self.pick(self.wholes["revenue"]), part=name)
        return wording and wording._replace(item=None, fact=None)

    def untagged(self) -> Wording | None:
        """A concept that the filing has not tagged. It may print it all the same, as it often does a margin."""
        keys = [key for key in PHRASINGS if key in concepts() and key not in self.wholes]
        concept = concepts()[self.chance.choices(keys, [len(PHRASINGS[key]["claims"]) ** 2 for key in keys])[0]]
        return None if concept.twin in self.wholes else self.about(concept)

    def about(self, concept: Concept) -> Wording:
        own = self.filing.source.period
        period = replace(own, months=0) if concept.period == "instant" else own
        amount = Amount.printed(
            Decimal("12.3"), PERCENT if concept.unit == "percent" else None if concept.unit != "money" else "USD", 1
        )
        one = self.any_whole()
        wording = self.whole(Labelled(one.item, replace(one.fact, period=period, amount=amount), concept.id, ""))
        return wording._replace(item=None, fact=None, concept=concept.id)

    def ratio(self) -> Wording:
        """A ratio by its name. Its lines are there, but unless the filing prints it, no row is the one."""
        concept = self.chance.choice(
            [one for one in concepts().values() if "/" in "".join(one.formulas) and one.english_names]
        )
        return self.about(concept)

    def unheard_of(self) -> Wording | None:
        """Something that reports seldom give."""
        name, one = self.chance.choice(FRAMES["words"]["unheard_of"]), self.any_whole()
        rare = max(ideas_in(name) - WEAK, key=len)
        if any(rare in item.ideas for item in self.filing.items):
            return None
        frames = FRAMES["duration" if one.fact.period.months else "instant"]
        return self.filled(frames, one, name)._replace(item=None, fact=None)

    def name(self, one: Labelled) -> str:
        concept = concepts().get(one.key)
        names = [
            *PHRASINGS.get(one.key, {}).get("names", ()),
            *((concept.name, *concept.english_names) if concept else ()),
        ]
        is_own = not one.part and one.key in self.wholes and self.chance.random() < 0.35
        return self.chance.choice(names) if names and not is_own else self.label(one)

    def label(self, one: Labelled) -> str:
        """A writer drops some of a label's words, and adds its heading where the label says too little."""
        chance, fact = self.chance, one.fact
        label = re.sub(r" ?\([^()]*\)|[:;].*|,? \$.*", "", without_periods(fact.label)).lower()
        if one.part or re.search(r"\d", label) or len(label) < 3 or chance.random() < 0.2:
            return (concepts()[one.key].name if one.key in concepts() else spaced(one.key)).lower()
        said = label.removeprefix("total " * (chance.random() < 0.6)).split()
        if len(said) > 4 and chance.random() < 0.4:
            del said[chance.randrange(1, len(said))]
        label = " ".join(said)
        if " of " in label and chance.random() < 0.3:
            label = " ".join(label.split(" of ", 1)[::-1])
        is_vague = len(self.labels[fact.label.casefold()]) > 1 or (len(said) < 3 and not one.item.is_primary)
        if (is_vague and one.key not in concepts()) or chance.random() < 0.1:
            if one.item.statement in _STATEMENTS and chance.random() < 0.7:
                return f"{label} {chance.choice(_STATEMENTS[one.item.statement])}"
            heading = re.sub(r"(?i)^note \w+\W*|[\d:.]| ?\([^()]*\)", "", " ".join(fact.section[-1:])).lower().strip()
            return chance.choice(["{0} in {1}", "{1} for {0}", "{0} {1}", "{1} on {0}"]).format(label, heading[:60])
        return label

    def filled(self, frames: dict, one: Labelled, name: str = "", part: str = "", value: str = "") -> Wording:
        chance, is_question = self.chance, self.chance.random() < 0.4
        frame = chance.choice(frames["questions" if is_question else "claims"])
        frame += "" if frame[-1] in ".?" else "?" if is_question else "."
        voice, period = zlib.crc32((name or frame).encode()), one.fact.period
        company = self.filing.source.entity and self.filing.source.entity.short_name
        company = company if company and (self.names_company or chance.random() < 0.4) else None
        if self.names_company and "{c" not in frame:
            frame = f"At {{c}}, {frame[0].lower()}{frame[1:]}"
        company = company or chance.choice([one for one in FRAMES["words"]["companies"] if one != "it"])
        is_own = self.filing.source.is_current(period) and not self.names_company
        if not is_own and "{t}" not in frame and "{p}" not in frame:
            frame = f"{frame[:-1]} {{t}}{frame[-1]}"
        if chance.random() < 0.1:
            asides = [*FRAMES["words"]["asides"], *_STATEMENTS.get(one.item.statement, []) * 8]
            frame = f"{frame[:-1]}, {chance.choice(asides)}{frame[-1]}"
        when, named = _when(period, chance)
        slots = {"c": company, "c's": f"{company}'s", "t": when, "p": named, "x": name, "s": part}
        text = frame.format_map(slots | {"v": value or _written(one.fact.amount, chance)})
        return Wording(text[0].upper() + text[1:], is_question, voice, one.item, one.fact)


def _agree(one: Amount, other: Amount) -> bool:
    return one.slack * 5 < abs(one.value) and (one.agrees(other) or one.agrees(-other))


def _written(amount: Amount, chance: Random) -> str:
    value, sign = abs(amount.value), "$" * (amount.unit or "").startswith("USD")
    if amount.unit == PERCENT:
        return f"{value}%"
    if value < 10**6:
        return f"{sign}{value:,}"
    if value < 10**9 or chance.random() < 0.3:
        return f"{sign}{value / 10**6:,.1f}{chance.choice([' million', 'm'])}"
    return f"{sign}{value / 10**9:.2f}{chance.choice([' billion', 'bn'])}"


def _when(period: Period, chance: Random) -> tuple[str, str]:
    """Return a time phrase with its preposition, and a bare name."""
    year, quarter, months, end = period.year, period.quarter or 4, period.months, period.end
    day, month = f"{end:%B} {end.day}, {end.year}", f"{end:%B %Y}"
    years = [f"FY{year % 100:02}", f"fiscal {year}", f"FY{year}", *[str(year)] * 3 * (end.month == 12)]
    quarters = [f"Q{quarter} {year}", f"{quarter}Q{year % 100:02}", f"{_ORDINALS[quarter]}-quarter {year}"]
    if not months:
        name = chance.choice(years if quarter == 4 else quarters[:2])
        return chance.choice(
            [f"at {day}", f"as of {day}", f"on {day}", f"at the end of {name}", f"at the end of {month}"]
        ), name
    length = f"the {_LENGTHS.get(months, months)} months"
    if months == 12:
        name = chance.choice(years)
        return chance.choice([f"in {name}", f"for {name}", f"in {name}", f"for the year ended {day}"]), name
    names = {3: quarters, 6: [f"H1 {year}", f"1H{year % 100:02}"]}.get(months, [f"9M {year}"])
    spelt = {3: f"{_ORDINALS[quarter]} quarter", 6: "first half"}.get(months, "first nine months")
    said = [
        f"in {chance.choice(names[:2])}",
        f"in the {spelt} of {year}",
        f"for {length} ended {day}",
        f"in {length} to {month}",
    ]
    return chance.choice(said), chance.choice(names)
