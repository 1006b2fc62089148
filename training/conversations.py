"""Conversations over the invented worlds, in three languages. They have what the public sets lack: whole reports,
statistics, everyday words, and questions with no answer."""

import operator
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import mean

from invented.catalogue import worlds
from invented.wording import Writer
from invented.world import EN, Line, When, World, data, names_in

PHRASINGS = {
    move: names_in(text, ";")
    for move, text in tomllib.loads((Path(__file__).parent / "phrasings" / "turns.toml").read_text("utf-8")).items()
}
_CONVERSATIONS, _LONGEST = 25, 5  # over each world; in turns
_CHATTY = 0.1  # the share of questions with words that do not matter
_REFUSED = 0.125  # the share of openings with no answer; follow-ups add some
Cell = tuple[Line, When]


def _same(a):
    return a


def _growth(a, b):
    return 100 * (a - b) / b


def _share(a, b):
    return 100 * a / b


def _gap(a, b):
    return abs(a - b)


def _is_above(a, b):
    return "yes" if a > b else "no"


def _is_below(a, b):
    return _is_above(b, a)


# Each move's formula, over one line in two periods, two lines in one period, or a list.
OVER_TIME = {"change": operator.sub, "points": operator.sub, "growth": _growth, "rose": _is_above, "fell": _is_below}
OVER_LINES = {"share": _share, "ratio": operator.truediv, "gap": operator.sub, "sum": operator.add}
OVER_LINES |= {"above": _is_above, "below": _is_below}
OVER_LISTS = {"average": mean, "cumulative": sum, "highest": max, "lowest": min}


def _over(move: str) -> Callable:
    return lambda *values: OVER_LISTS[move](values)


def _value(line: Line, when: When) -> float:
    return line.figures[when].value


class Talk(Writer):
    """One conversation as it is made up. A move that does not fit the line that was drawn adds no turn."""

    def __init__(self, world: World, language: int, chance: Random) -> None:
        super().__init__(world, language, chance)
        self.turns: list[dict] = []

    def say(self, move: str | list[str], formula: Callable, cells: list[Cell], given=(), **slots) -> bool:
        """Add a turn, and return whether it has an answer.

        It has none if a line is known to be lacking, or if there are no cells. A mere gap in a line adds no turn, since
        the figure might be worked out.
        """
        is_lacking = not cells or not all(line.figures for line, _ in cells)
        if not is_lacking and not all(when in line.figures for line, when in cells):
            return False
        question = self.fill(PHRASINGS[move][self.language] if isinstance(move, str) else move, slots)
        if not question:
            return False
        if self.chance.random() < _CHATTY and question.endswith("?"):
            question = self.chance.choice(PHRASINGS["chatter"][self.language]).format(x=question[:-1])
        figures = [] if is_lacking else [line.figures[when] for line, when in cells]
        numbers = [*(number for figure in figures for number in figure.printed), *given] if figures else []
        answer = formula(*(figure.value for figure in figures)) if figures else None
        program = ", ".join(f"{abs(number):f}" for number in numbers)
        self.turns.append({"question": question, "program": program, "answer": answer})
        return not is_lacking

    def about(self, line: Line, when: When) -> dict:
        """Return the slots of a whole question. Later in a talk, an unsaid period would mean the one before."""
        return {"x": self.name(line), **self.moment(line, when, not self.turns)}

    def pick(self, lines: list[Line], when: When) -> Line | None:
        """Return one of these lines that has a name, and a figure for the period."""
        return self.chance.choice([one for one in lines if when in one.figures and one in self.named] or [None])

    def open(self) -> None:
        if self.chance.random() < _REFUSED:
            return self.refuse()
        moves = [self.level] * 10 + [self.over_time, self.over_lines] * 3 + [self.over_list, self.over_parts] * 2
        moves += [self.remainder] * 3 + [self.spread, self.threshold, self.compound]
        line = self.draw_line()
        return (self.chance.choice(moves) if line in self.named else self.level)(line, self.draw_period(line))

    def refuse(self) -> None:
        if self.lacking and (self.chance.random() < 0.75 or not self.world.is_dated):
            self.level(*self.draw_lacking())
        elif self.named and self.world.is_dated:
            when = self.uncovered(line := self.chance.choice(self.named))
            is_forecast = when.year > self.world.now.year and self.chance.random() < 0.7
            self.say("forecast" if is_forecast else "level", _same, [], **self.about(line, when))

    def level(self, line: Line, when: When) -> None:
        is_now, cells, moment = when == self.now(line), [(line, when)], self.moment(line, when, not self.turns)
        own = [name for name in line.names[self.language] if name.endswith("?") and (is_now or "{t}" in name)]
        if own and not line.part and (self.chance.random() < 0.4 or not self.nouns(line)):
            is_answered = self.say(own, _same, cells, **moment)
        else:
            move = "level_now" if not moment["t"] and self.chance.random() < 0.5 else "level"
            is_answered = self.nouns(line) and self.say(move, _same, cells, x=self.name(line), **moment)
        if is_answered and line in self.named:
            self.follow(line, when)

    def changes(self, line: Line, *periods: When) -> list[str]:
        """Return the ways in which a line's change between these periods makes sense."""
        if line.unit == "percent":
            return ["change", "points"]
        return ["change"] + ["growth"] * all(_value(line, when) > 0 for when in periods)

    def over_time(self, line: Line, when: When) -> None:
        if not (base := self.base(line, when)):
            return
        said = move = self.chance.choice([*self.changes(line, when, base) * 3, "rose", "fell"])
        if move != "points" and self.chance.random() < 0.6:
            if base == when.years_back() and when.quarter == 4 and when.months in (0, 12):
                said = f"{move}_in_year"
            elif move in ("change", "growth") and base in (when.years_back(), when.previous):
                step = "yearly" if base == when.years_back() else "monthly" if when.month else "quarterly"
                said = f"{move}_{step}"
        cells = [(line, when), (line, base)]
        if not self.say(said, OVER_TIME[move], cells, x=self.name(line), **self.between(base, when)):
            return
        if move == "change" and "growth" in self.changes(line, when, base) and self.chance.random() < 0.6:
            self.say("in_percent", _growth, cells)
        elif (other := self.pick(self.world.siblings(line), when)) and base in other.figures:
            is_sound = move != "growth" or move in self.changes(other, when, base)
            if is_sound and (words := self.only(line, other)):
                self.say("other_aspect", OVER_TIME[move], [(other, when), (other, base)], p=words)

    def over_lines(self, line: Line, when: When) -> None:
        move = self.chance.choice(
            ["share", "share", *OVER_LINES] if line.unit == "money" else ["gap", "above", "below"]
        )
        others = self.world.peers(line) + [one for one in self.world.siblings(line) if one.part_kind == line.part_kind]
        other = self.pick([line.total] if move == "share" and line.total else others, when)
        if not other or min(_value(line, when), _value(other, when)) <= 0:
            return
        if move in ("share", "gap") and (_value(line, when) > _value(other, when)) == (move == "share"):
            line, other = other, line
        cells, then = [(line, when), (other, when)], when.years_back()
        is_answered = self.say(move, OVER_LINES[move], cells, z=self.name_beside(other, line), **self.about(line, when))
        if is_answered and move in ("share", "ratio", "sum") and self.chance.random() < 0.5:
            said = self.chance.choice(["other_year", "year_before"])
            self.say(said, OVER_LINES[move], [(line, then), (other, then)], **self.moment(line, then, False))

    def over_list(self, line: Line, when: When) -> None:
        move = self.chance.choice(["average", "average", "highest", "lowest", *["cumulative"] * line.is_flow])
        months = [one for one in line.figures if one.month]
        if months and move in ("highest", "lowest") and len(months) == self.world.now.months:
            slots = dict(zip("yt", self.period(self.world.now), strict=True))
            self.say(f"{move}_month", _over(move), [(line, one) for one in months], x=self.name(line), **slots)
        elif len(periods := self.run(line, when)) > 1 and (when.months in (1, 3, 12) or self.world.now.months == 12):
            is_yearly = periods[0] == when.years_back(len(periods) - 1)
            is_lately = is_yearly and move == "average" and when == self.now(line) and self.chance.random() < 0.3
            slots = {"x": self.name(line), "m": len(periods) if is_yearly else None, **self.between(periods[0], when)}
            self.say(move + "_lately" * is_lately, _over(move), [(line, one) for one in periods], **slots)

    def over_parts(self, line: Line, when: When) -> None:
        family = [one for one in [line, *self.world.siblings(line)] if one.figures]
        parts = {kind: [one for one in family if one.part_kind == kind] for kind in ("", "budget", "segment")}
        moment, move = self.moment(line, when, not self.turns), self.chance.choice(["highest", "lowest"])
        if line.part_kind == "country" and self.world.groups:
            names, members = self.chance.choice(self.world.groups)
            cells = [(one, when) for one in family if one.part[EN][0] in members]
            move = self.chance.choice([move, move, "average", *["cumulative"] * (line.unit in ("money", "count"))])
            slots = {"x": self.name(line, False), "p": self.chance.choice(names[self.language]), **moment}
            if len(cells) == len(members):
                self.say(f"group_{move.replace('cumulative', 'sum')}", _over(move), cells, **slots)
        elif (plan := self.pick(parts["budget"], when)) and (actual := self.pick(parts[""], when)):
            side = "over" if _value(actual, when) > _value(plan, when) else "under"
            move, formula = self.chance.choice([(f"{side}_budget", _gap)] * 2 + [("is_over_budget", _is_above)])
            self.say(move, formula, [(actual, when), (plan, when)], x=self.name(actual), **moment)
        elif len(parts["segment"]) > 1:
            cells = [(one, when) for one in parts["segment"]]
            self.say(f"{move}_segment", _over(move), cells, x=self.name(line, False), **moment)

    def remainder(self, line: Line, when: When) -> None:
        """Ask for a period that is the year to date less its last quarter."""
        if line.is_flow and when.months > 1 and when.quarter > 1:
            quarter = when._replace(months=3)
            if (rest := quarter.previous.to_date) not in line.figures:
                self.say("level", operator.sub, [(line, when.to_date), (line, quarter)], **self.about(line, rest))

    def divided(self, line: Line, when: When) -> tuple[str, Callable, list[Cell], list[int]] | None:
        """Return the words, formula, cells and constants for an amount per month, flat or the like."""
        if line.unit != "money" or line.part_kind == "country":
            return None
        counts = [self.world.find(key, line.part) for key in data("words")["per"]]
        ways = [
            (self.word("per", one.key), operator.truediv, [(line, when), (one, when._replace(months=0))], [])
            for one in filter(None, counts)
        ]
        if line.is_flow and when.months >= 3 and self.world.is_dated:
            spans = [("month", when.months)] * 2 + [("week", 52), ("quarter", 4)] * (when.months == 12)
            span, count = self.chance.choice(spans)
            ways.append((self.word("spread", span), lambda a: a / count, [(line, when)], [count]))
        return self.chance.choice(ways or [None])

    def spread(self, line: Line, when: When) -> None:
        if way := self.divided(line, when):
            self.say("each", *way[1:], z=way[0], **self.about(line, when))

    def threshold(self, line: Line, when: When) -> None:
        number = float(f"{_value(line, when) * self.chance.uniform(0.7, 1.3):.2g}")
        if number >= 1 and line.unit in ("money", "count", "percent") and abs(number / _value(line, when) - 1) > 0.02:
            scale = max(one for one in (1, 10**6, 10**9) if one <= number)
            if line.unit == "count" and number % 1:
                return
            words = self.written(number / scale, int(bool(number / scale % 1)), line.unit, scale)
            move, holds = self.chance.choice([("over_number", _is_above), ("under_number", _is_below)])
            self.say(
                move,
                lambda a: holds(a, number),
                [(line, when)],
                [number, number / scale],
                n=words,
                **self.about(line, when),
            )

    def compound(self, line: Line, when: When) -> None:
        periods = self.run(line, when)
        if when.months != 12 or len(periods) < 3 or "growth" not in self.changes(line, *periods):
            return
        slots, years = {"x": self.name(line), **self.between(periods[0], when)}, len(periods) - 1
        if line.total in self.named and self.chance.random() < 0.4:
            cells = [(one, then) for then in periods for one in (line, line.total)]
            slots |= {"z": self.name_beside(line.total, line), "m": len(periods)}
            self.say("average_share", lambda *all: mean(map(_share, all[::2], all[1::2])), cells, **slots)
        else:
            cells = [(line, when), (line, periods[0])]
            self.say("cagr", lambda a, b: 100 * ((a / b) ** (1 / years) - 1), cells, n=years, **slots)

    def only(self, line: Line, other: Line) -> str | None:
        """Return the words that lead from a line to the same one for another part, if there are any."""
        kind = other.part_kind or f"whole_{line.part_kind}"
        if kind not in data("words")["only"] or (line.part and other.part and line.part_kind != other.part_kind):
            return None
        return self.word("only", kind).format(s=other.part and self.part(other))

    def follow(self, line: Line, when: When) -> None:
        """Go on from one figure, mostly by changing one of its aspects."""
        moves = [self.other_period, self.other_part, self.twist] * 3 + [self.since, self.other_line] * 2
        moves += [self.then_share] * 2 + [self.other_span, self.other_span, self.then_scaled]
        count = len(self.turns)
        for move in self.chance.sample(moves, 3) if count < _LONGEST else []:
            if len(self.turns) == count:
                move(line, when)

    def other_period(self, line: Line, when: When) -> None:
        if not self.world.is_dated:
            return
        if self.chance.random() < 0.07:
            self.say("other_year", _same, [], **self.moment(line, self.uncovered(line), False))
            return
        alike = [one for one in line.figures if one.months == when.months and one != when]
        ways = [("other_year", one) for one in self.chance.sample(alike, min(2, len(alike)))]
        ways += [("year_before", when.years_back()), ("years_before", when.years_back(2))]
        ways += [("month_before" if when.month else "quarter_before", when.previous)] * (when.months in (1, 3))
        ways += [("latest", self.now(line))] * (self.now(line) in alike)
        move, then = self.chance.choice([way for way in ways if way[1] in line.figures] or ways)
        if not self.say(move, _same, [(line, then)], **self.moment(line, then, False)):
            return
        if self.chance.random() < 0.3:
            self.follow(line, then)
            return
        cells, changes = [(line, max(when, then)), (line, min(when, then))], self.changes(line, when, then)
        move = self.chance.choice(changes)
        self.say(f"then_{move}", OVER_TIME[move], cells)
        if move == "change" and "growth" in changes and self.chance.random() < 0.5:
            self.say("in_percent", _growth, cells)

    def other_span(self, line: Line, when: When) -> None:
        if when[:2] == self.world.now[:2] and when.months >= 3 and when.quarter > 1:
            move, then = ("to_date", when.to_date) if when.months == 3 else ("quarter_alone", when._replace(months=3))
            if self.say(move, _same, [(line, then)]):
                self.follow(line, then)

    def since(self, line: Line, when: When) -> None:
        if not (base := self.base(line, when)):
            return
        changes = [one for one in self.changes(line, when, base) if one != "points"]
        move, cells = self.chance.choice(changes), [(line, when), (line, base)]
        said = f"{move}_on_last" if base == when.years_back() and self.chance.random() < 0.6 else f"{move}_since"
        if self.say(said, OVER_TIME[move], cells, **self.between(base, when)) and move != changes[-1]:
            self.say("in_percent", _growth, cells)

    def other_part(self, line: Line, when: When) -> None:
        others = [one for one in self.world.siblings(line) if one.figures or self.chance.random() < 0.3]
        if not others or not (words := self.only(line, other := self.chance.choice(others))):
            return
        cells = [(line, when), (other, when)]
        if line.part_kind == "country" and when in other.figures and self.chance.random() < 0.25:
            is_ahead = _value(line, when) > _value(other, when)
            self.say("lead_over" if is_ahead else "lag_behind", _gap, cells, p=self.part(other))
        elif self.say("other_aspect", _same, cells[1:], p=words):
            self.pair(line, other, when)

    def twist(self, line: Line, when: When) -> None:
        ways = {other: words for key, other, words in self.world.twists if key == line.key}
        others = [one for one in self.world.lines if one.key in ways and one.part == line.part]
        if others := [one for one in others if one.figures or self.chance.random() < 0.3]:
            other = self.chance.choice(others)
            if self.say("other_aspect", _same, [(other, when)], p=self.chance.choice(ways[other.key][self.language])):
                self.follow(other, when)

    def other_line(self, line: Line, when: When) -> None:
        """Ask for another line. The part carries over unsaid, and it is unclear whether a twist would."""
        is_twisted = any(line.key == other for _, other, _ in self.world.twists)
        if is_twisted or line.part_kind not in ("", "segment", "country", "parent"):
            return
        others = [one for one in self.named if one.part == line.part and one is not line]
        other = self.pick(self.chance.choice([others, self.world.peers(line) or others]), when)
        if other and self.say("other_subject", _same, [(other, when)], x=self.name(other, False)):
            self.pair(line, other, when)

    def then_share(self, line: Line, when: When) -> None:
        if line.unit != "money" or _value(line, when) <= 0:
            return
        part = self.pick([one for one in self.named if one.total is line], when)
        other = self.pick([line.total] if line.total else self.world.peers(line), when)
        if part and _value(part, when) > 0:
            if self.say("part_named", _same, [(part, when)], x=self.name(part)):
                self.say("part_of_last", _share, [(part, when), (line, when)])
        elif other and _value(other, when) > 0 and other.part in (None, line.part):
            ways = [("then_share", _share)] * 3 + [("then_left", _gap)]
            is_smaller = _value(line, when) < _value(other, when)
            move, formula = self.chance.choice(ways) if is_smaller else ("then_ratio", operator.truediv)
            self.say(move, formula, [(line, when), (other, when)], z=self.name_beside(other, line))

    def then_scaled(self, line: Line, when: When) -> None:
        if (way := self.divided(line, when)) and self.chance.random() < 0.8:
            self.say("then_each", *way[1:], z=way[0])
        elif line.unit == "money":
            n = self.chance.choice([2, 3, 4, 12, 25])
            move, formula = self.chance.choice([("then_times", lambda a: a * n), ("then_divided", lambda a: a / n)])
            self.say(move, formula, [(line, when)], [n], n=n)

    def pair(self, first: Line, second: Line, when: When) -> None:
        """Go on from two figures for one period."""
        cells, move = [(first, when), (second, when)], self.chance.choice(["gap", "sum", "on", "on"])
        is_alike = first.unit == second.unit and (first.key == second.key or second in self.world.peers(first))
        if move == "gap" and is_alike:
            self.say("then_gap", _gap, cells)
        elif move == "sum" and is_alike and first.unit == "money" and first.part_kind == second.part_kind:
            self.say("then_sum", operator.add, cells)
        else:
            self.follow(second, when)


def conversations_about(world: World, count: int = _CONVERSATIONS) -> Iterator[dict]:
    chance = Random(f"conversations {world.name}")
    for _ in range(count):
        talk, least = Talk(world, world.draw_language(chance), chance), chance.choice([1, 1, 2, 3])
        for _ in range(20):
            if talk.given and len(talk.turns) < least:
                talk.open()
        if talk.turns:
            yield {"set": "generated", "world": world.name, "files": world.files, "turns": talk.turns[:_LONGEST]}


def generated(folder: Path) -> Iterator[dict]:
    """Yield conversations over every world, whose files are written under `folder`."""
    for world in worlds(folder):
        yield from conversations_about(world)
