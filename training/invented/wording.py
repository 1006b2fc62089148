"""Words for a world's lines, periods and figures, in one language."""

import math
import re
from calendar import monthrange
from functools import cache
from random import Random

from invented.world import DE, EN, Line, Names, When, World, data, digits, names_in

_ARTICLE = re.compile(r"^(the|der|die|das|den|det|de) ")
_CURRENCIES = {"USD": "$, dollars, dollar, US-Dollar", "EUR": "€, euros, euro, Euro", "SEK": "SEK , kronor, kronor, Kronen"}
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
        self.lacking = [line for line in lines if not line.figures]
        self.named = [line for line in self.given if self.nouns(line)]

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

    def now(self, line: Line) -> When:
        """Return the period that is meant when none is named."""
        return self.world.now._replace(months=0) if line.is_balance else self.world.now

    def draw_period(self, line: Line) -> When:
        now = self.now(line)
        return now if now in line.figures and self.chance.random() < 0.55 else self.chance.choice([*line.figures])

    def period(self, when: When) -> tuple[str | None, str | None]:
        """Return a period's name, and the adverbial that places something in it."""
        if not self.world.is_dated:
            return None, ""
        kind = {0: "date", 3: "quarter", 6: "half", 9: "nine", 12: "year"}[when.months]
        kind = "year_end" if kind == "date" and when.quarter == 4 else kind
        calendar = {key: names_in(names)[self.language] for key, names in data("words")["calendar"].items()}
        slots = {"year": when.year, "yy": f"{when.year % 100:02}", "q": when.quarter, "mm": f"{3 * when.quarter:02}"}
        slots |= {"day": monthrange(when.year, 3 * when.quarter)[1], "nth": calendar["nth"][when.quarter - 1]}
        slots |= {"month": calendar["months"][3 * when.quarter - 1]}
        adverbial = f"in_{kind}"
        if not self.world.entity[EN]:
            kind = adverbial = "in_calendar_year" if when.months == 12 else adverbial
            name = str(when.year) if when.months == 12 else f"Q{when.quarter} {when.year}"
            return name, self.word("periods", adverbial).format(**slots)
        if when[:2] == self.world.now[:2] and self.chance.random() < 0.2:
            adverbial = f"this_{kind}"
        return self.word("periods", kind).format(**slots), self.word("periods", adverbial).format(**slots)

    def amount(self, value: float, unit: str, step: float = 0) -> str:
        """Write a value with three significant digits or more, and no more precisely than `step`."""
        size, significant = abs(value), self.chance.choice([3, 3, 4, _EXACT])
        scale = 1
        if unit == "money" or (unit == "count" and size > 10**6):
            scales = [one for one in (1, 10**3, 10**6, 10**9, 10**12) if one <= size < one * 3 * 10**4]
            scales += [1] * (size < 10**8) * (1 + (step == 1))
            scale = self.chance.choice([one for one in scales if one != 1000 or unit == "money"] or [10**12])
        is_amount = unit in ("money", "count", "area")
        significant = (min(significant, 4) if is_amount else 3) if not step or scale > 1 else significant
        places = significant - 1 - math.floor(math.log10(size / scale or 1))
        places = max(places, 0) if scale > 1 or size < 10**5 else places
        places = min(places, round(-math.log10(step / scale)) if step else places, 2 if size / scale >= 1 else 4)
        if step and not is_amount:
            places = min(round(-math.log10(step)), 2 if size < 10 or step >= 0.01 else 1 if size < 1000 else 0)
        number = digits(round(size / scale, places), max(places, 0), self.language)
        symbol, *words = _CURRENCIES[self.world.currency].split(", ")
        key = f"{unit}_{scale}" if unit in ("money", "count") else unit
        own = f"{key}_{self.world.currency}"
        text = self.word("amounts", own if own in data("words")["amounts"] and self.chance.random() < 0.7 else key)
        number = "-" * (value < 0) + number
        text = text.format(n=number, symbol=symbol, code=self.world.currency, word=words[self.language])
        return re.sub(r"([$€])-", r"-\1", text)

    def fill(self, frames: list[str], slots: dict, needs: tuple[str, ...] = (), is_up: bool = True) -> str | None:
        """Fill in one of the frames that has all its slots here, and one slot from each string of letters in `needs`.

        In a frame, <up/down> follows `is_up`, [one/many] follows the number of {x}, and {x0} is {x} with no article.
        """
        slots = {key: value for key, value in slots.items() if value is not None}
        slots |= {f"{key}0": bare(slots[key]) for key in "xz" if key in slots}
        if names := self.world.entity[self.language]:
            slots.setdefault("c", self.chance.choice(names))
        fitting = [
            frame
            for frame in frames
            if _slots_in(frame) <= slots.keys() and all(_slots_in(frame) & set(need) for need in needs)
        ]
        if not fitting:
            return None
        frame = re.sub(r"<(.*?)/(.*?)>", r"\1" if is_up else r"\2", self.chance.choice(fitting))
        frame = re.sub(r"\[(.*?)/(.*?)]", r"\2" if self._is_plural(slots.get("x", "")) else r"\1", frame)
        text = re.sub(r" (?=[,.?:;)](?!\d))|(?<=\() |^[ ,:]+", "", " ".join(frame.format(**slots).split()))
        text = re.sub(r",(?=[.,?])|(?<=\.)\.", "", text.replace(" ()", ""))
        return re.sub(r"(^|(?<=[a-zåäö]{4}[.?] ))[a-zåäöü]", lambda first: first[0].upper(), text)

    def _is_plural(self, name: str) -> bool:
        head = re.split(r" (?:of|in|from|for|per|on|at|to|für|aus|im|der|des|pro|je|bei|von|an) ", name)[0]
        if self.language == DE:
            return not head.startswith(("der ", "das ")) and head.endswith(("en", "äge", "öse", "ätze", "äte", "eln"))
        return head.endswith("s") and not head.endswith("ss")


def bare(name: str) -> str:
    return _ARTICLE.sub("", name)
