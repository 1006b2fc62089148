"""What falls due with time or after an upgrade. Whoever uses the store does it, and mostly there is nothing to do."""

from functools import partial

from sqlalchemy import Connection, select

from tieout.core.errors import TieoutError
from tieout.intake import erasing, ledger, review, search
from tieout.intake.items import row_of
from tieout.store.database import Database, all_settings, change_setting
from tieout.store.logs import log
from tieout.store.tables import items, settings

_REFILE, _BATCH = "refile_after", 200


def keep_up(db: Database) -> None:
    """Close overdue reviews, erase what is past its retention period, and follow erasures made on other machines."""
    given = db.read(all_settings)
    review.close_overdue(db, float(given["close_after"]))
    try:
        if days := float(given["erase_after"]):
            erasing.erase_older(db, days)
        erasing.clear_cache(given)
    except TieoutError as error:  # such as a cache that is not ours. It is tried again, and must not stop the work
        log.error("erasing is not finished", cause=str(error))


def finish_migration(db: Database) -> None:
    """Make the debts and the search words anew, if a migration has asked for that. It goes on where it was stopped."""
    while _REFILE in db.read(all_settings):
        db.write(partial(_refile_some, db))


def _refile_some(db: Database, connection: Connection) -> None:
    ledger.lock(connection)
    if (after := all_settings(connection).get(_REFILE)) is None:  # another process has finished
        return
    ids = connection.scalars(select(items.c.id).where(items.c.id > int(after)).order_by(items.c.id).limit(_BATCH)).all()
    for row in (row_of(connection, id) for id in ids):
        if row.status != "pending":
            review.settle(connection, row.id, db.now())
        else:  # a statement stays on file while its item is read again
            connection.execute(items.update().where(items.c.id == row.id).values(words=search.words_of(row.source)))
            review.reassess(connection, ledger.place(connection, {row.id: None}), db.now())
    if ids:
        change_setting(connection, _REFILE, str(ids[-1]))
    else:
        connection.execute(settings.delete().where(settings.c.name == _REFILE))
