"""What each amount in a table or a list is, by its row's label and its column's header."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile

from tieout.core.amounts import Amount
from tieout.core.units import CURRENCIES, parse_cell
from tieout.jobs.extract.agents.claim.figures import COMPONENTS, ROLES, TOTALS, Figure, Money, Piece, cues_in
from tieout.jobs.extract.cues import folded
from tieout.read.document import Row, Table, Text

PieceOf = Callable[[Text], Piece]
_ASIDE = re.compile(r"^[^()]*\)|\([^()]*\)?|\s(?:auf|aus|on|pa)\s.*")
_BEFORE_A_RATE = re.compile(r"(?:\b(?:a|je|zu|auf|aus|on|at|x|pa)|[@×]|\([^)]*) ?$")
_GOES_ON = re.compile(r"\b(?:von|uber|auf|betragt|betragen|of|is|are|at|to|pa|om|ar|till|und|and|och|sind|bei|noch)$")
_AFTER_AMOUNT = re.compile(r"[\s*,-]*(?:\([^()]*\)|cr|dr|[hs])?")
_NO_MONEY = re.compile(
    r"\b(?:nr|no|pos|id|menge|anzahl|qty|quantity|antal|tage|days|dagar|jahr|year|plz)\b|%|satz|n(?:umme|umbe)?r\b"
)
_COUNTED = re.compile(
    r"(?:anzahl|number|no\.|antal) .*|(?:raten|payments|instal+ments)\W*|(?:laufzeit|term|loptid)\b.*"
)
_DOCUMENT = re.compile(r"rechnung|invoice|faktura")
_DEBIT = re.compile(r"\b(?:soll|charged|belastung\w*|debits?|debet)\b")
_CREDIT = re.compile(r"\b(?:haben|kredit)\W*(?:in )?(?:eur|sek)?\W*$")
_LONGEST_LABEL = 7  # words, where nothing but a space parts it from its amount


def role_of(label: str) -> tuple[str | None, set[str]]:
    """A row is what its most specific word says: "Total interest" is interest."""
    if folded(label) in ("je", "a", "each"):
        return "instalment", set()
    if label == "=":
        return "sum", {"adds"}
    cues = cues_in(_ASIDE.sub(" ", folded(label)))
    marks = {cue.name for cue in cues} & {"now", "former"}
    if cues and cues[0].name == "including" and cues[0].start < 3 and not any(c.name == "total" for c in cues):
        return "subtotal", marks  # "of which"
    named = [cue.name for cue in takewhile(lambda cue: cue.name not in ("including", "plus") or cue.start < 3, cues)]
    named = [name for name in named if name in ROLES]
    is_measure = bool(cues) and cues[0].name == "measure"
    marks |= {"adds"} if "sum" in named else set()
    if named[-1:] == ["other"] and named[0] == "payments":  # "credit limit"
        return "other", marks
    if named[:1] == ["payments"] or (named[:1] == ["total"] and not {"interest", "costs", "principal"} & set(named)):
        return named[0], marks
    for group in (
        ("subtotal", "footer"),
        ("interest", "costs"),
        ("other",),
        ("instalment", "payments"),
        ("principal",),
        ("total", "origin"),
    ):
        if role := next((name for name in named if name in group), None):
            return role, marks
    return next((name for name in TOTALS if name in named), "costs" if is_measure else None), marks


def figure_in_line(piece: Piece, above: str) -> Figure | None:
    """The amount of a line that is an item of a list: a label and an amount, in either order, and no sentence."""
    if not piece.money:
        return None
    *others, money = piece.money
    label, rest = piece.text.text[: money.start], piece.folded[money.end :]
    if not any(map(str.isalpha, label)) and not others and len(rest.split()) <= _LONGEST_LABEL and rest[-1:] != ".":
        label = piece.text.text[money.end :].strip() or ("=" if "=" in label else above)
    elif (
        not _AFTER_AMOUNT.fullmatch(rest)
        or not all(_BEFORE_A_RATE.search(piece.folded, 0, m.start) or "\t" in label[m.end :] for m in others)
        or (
            label.rstrip(" ")[-1:] not in ":\t."
            and (len(label.split()) > _LONGEST_LABEL or _GOES_ON.search(folded(label).rstrip()))
        )
    ):
        return None
    if re.search(r"(?:\t|: )[-–−] $", label):
        money = money._replace(amount=-money.amount)
    if label.count("(") > label.count(")"):  # the amount belongs to a remark
        label = label.rpartition("(")[2]
    label = " ".join(label.split()).strip(" :.-–•")
    return piece.figure(money, *role_of(label), label)


def figures_in_table(table: Table, piece_of: PieceOf) -> Iterator[Figure]:
    rows = [row for row in table.rows if row.cells]
    grid = [[cell_money(piece_of(cell)) if cell else None for cell in row.cells] for row in rows]
    columns = _money_columns(table, rows, grid)
    balance = _running_balance(columns, grid)
    figures: list[Figure] = []
    for row, moneys in zip(rows, grid, strict=True):
        label = " ".join(c.text for c, m in zip((row.label, *row.cells), (None, *moneys), strict=True) if c and not m)
        role, marks = role_of(label)
        is_opening = not figures and sum(map(bool, moneys)) == 1
        found = [
            (at, piece_of(cell), money)
            for at in columns
            if (cell := row.cells[at]) and (money := moneys[at]) and (at != balance or role in TOTALS or is_opening)
        ]
        parts = [one for one in found if columns[one[0]] in COMPONENTS]
        if parts and len(columns) > 1 and (role in TOTALS or len(rows) == 1):  # the sum of each column
            if len(found) > 1:
                figures = [p.figure(m, columns[at], {"netted"}, table.headers[at]) for at, p, m in parts]
            whole = [one for one in found if len(found) == 1 or columns[one[0]] in TOTALS][-1:]
            figures += [piece.figure(money, "total", marks, label) for _, piece, money in whole]
        elif parts and len(columns) > 1:
            items = [one for one in found if one in parts or (columns[one[0]] is None and one is found[0])]
            # An amount that is left out must be the row's result, or the rest cannot be trusted to be all.
            net = sum(-abs(m.amount.value) if columns[at] == "payments" else m.amount.value for at, _, m in items)
            marks |= {"partial"} if any(one not in items and one[2].amount.value != net for one in found) else set()
            figures += [p.figure(m, _cell_role(columns[at], role), marks, label) for at, p, m in items]
        elif found:
            at, piece, money = found[-1]
            if not money.amount.unit and money.amount.slack > 0.1 and _COUNTED.fullmatch(folded(label)):
                continue
            marks |= {"partial"} if len({money.amount.value for _, _, money in found}) > 1 else set()
            marks |= {"partial"} if columns[at] == "total" and len(rows) > 1 and not role else set()  # of other claims?
            is_record = len(rows) == 1 and columns[at] in TOTALS[:2]
            figures.append(piece.figure(money, columns[at] if is_record else role, marks, label))
    yield from figures
    if balance is not None and not (figures and figures[-1].role in TOTALS):
        last = [
            (cell, money)
            for row, moneys in zip(rows, grid, strict=True)
            if (cell := row.cells[balance]) and (money := moneys[balance])
        ]
        yield piece_of(last[-1][0]).figure(last[-1][1], "total", set(), table.headers[balance])


def _cell_role(column: str | None, row: str | None) -> str | None:
    return row if column is None or row in ("subtotal", "origin") else column


def cell_money(piece: Piece) -> Money | None:
    if parsed := parse_cell(piece.text.text, piece.convention):
        value, (unit, scale) = parsed
        is_money = (not unit or unit in CURRENCIES) and any(map(str.isdigit, piece.folded))
        return Money(Amount.printed(value, unit, scale or 1), 0, len(piece.folded)) if is_money else None
    return (
        piece.money[0]
        if len(piece.money) == 1 and len(piece.folded) - piece.money[0].end + piece.money[0].start < 5
        else None
    )


def _money_columns(table: Table, rows: Sequence[Row], grid: Sequence[Sequence[Money | None]]) -> dict[int, str | None]:
    """Each with the role that its header gives it. Beside cents or currencies, bare numbers are counts or codes."""
    filled = {at: [money.amount for moneys in grid if (money := moneys[at])] for at in range(len(table.headers))}
    filled = {at: found for at, found in filled.items() if found and not _NO_MONEY.search(folded(table.headers[at]))}
    roles = {at: _column_role(table.headers[at]) for at in filled}
    vague = {at for at in filled if not roles[at] or _DOCUMENT.fullmatch(folded(table.headers[at]))}
    plain = {at for at in vague if all(not amount.unit and amount.slack > 0.1 for amount in filled[at])}
    plain -= {at for at in filled if _DEBIT.search(folded(table.headers[at])) or _is_in_sums(at, grid)}
    has_money = any(role not in ("other", "instalment") for at, role in roles.items() if at not in plain)
    kept = {at: None if role == "amount" else role for at, role in roles.items() if at not in plain or not has_money}
    return {
        at: "principal" if role == "origin" else role
        for at, role in kept.items()
        if role not in ("other", "instalment")
    }


def _is_in_sums(at: int, grid: Sequence[Sequence[Money | None]]) -> bool:
    """A sheet drops the cents of round amounts, but a count is not repeated by the balance beside it."""
    return any(
        (one := row[at])
        and one.amount.value > 9
        and any(m and m.amount.value == one.amount.value for m in row[at + 1 :])
        for row in grid
    )


def _column_role(header: str) -> str | None:
    plain = folded(header)
    role, marks = role_of(header)
    if _DEBIT.search(plain) or _CREDIT.match(plain):
        return "payments" if _CREDIT.match(plain) else None
    return "other" if role in TOTALS and "former" in marks else role


def _running_balance(columns: dict[int, str | None], grid: Sequence[Sequence[Money | None]]) -> int | None:
    """The last column, if it is called a balance, or mostly changes from row to row by another amount of the row."""
    if len(columns) < 2:
        return None
    *others, last = columns
    stated = [(money.amount.value, moneys) for moneys in grid if (money := moneys[last])]
    steps = [
        now != before and abs(now - before) in {abs(money.amount.value) for at in others if (money := moneys[at])}
        for (before, _), (now, moneys) in pairwise(stated)
    ]
    return last if steps and 2 * sum(steps) >= len(steps) else None
