"""`tieout debts` and `tieout erase`."""

import sys
from datetime import datetime
from typing import Annotated

import typer

from tieout.cli.output import display, json_line
from tieout.cli.review import Reviewer, reviewer_name
from tieout.cli.store import DEFAULT, AsJson, Db, opened
from tieout.core.errors import NotFoundError, UsageError
from tieout.core.paths import as_typed


def debts(
    about: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Of a client, creditor or file number.")
    ] = None,
    merge: Annotated[
        tuple[int, int] | None, typer.Option(metavar="ITEM ITEM", help="Make one debt of the two that these state.")
    ] = None,
    split: Annotated[int | None, typer.Option(metavar="ITEM", help="Make its statement a debt of its own.")] = None,
    reviewer: Reviewer = None,
    db: Db = DEFAULT,
    as_json: AsJson = False,
) -> None:
    """Show each client's debts and their sum, or merge or split debts."""
    if bool(about) + bool(merge) + (split is not None) > 1:
        raise UsageError("give words to look for, or --merge, or --split")
    with opened(db) as intake:
        from tieout.intake.debts import client_of
        from tieout.render import stored

        if merge or split is not None:
            by = reviewer_name(reviewer)
            id = (intake.merge(*merge, by) if merge else intake.split(split or 0, by)).id
            clients = list(filter(None, [intake._db.read(lambda connection: client_of(connection, id))]))
        else:
            clients = intake.clients(as_typed(" ".join(about or ())))
    if as_json:
        for client in clients:
            print(json_line(client.to_dict()))
    else:
        display([stored.debts(clients) if clients else "No client matches." if about else "No debts are on file."])


def erase(
    ids: Annotated[list[int] | None, typer.Argument(metavar="[ITEM]...", help="The items to erase.")] = None,
    client: Annotated[str | None, typer.Option(metavar="NAME", help="Erase all of this client's items.")] = None,
    born: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Which client, if several have that name."),
    ] = None,
    after: Annotated[
        float | None,
        typer.Option(
            min=0, max=36_500, metavar="DAYS", help="From now on, erase every item at this age. 0 stops that."
        ),
    ] = None,
    log: Annotated[bool, typer.Option("--log", help="List who erased which item, and when.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    reviewer: Reviewer = None,
    db: Db = DEFAULT,
    as_json: AsJson = False,
) -> None:
    """Delete items for good: their originals, their results and the conversations about them."""
    if bool(ids) + (client is not None) + (after is not None) + log != 1:
        raise UsageError("give items' numbers, or one of --client, --after and --log")
    if born and client is None:
        raise UsageError("--born says which client is meant; give --client too")
    with opened(db) as intake:
        from tieout.intake.erasing import count_older
        from tieout.render import stored
        from tieout.render.terminal import text

        if log:
            erased = intake.erasures()
        elif after is not None:
            if after and not yes:
                due = count_older(intake._db, after)
                _ask(f"Erase each item {after:g} days after it arrives, and {due:,} at once?")
            before = len(intake.erasures())
            intake._remember("erase_after", after)
            erased = (newest := intake.erasures())[: len(newest) - before]
        else:
            name = as_typed(client or "")
            doomed = list(map(intake.item, ids)) if ids else intake.items_of(name, born=born and born.date())
            if not doomed:
                raise NotFoundError(f"no item names the client {client!r:.60}; `tieout debts` lists the clients")
            for other in () if ids else intake._spelt_otherwise(doomed):
                display([text(f"{other} may be the same person, and is not erased.", "yellow")], stderr=True)
            if not yes:
                display([stored.titles(doomed)], stderr=True)
                _ask(f"Erase {'this item' if len(doomed) == 1 else f'these {len(doomed):,} items'} for good?")
            erased = intake.erase([item.id for item in doomed], reviewer_name(reviewer))
    if as_json:
        for erasure in erased:
            print(json_line(erasure.to_dict()))
    elif log:
        display([stored.erasures(erased) if erased else "Nothing has been erased."])
    elif after is not None:
        print(f"Erased {len(erased):,}. Items are kept for {f'{after:g} days' if after else 'ever'}.")
    else:
        print(f"Erased {len(erased):,}.")


def _ask(question: str) -> None:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise UsageError("nothing was erased; answer y, or add --yes")
