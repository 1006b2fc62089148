"""What the words around a figure do with its subject: state it, tell its change, take its share, and so on."""

from dataclasses import dataclass, replace

from tieout.core.amounts import PERCENT
from tieout.facts.prose.clauses import Clause, words_in
from tieout.facts.prose.phrase import Operation
from tieout.facts.prose.token import Token

MOVES = {"up": 1, "down": -1, "change": 0}


@dataclass(slots=True, unsafe_hash=True)  # as `Token`
class Role:
    unit: str | None
    operations: tuple[Operation, ...] = ("level",)
    side: str = ""  # "to" or "from", for a level at either end of a change
    move: Token | None = None  # the word that says which way it went

    @property
    def is_change(self) -> bool:
        return self.operations[0] in ("change", "cagr", "gap")


def role_of(clause: Clause, continued: Role | None, has_other: bool) -> Role:
    """`continued` is the role of the figure before, if this one has no subject of its own."""
    figure, before = clause.figure.figure, [t for t in clause.before if t.kind != "word" or words_in([t])]
    assert figure
    kinds, everywhere = [token.kind for token in before], {token.kind for token in clause.tokens}
    last, unit, move = kinds[-1] if kinds else "", clause.figure.note or figure.amount.unit, _move(before)
    following = clause.after[: 1 if move or last == "of" else 2]  # "costs of 5 pulled down profit" is no fall of 5
    if last == "of" and not move and following and "".join(following[0].words).endswith("ed"):
        following = ()  # nor is "sales of 5 lifted the quarter" a rise
    trailing = next((token for token in following if token.kind in MOVES), None)
    is_share = has_other or "portion" in kinds or ("part" in kinds and unit == PERCENT)
    over_time: tuple[Operation, ...] = ("average", "sum")
    level: tuple[Operation, ...] = ("share", "level") if is_share else ("level",)
    level += tuple(operation for operation in over_time if operation in everywhere)
    if figure.told_as == "growth":
        return Role(unit, ("change",))
    is_yearly = "cagr" in everywhere or (move and [token.words for token in clause.after[:1]] == [("annual",)])
    if is_yearly and unit == PERCENT:
        return Role(unit, ("cagr", "level"), move=move)
    if trailing and last not in ("to", "from") and (trailing.kind != "change" or not move):
        goes_on = continued and continued.is_change and trailing.kind == "change"  # "up 5% y/y and 2% q/q"
        return Role(
            unit, ("gap" if has_other else "change",), move=continued.move if continued and goes_on else trailing
        )
    if last in ("to", "from") and unit == PERCENT and (growth := _growth(before, continued)):
        return Role(unit, ("change", *level), "from" if last == "from" else "", growth)  # "growth slowed to 5%"
    is_compared = last == "versus" or kinds[-2:] == ["versus", "earlier"] or ("versus" in kinds[:2] and not move)
    if last == "from" or (clause.opener and is_compared):
        if continued and continued.is_change and last != "from" and continued.unit == unit:
            return Role(unit, ("change", *level), "from")  # "grew 5%, against 3% the year before"
        goes_on = continued and continued.unit == unit and not continued.is_change
        return Role(unit, continued.operations if continued and goes_on else level, "from", move)
    if last == "to":
        return Role(unit, level, "to", move or (continued.move if continued else None) or _move(list(clause.after)))
    if move and has_other and "versus" in kinds:
        return Role(unit, ("gap",), move=move)
    if move:
        is_after_colon = last == "is" and not before[-1].words  # "dearer: 5"
        may_be_level = is_after_colon or (
            last != "by" and words_in(before[before.index(move) :])
        )  # "higher sales of 5"
        return Role(unit, ("change", *(level if may_be_level else level[:is_share])), move=move)
    if last == "is" and (move := _move(list(clause.lead))):  # "The change in sales, from 2023 to 2024, was 5"
        return Role(unit, (*level, "change"), move=move)
    if continued and not is_share and not words_in(clause.after[:2]):
        return _going_on(clause, continued, unit, figure.signed)
    if unit == "points":  # "the rate was 47 basis points" is a level
        return Role(unit, (*level, "change") if last in ("is", "of") and not figure.signed else ("change", *level))
    return Role(unit, (*level, "change") if figure.signed and unit == PERCENT else level)


def _move(tokens: list[Token]) -> Token | None:
    moves = [token for token in tokens if token.kind in MOVES]
    return next((token for token in reversed(moves) if token.kind != "change"), moves[-1] if moves else None)


def _growth(before: list[Token], continued: Role | None) -> Token | None:
    """The word that makes a rate of growth the subject, here or for the figure before."""
    is_rate = continued and continued.operations[:2] == ("change", "level") and continued.unit == PERCENT
    said = (*before, continued.move if continued and is_rate else None)
    return next((token for token in said if token and token.is_in("growth")), None)


def _going_on(clause: Clause, continued: Role, unit: str | None, signed: bool) -> Role:
    """A figure that is only joined to the one before: ", or 4%", " (525)", "and ended at 571"."""
    if continued.is_change:
        has_verb = any(token.kind in ("word", "is") for token in clause.before) and clause.before[-1].kind != "by"
        operations = ("level", *continued.operations) if has_verb else continued.operations
        return replace(continued, unit=unit, operations=operations, side="", move=None if has_verb else continued.move)
    is_listed = continued.side == "from" and all(token.kind in ("and", "comma") for token in clause.before)
    if (clause.opener == "open" or is_listed) and unit == continued.unit:
        return Role(unit, continued.operations, "from")  # last year's figure, or "from 5 in 2023 and 4 in 2022"
    if unit == PERCENT and continued.unit != PERCENT:
        return Role(unit, ("level", "change") if signed else ("level", "share", "change"))
    return Role(unit, continued.operations)
