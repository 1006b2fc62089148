"""Words for a world's lines, periods and figures, in one language."""

import math
import re
from calendar import monthrange
from functools import cache
from random import Random

from invented.world import DE, EN, Line, Names, When, World, data, digits, names_in

_ARTICLE = re.compile(r"^(the|der|die|das|den|det|de) ")
_CARRIED = 0.55  # how often the period is the source's own
_CURRENCIES = {
    "USD": "$, dollars, dollar, US-Dollar",
    "EUR": "€, euros, euro, Euro",
    "SEK": "SEK , kronor, kronor, Kronen",
}
_EXACT = 15  # significant digits


@cache
def _choices(group: str, key: str) -> Names:
    return names_in(data("words")[group][key], " / ")


@cache
def _slots_in(frame: str) -> frozenset[str]:
    return frozenset(re.findall(r"{(\w+)}", frame))


class Writer:
    def __init__(self, world: World, language: int, chance: Random) -> None:
        self.world, self.language, self.chance = world, language, chance
        lines = [line for line in world.lines if line.names[language]]
        self.given = [line for line in lines if line.figures]
        self.lacking = [line for line in lines if not line.figures and (self.nouns(line) or not line.part)]
        self.named = [line for line in self.given if self.nouns(line) and not line.is_outlook]

    def word(self, group: str, key: str) -> str:
        return self.chance.choice(_choices(group, key)[self.language])

    def nouns(self, line: Line) -> list[str]:
        return [name for name in line.names[self.language] if "{v}" not in name and not name.endswith("?")]

    def part(self, line: Line) -> str:
        return self.chance.choice(line.part[self.language])

    def name(self, line: Line, with_part: bool = True) -> str:
        name = self.chance.choice(self.nouns(line))
        if not line.part or not with_part:
            return name
        return self.word("parts", line.part_kind).format(x=name, x0=bare(name), s=self.part(line))

    def name_beside(self, line: Line, other: Line) -> str:
        """Return a line's name where another has been named, whose part must not seem to carry over."""
        name = self.name(line)
        if line.part or other.part_kind not in ("segment", "parent"):
            return name
        return self.word("parts", "whole").format(x=name, x0=bare(name))

    def now(self, line: Line) -> When:
        """Return the period that is meant when none is named."""
        return self.world.now._replace(months=0) if line.is_balance else self.world.now

    def draw_period(self, line: Line) -> When:
        now = self.now(line)
        return now if now in line.figures and self.chance.random() < _CARRIED else self.chance.choice([*line.figures])

    def draw_line(self) -> Line:
        """Return a given line. The whole is spoken of more than each of its many parts, and so is what is repeated."""
        weights = [(1 if line.part else 2) * min(len(line.figures), 4) ** 0.5 for line in self.given]
        return self.chance.choices(self.given, weights)[0]

    def draw_lacking(self) -> tuple[Line, When]:
        """Return a line that the sources lack, most often one whose name is like a given one's, and a usual period."""
        known = set().union(*map(_stems, self.given))
        line = self.chance.choices(self.lacking, [4 if _stems(one) & known else 1 for one in self.lacking])[0]
        alike = [one for one in self.given if one.is_balance == line.is_balance]
        return line, self.draw_period(self.chance.choice(alike)) if alike else self.now(line)

    def uncovered(self, line: Line) -> When:
        """Return a period so far from those of a given line that its figure cannot be worked out."""
        first, last = min(line.figures), max(line.figures)
        if self.chance.random() < 0.3 and not self.world.find(f"{line.key}_next"):
            return last._replace(year=self.world.now.year + 1)
        is_plain = line.is_flow and first.year < last.year and first.months in (1, 12)
        return first.years_back(self.chance.choice([1, 1, 2] if is_plain else [2, 3]))

    def base(self, line: Line, when: When) -> When | None:
        """Return an earlier period of the same length that the line gives, if there is one."""
        earlier = [one for one in line.figures if one < when and one.months == when.months]
        return self.chance.choice(earlier + [when.years_back()] * 2 * (when.years_back() in earlier) or [None])

    def run(self, line: Line, when: When) -> list[When]:
        """Return some periods in a row that the line gives, from the earliest up to this one."""
        periods, longest = [when], self.chance.randint(3, 6)
        while periods[0].previous in line.figures and len(periods) < longest:
            periods.insert(0, periods[0].previous)
        return periods

    def between(self, base: When, when: When) -> dict[str, str | None]:
        """Return the slots {b} and {u} for the earlier period, and {y} and {t} for the later."""
        slots = dict(zip("buyt", (*self.period(base), *self.period(when)), strict=True))
        if base.quarter == when.quarter == 4 and when.months in (0, 12) and self.chance.random() < 0.8:
            slots |= {"b": str(base.year), "y": str(when.year)}
        return slots

    def moment(self, line: Line, when: When, may_imply: bool = True) -> dict[str, str | None]:
        """Return the slots {y} and {t} for a period. The source's own period may go unsaid, if that is clear."""
        is_clear = when == self.now(line) and (when not in line.figures or not _is_sum_of_months(line, when))
        is_clear &= when[1:3] != (4, 3)  # a fourth quarter's report is also the year's
        if line.is_outlook or (may_imply and is_clear and self.chance.random() < 0.3):
            return {"y": None, "t": ""}
        return dict(zip("yt", self.period(when, may_imply), strict=True))

    def period(self, when: When, may_imply: bool = False) -> tuple[str | None, str]:
        """Return a period's name, and the adverbial that places something in it."""
        if not self.world.is_dated:
            return None, ""
        kind = {0: "date", 1: "month", 3: "quarter", 6: "half", 9: "nine", 12: "year"}[when.months]
        kind = "year_end" if kind == "date" and when.quarter == 4 else kind
        calendar = {key: names_in(names)[self.language] for key, names in data("words")["calendar"].items()}
        slots = {"year": when.year, "yy": f"{when.year % 100:02}", "q": when.quarter, "mm": f"{3 * when.quarter:02}"}
        slots |= {"day": monthrange(when.year, 3 * when.quarter)[1], "nth": calendar["nth"][when.quarter - 1]}
        slots |= {"month": calendar["months"][(when.month or 3 * when.quarter) - 1]}
        adverbial = f"in_{kind}"
        if not self.world.entity[EN]:
            kind = adverbial = "in_calendar_year" if when.months == 12 else adverbial
            name = str(when.year) if when.months == 12 else f"Q{when.quarter} {when.year}"
            return name, self.word("periods", adverbial).format(**slots)
        is_current = when[:2] == self.world.now[:2] and when.months in (0, self.world.now.months, 3 * when.quarter)
        if may_imply and is_current and self.chance.random() < 0.25:
            adverbial = f"this_{kind}"
        return self.word("periods", kind).format(**slots), self.word("periods", adverbial).format(**slots)

    def amount(self, value: float, unit: str, step: float = 0) -> str:
        """Write a value with three significant digits or more, and no more precisely than `step`."""
        size, significant = abs(value), self.chance.choice([3, 3, 4, _EXACT])
        scale = 1
        if unit == "money" or (unit == "count" and size > 10**6):
            scales = [one for one in (1, 10**3, 10**6, 10**9, 10**12) if one <= size < one * 3 * 10**4]
            scales += [1] * (size < 10**8) * (1 + (step == 1))
            scales = [one for one in scales if one != 1000 or unit == "money"] or [1]
            scale = self.chance.choice([one for one in scales if one >= step] or [max(scales)])
        is_amount = unit in ("money", "count", "area")
        significant = (min(significant, 4) if is_amount else 3) if not step or scale > 1 else significant
        places = significant - 1 - math.floor(math.log10(size / scale or 1))
        places = max(places, 0) if scale > 1 or size < 10**5 else places
        places = min(places, round(-math.log10(step / scale)) if step else places, 2 if size / scale >= 1 else 4)
        if step and not is_amount:
            places = min(round(-math.log10(step)), 2 if size < 10 or step >= 0.01 else 1 if size < 1000 else 0)
        text = self.written(math.copysign(round(size / scale, places), value), max(places, 0), unit, scale)
        return self.word("amounts", "about").format(n=text) if places < 0 else text

    def written(self, number: float, places: int, unit: str, scale: int) -> str:
        symbol, *words = _CURRENCIES[self.world.currency].split(", ")
        key = f"{unit}_{scale}" if unit in ("money", "count") else unit
        own = f"{key}_{self.world.currency}"
        text = self.word("amounts", own if own in data("words")["amounts"] and self.chance.random() < 0.7 else key)
        slots = {"symbol": symbol, "code": self.world.currency, "word": words[self.language]}
        return re.sub(r"([$€])-", r"-\1", text.format(n=digits(number, places, self.language), **slots))

    def fill(self, frames: list[str], slots: dict, is_up: bool = True) -> str | None:
        """Fill in one of the frames that has all its slots here, if there is one.

        <up/down> follows `is_up`, [one/many] follows the number of {x}, and {x0} is {x} with no article.
        """
        slots = {key: value for key, value in slots.items() if value is not None}
        slots |= {f"{key}0": bare(slots[key]) for key in "xz" if key in slots}
        slots["next"] = self.world.now.year + 1
        if names := self.world.entity[self.language]:
            slots["c"] = self.chance.choice(names)
        fitting = [frame for frame in frames if _slots_in(frame) <= slots.keys()]
        if not (fitting := [frame for frame in fitting if slots.get("t") or not frame.startswith("{t} ")]):
            return None
        frame = re.sub(r"<(.*?)/(.*?)>", r"\1" if is_up else r"\2", self.chance.choice(fitting))
        frame = re.sub(r"\[(.*?)/(.*?)]", r"\2" if self._is_plural(slots.get("x", "")) else r"\1", frame)
        return " ".join(_tidy(sentence.format(**slots)) for sentence in re.split(r"(?<=\.) ", frame))

    def _is_plural(self, name: str) -> bool:
        head = re.split(r" (?:of|in|from|for|per|on|at|to|für|aus|im|der|des|pro|je|bei|von|an) ", name)[0]
        if self.language == DE:
            return not head.startswith(("der ", "das ")) and head.endswith(("en", "äge", "öse", "ätze", "äte", "eln"))
        return head.endswith("s") and not head.endswith("ss")


@cache
def _stems(line: Line) -> frozenset[str]:
    return frozenset(word[:6] for word in re.findall(r"\w{3,}", bare(next(iter(line.names[EN]), "")).lower()))


def _is_sum_of_months(line: Line, when: When) -> bool:
    return not line.figures[when].step and any(one.month for one in line.figures)


def _tidy(sentence: str) -> str:
    """Return a sentence with a capital, and without the spaces and commas that an empty slot leaves."""
    text = re.sub(r" (?=[,.?:;)](?!\d))|^[ ,:]+", "", " ".join(sentence.split()))
    text = re.sub(r",(?=[.,?])|(?<=\.)\.", "", text)
    return text[0].upper() + text[1:]


def bare(name: str) -> str:
    return _ARTICLE.sub("", name)
