"""True statements about the invented worlds, and plausible ones about what they lack."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

from invented.catalogue import worlds
from invented.wording import Writer
from invented.world import LANGUAGES, Line, Names, When, World, data, names_in

_CLAIMS, _ABSENT = 120, 0.15  # about each world; the share of them that it cannot bear out


@cache
def _frames(move: str) -> Names:
    return names_in(data("claims")[move], ";")


class Claimant(Writer):
    """Writes claims. A move returns None if it does not fit the line that was drawn."""

    def say(self, move: str, line: Line, when: When, is_up: bool = True, **slots) -> str | None:
        if not self.nouns(line):
            return None
        slots = {"x": self.name(line), **self.moment(line, when, "u" not in slots), **slots}
        slots.setdefault("v", when in line.figures and self.value(line, when))
        return self.fill(_frames(move)[self.language], slots, is_up=is_up)

    def value(self, line: Line, when: When) -> str:
        return self.amount(line.figures[when].value, line.unit, line.figures[when].step)

    def percent(self, value: float) -> str:
        return self.amount(value, "percent", self.chance.choice([1, 0.1]) if value > 5 else 0.1)

    def given_claim(self) -> str | None:
        line = self.draw_line()
        moves = [self.level] * 11 + [self.over_time] * 5 + [self.share, self.both, self.both, self.spread]
        move = self.level if line.is_outlook else self.chance.choice(moves)
        return move(line, self.draw_period(line))

    def absent_claim(self) -> str | None:
        if self.lacking and (self.chance.random() < 0.75 or not self.world.is_dated):
            line, when = self.draw_lacking()
            value = line.typical * (when.months / self.world.now.months if line.is_flow else 1)
        elif self.named and self.world.is_dated:
            when = self.uncovered(line := self.chance.choice(self.named))
            value = next(one.value for then, one in line.figures.items() if then.months == when.months)
        else:
            return None
        step = 1 if line.unit in ("count", "area", "per_area") else 0.1 if line.unit == "percent" else 0
        return self.level(line, when, self.amount(value * self.chance.uniform(0.85, 1.15), line.unit, step))

    def level(self, line: Line, when: When, value: str = "") -> str | None:
        value, is_now = value or self.value(line, when), when == self.now(line)
        own = [name for name in line.names[self.language] if "{v}" in name and (is_now or "{t}" in name)]
        if own and not line.part and "-" not in value and (self.chance.random() < 0.45 or not self.nouns(line)):
            return self.fill([f"{name}." for name in own], {"v": value, **self.moment(line, when)})
        return self.say("level", line, when, v=value)

    def over_time(self, line: Line, when: When) -> str | None:
        earlier = [one for one in line.figures if one < when and one.months == when.months]
        if not earlier:
            return None
        base = self.chance.choice(earlier + [one for one in (when.years_back(), when.previous) if one in earlier] * 4)
        new, old = line.figures[when], line.figures[base]
        gap, step = abs(new.value - old.value), new.step and old.step and max(new.step, old.step)
        if min(new.value, old.value) <= 0 or gap < old.value / 200:
            return None
        is_relative = self.chance.random() < 0.7
        is_yearly = is_relative and base == when.years_back()
        is_quarterly = is_relative and when.months == 3 and base == when.previous
        slots = {} if is_yearly else dict(zip("bu", self.period(base), strict=True))
        if self.chance.random() < 0.4:
            move, slots["w"] = "from_last" if is_yearly else "from_to", self.value(line, base)
        else:
            move = "change_last" if is_yearly else "change_quarter" if is_quarterly else "change"
            if line.unit != "percent" and self.chance.random() < 0.65:
                slots["d"] = self.percent(100 * gap / old.value)
            else:
                slots["d"] = self.amount(gap, "points" if line.unit == "percent" else line.unit, step)
        return self.say(move, line, when, new.value > old.value, **slots)

    def share(self, line: Line, when: When) -> str | None:
        total = line.total
        if line.unit != "money" or total not in self.named or when not in total.figures:
            return None
        share = 100 * line.figures[when].value / total.figures[when].value
        if not 1 < share < 99:
            return None
        return self.say("share", line, when, z=self.name_beside(total, line), g=self.percent(share))

    def both(self, line: Line, when: When) -> str | None:
        """State a line beside a neighbour. The whole comes first, since a part would seem to carry over to it."""
        others = self.chance.choice([self.world.siblings, self.world.peers])(line)
        others = [one for one in others if when in one.figures and one in self.named and (one.part or not line.part)]
        if not others:
            return None
        other = self.chance.choice(others)
        return self.say("both", line, when, z=self.name(other), o=self.value(other, when))

    def spread(self, line: Line, when: When) -> str | None:
        if not line.is_flow or when.months < 3 or not self.world.is_dated or line.part_kind == "country":
            return None
        value = self.amount(line.figures[when].value / when.months, line.unit)
        return self.say("spread", line, when, v=value, z=self.word("spread", "month"))


def claims_about(world: World, count: int = _CLAIMS) -> Iterator[dict]:
    """Yield up to `count` different claims. A tiny world gives fewer."""
    chance, said = Random(f"claims {world.name}"), set()
    claimants = [Claimant(world, language, chance) for language in LANGUAGES]
    for _ in range(min(count, 10 * sum(len(line.figures) for line in world.lines))):
        is_absent = chance.random() < _ABSENT
        for _ in range(20):
            claimant = claimants[world.draw_language(chance)]
            text = claimant.given and (claimant.absent_claim() if is_absent else claimant.given_claim())
            if text and text not in said:
                said.add(text)
                yield {"set": "generated", "world": world.name, "files": world.files, "text": text, "absent": is_absent}
                break


def generated_claims(folder: Path) -> Iterator[dict]:
    """Yield claims about every world, whose files are written under `folder`."""
    for world in worlds(folder):
        yield from claims_about(world)
