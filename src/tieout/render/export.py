"""Stored items and claims as JSON Lines, CSV and XLSX."""

import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from tieout.core.errors import UsageError
from tieout.core.paths import write_whole
from tieout.intake.debts import StoredClaim
from tieout.intake.items import Item
from tieout.render.sheets import Cell, Sheet, cell_of, to_csv

ENDINGS = (".jsonl", ".csv", ".xlsx")
_BEFORE = ("item", "source", "received_at", "status", "intent", "review", "reviewer", "closed_at")
_AFTER = ("units", "fields_to_review", "corrected", "note", "error", "subject")
_CLAIM = ("creditor", "client", "reference", "amount", "currency", "dated", "item", "flagged", "review", "current")
_DEBT = ("provisional", "debt", "born")


def export(path: Path, records: Iterable[Item] | Iterable[StoredClaim], claims: bool) -> None:
    """The file is replaced only when the new one is whole."""
    if (ending := path.suffix.lower()) not in ENDINGS:
        raise UsageError(f"{path}: cannot write that kind of file; end the name in {', '.join(ENDINGS)}")
    if not path.parent.is_dir():
        raise UsageError(f"{path}: the folder {path.parent} does not exist; create it first")
    if ending == ".jsonl":
        write_whole(path, (f"{json.dumps(record.to_dict(), ensure_ascii=False)}\n".encode() for record in records))
        return
    from tieout.render.workbook import to_xlsx  # openpyxl is slow to import

    sheet = _claim_sheet(records) if claims else _item_sheet(records)  # type: ignore[arg-type]
    write_whole(path, to_csv(sheet) if ending == ".csv" else to_xlsx([sheet]))


def _item_sheet(items: Iterable[Item]) -> Sheet:
    """A row for each item, and a column for each field that any of them has."""
    rows: list[tuple[list[Cell], dict[str, Cell], list[str], list[Cell]]] = []
    for item in items:
        fields = item.result.fields if item.result else {}
        doubtful = [name for name, found in fields.items() if found.status == "review"]
        units = dict.fromkeys(found.unit for found in fields.values() if found.unit)
        before: list[Cell] = [item.id, item.source, _time(item.received_at), item.status]
        before += [item.result.intent if item.result else None, item.review, item.reviewer, _time(item.closed_at)]
        after: list[Cell] = [", ".join(units), ", ".join(doubtful), ", ".join(item.corrected), item.note, item.error]
        after.append(item.result.subject if item.result else None)
        rows.append((before, {name: cell_of(found) for name, found in fields.items()}, doubtful, after))
    names = list(dict.fromkeys(name for _, values, _, _ in rows for name in values))
    return Sheet(
        "Items",
        [*_BEFORE, *(f"fields.{name}" if name in _BEFORE + _AFTER else name for name in names), *_AFTER],
        [[*before, *map(values.get, names), *after] for before, values, _, after in rows],
        {(at, len(_BEFORE) + names.index(name)) for at, row in enumerate(rows) for name in row[2]},
    )


def _claim_sheet(claims: Iterable[StoredClaim]) -> Sheet:
    """A row for each statement, the newest first. A debt's `current` one is its newest trusted one, if any is."""
    rows: list[list[Cell]] = [
        [
            *(claim.creditor, claim.client, one.reference, one.amount, one.currency, _time(one.dated), one.item),
            *(
                "yes" if one.flagged else "no",
                one.review,
                "yes" if one is claim.current and not one.provisional else "no",
            ),
            *("yes" if one.provisional else "no", claim.id, claim.born and claim.born.isoformat()),
        ]
        for claim in claims
        for one in reversed(claim.history)
    ]
    return Sheet("Claims", _CLAIM + _DEBT, rows)


def _time(moment: datetime | None) -> str | None:
    return moment.astimezone().isoformat(timespec="seconds") if moment else None
