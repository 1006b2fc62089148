"""The stored format as it is today. It changes only together with a new migration."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Numeric,
    Table,
    Text,
    TypeDecorator,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

VERSION = "2"  # the last migration


class _Moment(TypeDecorator[datetime]):
    """Always UTC, since SQLite keeps no time zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class _Money(TypeDecorator[Decimal]):
    """Text on SQLite, whose numbers are binary fractions."""

    impl = Numeric().with_variant(Text(), "sqlite")
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> Any:
        return format(value, "f") if value is not None and dialect.name == "sqlite" else value

    def process_result_value(self, value: Any, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value)


def _index_where_set(name: str, *columns: str) -> Index:
    """Only of the rows that have a value in its first column, so that the others cost nothing."""
    is_set = text(f"{columns[0]} IS NOT NULL")
    return Index(name, *columns, sqlite_where=is_set, postgresql_where=is_set)


_ID = BigInteger().with_variant(Integer(), "sqlite")  # SQLite numbers only INTEGER keys by itself
_JSON = JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")

# Named constraints, so that a later migration can address them.
metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_key",
        "uq": "%(table_name)s_one_%(column_0_name)s",
        "fk": "%(table_name)s_%(column_0_name)s_exists",
    }
)

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# A schema that was given as a file, so that a worker needs no shared disk.
schemas = Table(
    "schemas",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("toml", Text, nullable=False),
)

items = Table(
    "items",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("source", Text, nullable=False),
    Column("size", Integer, nullable=False),  # of the original, in bytes
    Column("received_at", _Moment, nullable=False),
    Column("schema", Text),  # a shipped schema's name or a stored one's digest, if one was asked for
    Column("locale", Text),
    Column("revision", Integer, nullable=False),  # counts the changes that a reviewer must have seen
    # Its way through the stages.
    Column("status", Text, nullable=False),  # pending, done or failed
    Column("stage", Text),  # the next one, or the one that failed
    Column("attempts", Integer, nullable=False),  # at that stage
    Column("error", Text),
    Column("worker", Text),
    Column("held_until", _Moment),
    Column("sent_at", _Moment),  # to the broker
    # Its review.
    Column("review", Text),  # open, approved, corrected, rejected or auto_closed; null if it needed none
    Column("reason", Text),
    Column("priority", Integer),
    Column("queued_at", _Moment),
    Column("reviewer", Text),  # who last decided, also if it has come back to the queue since
    Column("holder", Text),
    Column("leased_until", _Moment),
    Column("tabs", _JSON),  # the holder's open pages of it
    Column("closed_at", _Moment),
    Column("waited", Double),  # seconds from the queue to a person's decision
    Column("corrections", _JSON),
    Column("vouched", _JSON),  # every value as that person left it
    Column("placed", Text),  # a label that a merge or a split gave it. The items with one label are one debt
    Column("words", Text),  # what a search finds it by
    Index("items_by_status", "status", "id"),
    _index_where_set("items_by_worker", "worker"),
    _index_where_set("items_by_review", "review", "id"),
    _index_where_set("items_by_priority", "review", "priority", "id"),
    _index_where_set("items_by_age", "review", "status", "queued_at"),
    _index_where_set("items_by_wait", "waited"),
    sqlite_autoincrement=True,
)

originals = Table(
    "originals",
    metadata,
    Column("item_id", _ID, ForeignKey("items.id", ondelete="CASCADE"), primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("item_id", _ID, ForeignKey("items.id", ondelete="CASCADE"), primary_key=True),
    Column("stage", Text, primary_key=True),
    Column("status", Text, nullable=False),  # done, skipped or failed
    Column("finished_at", _Moment, nullable=False),
    Column("data", _JSON, nullable=False),
)

# One that is undone stays.
decisions = Table(
    "decisions",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("item_id", _ID, ForeignKey("items.id", ondelete="CASCADE"), nullable=False),
    Column("outcome", Text, nullable=False),  # approved, corrected, rejected, merged or split
    Column("reviewer", Text, nullable=False),
    Column("decided_at", _Moment, nullable=False),
    Column("corrections", _JSON),
    Column("note", Text),
    Column("before", _JSON),  # the item's `corrections` and `vouched`, and by item each `placed` that it changed
    Column("undone_by", Text),
    Column("undone_at", _Moment),
    Index("decisions_by_item", "item_id"),
    sqlite_autoincrement=True,
)

# One row for each item that states a debt. The rows with the same `debt` are its history.
claims = Table(
    "claims",
    metadata,
    Column("item_id", _ID, ForeignKey("items.id", ondelete="CASCADE"), primary_key=True),
    Column("creditor_key", Text, nullable=False),
    Column("client_key", Text, nullable=False),
    Column("reference_key", Text),
    Column("dated", _Moment, nullable=False),  # the mail's date, or its arrival if that is earlier
    Column("creditor", Text),
    Column("client", Text),
    Column("born", Date),  # the client's date of birth
    Column("reference", Text),
    Column("amount", _Money, nullable=False),
    Column("currency", Text),
    Column("domain", Text),  # of the sender's address
    Column("placed", Text),  # as its item has it
    Column("doubted", Boolean, nullable=False),  # the item needs review by itself
    Column("passed", Boolean, nullable=False),  # a person vouches for it
    Column("misdated", Boolean, nullable=False),  # its mail was dated in the future
    # These follow from the other rows.
    Column("debt", _ID),  # the lowest number among the items of its debt
    Column("debtor_key", Text),  # the debt's client, as `identity.debtor_key` writes it; empty if none is named
    Column("rivals", _JSON),  # the debts that its own may be the same as
    Column("previous_id", _ID),  # the last trusted item before it
    Column("flagged", Boolean, nullable=False),  # it is far from that one
    Column("unordered", Boolean, nullable=False),  # it is misdated, and may or may not be the newest
    Column("trusted", Boolean, nullable=False),
    Index("claims_by_client", "client_key"),
    Index("claims_by_reference", "reference_key"),
    Index("claims_by_debtor", "debtor_key"),
    Index("claims_by_debt", "debt", "dated"),
    _index_where_set("claims_by_placing", "placed"),
)

erasures = Table(
    "erasures",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("item", _ID, nullable=False),
    Column("erased_at", _Moment, nullable=False),
    Column("erased_by", Text),  # null if its retention period ran out
    sqlite_autoincrement=True,
)

# Hashes, so that a folder or mailbox which still has an erased mail does not bring it back.
erased_contents = Table("erased_contents", metadata, Column("mark", Text, primary_key=True))

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("digest", Text, primary_key=True),  # of the cookie and the token
    Column("started_at", _Moment, nullable=False),
)

# How far each IMAP folder has been read.
mailboxes = Table(
    "mailboxes",
    metadata,
    Column("address", Text, primary_key=True),
    Column("validity", BigInteger, nullable=False),  # its UIDVALIDITY
    Column("uid", BigInteger, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("name", Text, nullable=False, unique=True),  # the id that callers know it by
    Column("user_id", Text, nullable=False),  # the caller's own label
    Column("started_at", _Moment, nullable=False),
    Column("documents", _JSON, nullable=False),  # the items' numbers
    Column("panel", Text),  # a shipped panel's name, if every question is for it
    Index("conversations_by_user", "user_id", "id"),
    sqlite_autoincrement=True,
)

# Only ever added to.
turns = Table(
    "turns",
    metadata,
    Column("conversation_id", _ID, ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),  # from 1
    Column("question", Text, nullable=False),
    Column("asked_by", Text, nullable=False),
    Column("answered_at", _Moment, nullable=False),
    Column("answer", _JSON, nullable=False),  # as the caller got it
    Column("display", _JSON, nullable=False),  # what a page needs besides, such as charts
)
