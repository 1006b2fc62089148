"""`tieout review`: the queue one item after another, or one decision from a script."""

import getpass
import re
import tempfile
from contextlib import suppress
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.output import complain, display, json_line, one_line
from tieout.cli.store import DEFAULT, CloseAfter, Db, opened
from tieout.core.errors import UnreadableError, UsageError
from tieout.core.paths import as_typed

if TYPE_CHECKING:
    from tieout.api.intake import Intake
    from tieout.intake.items import Item

_KEYS = "[a]pprove, [c]orrect, [r]eject, [s]kip, [t]ext, [o]riginal, [q]uit: "
_LISTED = 1000

Reviewer = Annotated[
    str | None, typer.Option(envvar="TIEOUT_REVIEWER", metavar="NAME", help="Your login name if left out.")
]


def review(
    id: Annotated[int | None, typer.Argument(metavar="[ITEM]", help="The whole queue if left out.")] = None,
    listed: Annotated[bool, typer.Option("--list", help="Show the queue, or the item, and decide nothing.")] = False,
    approve: Annotated[bool, typer.Option("--approve", help="Pass ITEM as it is.")] = False,
    correct: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Set a field of ITEM. May be repeated.")
    ] = None,
    reject: Annotated[bool, typer.Option("--reject", help="Keep ITEM's figure out of the debts on file.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last decision on ITEM.")] = False,
    confirm: Annotated[bool, typer.Option("--confirm", help="Save a correction that looks wrong.")] = False,
    note: Annotated[str | None, typer.Option(help="Kept with the decision.")] = None,
    reviewer: Reviewer = None,
    db: Db = DEFAULT,
    as_json: Annotated[bool, typer.Option("--json", help="Print items as JSON lines, and ask nothing.")] = False,
    close_after: CloseAfter = None,
) -> None:
    """Approve, correct or reject the items that need a person, the most urgent first."""
    decisions = approve + bool(correct) + reject + undo
    if decisions + listed > 1 or (decisions and id is None):
        raise UsageError("give an item's number and one of --approve, --correct, --reject and --undo, or --list")
    with opened(db, close_after=close_after) as intake:
        if id is not None and decisions:
            by, note = reviewer_name(reviewer), note and as_typed(note)
            if correct:
                from tieout.intake.corrections import DoubtError

                try:
                    item = intake.correct(id, dict(map(_assignment, correct)), by, note, confirm=confirm)
                except DoubtError as error:
                    raise UsageError(f"{error.doubts}; if the correction is right, add --confirm") from error
            elif undo:
                item = intake.undo(id, by)
            else:
                item = (intake.approve if approve else intake.reject)(id, by, note)
            print(json_line(item.to_dict()) if as_json else _outcome(item))
        elif listed or as_json:
            _list(intake, id, as_json)
        else:
            _session(intake, reviewer_name(reviewer), id)


def _list(intake: "Intake", id: int | None, as_json: bool) -> None:
    from tieout.render import stored

    items = intake.queue(_LISTED) if id is None else [intake.item(id)]
    if as_json:
        for item in items:
            print(json_line(item.to_dict()))
    elif id is None:
        display([stored.queue(items) if items else "Nothing waits for review."])
    else:
        display([*stored.item(items[0]), "", stored.events(intake.events(id))])
    if len(items) == _LISTED:
        complain(f"only the {_LISTED:,} most urgent are listed; `tieout export` gives all")


def _session(intake: "Intake", by: str, id: int | None) -> None:
    """A skipped item stays held to the end, so that it does not come up again."""
    from tieout.render import stored

    held: list[Item] = []
    try:
        with tempfile.TemporaryDirectory(prefix="tieout-") as folder, suppress(EOFError, KeyboardInterrupt):
            while item := intake.take(by, id):
                held.append(item)
                display(stored.item(item))
                if not _decide(intake, item, by, Path(folder)) or id is not None:
                    return
            print("Nothing more waits for review." if held else "Nothing waits for review.")
    finally:
        for item in held:
            intake.release(item, by)


def _decide(intake: "Intake", item: "Item", by: str, folder: Path) -> bool:
    """False if the reviewer quits."""
    while (key := input(f"\n{_KEYS}").strip().lower()) not in ("s", "skip", "q", "quit"):
        try:
            if key in ("a", "approve"):
                print(_outcome(intake.approve(item, by)))
            elif key in ("r", "reject"):
                print(_outcome(intake.reject(item, by, input("Why (optional): ").strip() or None)))
            elif key in ("c", "correct"):
                print("Type FIELD=VALUE on each line, and an empty line to save. FIELD= empties a field.")
                values = dict(_assignment(line) for line in list(iter(lambda: input("> ").strip(), "")))
                print(_outcome(_corrected(intake, item, values, by)))
            else:
                if key in ("t", "text"):
                    _show_text(intake, item)
                elif key in ("o", "original"):
                    print(f"Until you quit, a copy is at {_copy(intake, item, folder)}")
                continue
            return True
        except (UsageError, UnreadableError) as error:
            complain(f"{error} (nothing was saved)")
    return key.startswith("s")


def _corrected(intake: "Intake", item: "Item", values: dict[str, str], by: str) -> "Item":
    from tieout.intake.corrections import DoubtError

    try:
        return intake.correct(item, values, by)
    except DoubtError as error:
        if input(f"{one_line(error.doubts)}. Save it all the same? [y/N] ").strip().lower() not in ("y", "yes"):
            raise UsageError("the correction was not confirmed") from error
        return intake.correct(item, values, by, confirm=True)


def _show_text(intake: "Intake", item: "Item") -> None:
    from tieout.read import read_bytes
    from tieout.read.options import Options
    from tieout.render import stored

    if item.status == "failed":  # it may take this process down too
        raise UsageError(f"item {item.id} could not be read; open the original")
    display(stored.wording(read_bytes(intake.original(item.id), item.source, Options())))


def _copy(intake: "Intake", item: "Item", folder: Path) -> Path:
    """With an ending that tells the desktop how to open it. Mail from a mailbox has none of its own."""
    from tieout.read.kinds import is_mail

    data, ending = intake.original(item.id), re.sub(r"[^\w.]", "", PurePath(item.source).suffix)[:6]
    copy = folder / f"item-{item.id}{'.eml' if is_mail(data[:65_536].decode('latin-1')) else ending}"
    copy.touch(0o600)
    copy.write_bytes(data)
    return copy


def _assignment(line: str) -> tuple[str, str]:
    name, sign, value = as_typed(line).partition("=")
    if not sign:
        raise UsageError(f"{line!r} names no field; write it like total_claim=1234.50")
    return name.strip(), value.strip()


def _outcome(item: "Item") -> str:
    from tieout.render.wording import printable

    state = (
        f"{item.review} by {item.reviewer}" if item.reviewer else "it waits for review" if item.review else "as read"
    )
    return printable(f"Item {item.id}: {state}.")


def reviewer_name(given: str | None) -> str:
    try:
        return as_typed(given or getpass.getuser())
    except (KeyError, OSError) as error:
        raise UsageError("a review records who did it; give --reviewer NAME") from error
