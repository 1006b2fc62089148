"""Debts by file number, holds apart from decisions, undoing, search, erasures, sign-ins and IMAP mailboxes.

What is derived from the items, their debts and their words, is made anew by `intake/upkeep.py`, as `refile_after` asks.
"""

from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "2"
down_revision = "1"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_JSON = sa.JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
_MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _add("items", holder=sa.Text, tabs=_JSON, placed=sa.Text, words=sa.Text)
    last = "SELECT reviewer FROM decisions WHERE item_id = items.id ORDER BY decisions.id DESC LIMIT 1"
    op.execute(f"UPDATE items SET holder = reviewer, reviewer = ({last}) WHERE review IN ('open', 'auto_closed')")
    _debts()
    _decisions()
    _table("erasures", id=_ID, item=_ID, erased_at=_MOMENT)
    _add("erasures", erased_by=sa.Text)
    _table("erased_contents", mark=sa.Text)
    _table("sign_ins", digest=sa.Text, started_at=_MOMENT)
    _table("mailboxes", address=sa.Text, validity=sa.BigInteger, uid=sa.BigInteger)
    op.execute("INSERT INTO settings (name, value) VALUES ('erase_after', '0'), ('last_erasure', '')")
    op.execute("INSERT INTO settings (name, value) SELECT 'refile_after', '0' FROM items LIMIT 1")


def _debts() -> None:
    _add("claims", born=sa.Date, domain=sa.Text, placed=sa.Text, debt=_ID, debtor_key=sa.Text, rivals=_JSON)
    for name in ("doubted", "passed", "misdated", "unordered", "trusted"):
        op.add_column("claims", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    its = "EXISTS (SELECT 1 FROM items WHERE items.id = claims.item_id AND {})".format
    passed, doubted = its("vouched IS NOT NULL"), its("review IN ('open', 'auto_closed')")
    op.execute(f"UPDATE claims SET debt = item_id, debtor_key = client_key, passed = {passed}, doubted = {doubted}")
    op.drop_index("claims_by_parties", "claims")
    op.drop_index("claims_by_reference", "claims")
    for name in ("client", "reference", "debtor"):
        op.create_index(f"claims_by_{name}", "claims", [f"{name}_key"])
    op.create_index("claims_by_debt", "claims", ["debt", "dated"])
    is_set = sa.text("placed IS NOT NULL")
    op.create_index("claims_by_placing", "claims", ["placed"], sqlite_where=is_set, postgresql_where=is_set)


def _decisions() -> None:
    """Give each the corrections that stood before it, so that it can be undone."""
    _add("decisions", before=_JSON, undone_by=sa.Text, undone_at=_MOMENT)
    columns: dict[str, Any] = {"id": _ID, "item_id": _ID, "corrections": _JSON, "before": _JSON}
    table = sa.table("decisions", *(sa.column(name, kind) for name, kind in columns.items()))
    rows = op.get_bind().execute(sa.select(table).order_by(table.c.item_id, table.c.id)).all()
    for _, its in groupby(rows, lambda row: row.item_id):
        standing: dict[str, Any] = {}
        for row in its:
            before = {"corrections": standing or None, "vouched": None, "placed": {}}
            op.execute(table.update().where(table.c.id == row.id).values(before=before))
            standing = standing | (row.corrections or {})


def _add(table: str, **columns: Any) -> None:
    for name, kind in columns.items():
        op.add_column(table, sa.Column(name, kind))


def _table(name: str, **columns: Any) -> None:
    """Create a table whose first column is its key."""
    required = (sa.Column(column, kind, nullable=False) for column, kind in columns.items())
    key = sa.PrimaryKeyConstraint(next(iter(columns)), name=f"{name}_key")
    op.create_table(name, *required, key, sqlite_autoincrement="id" in columns)
