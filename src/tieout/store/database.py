"""Opening a store, and transactions that outlast a restart of its server."""

import json
import math
import re
import sqlite3
import stat
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, inspect, make_url, select, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from tieout.core.errors import TieoutError, UsageError
from tieout.store.logs import log
from tieout.store.migrations import VERSION_TABLE, upgrade
from tieout.store.tables import VERSION, metadata, settings

T = TypeVar("T")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ESCAPED_NUL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")
_LONGEST_PAUSE = 1.0  # seconds
# Asked of both ends. By default they take two hours to notice a dead machine, whose locks would stand that long.
_KEEPALIVES = {"keepalives_idle": "5", "keepalives_interval": "3", "keepalives_count": "3"}
_LOCK = text("SELECT pg_advisory_xact_lock(:key)")
# PostgreSQL's codes for a lost connection, a deadlock, a lack of room, a lock, a shutdown, and a server that has
# become a standby.
_READ_ONLY = "25006"
_PASSING = ("08", "40", "53", "55", "57", _READ_ONLY)
# A refused connection comes without a code, and in the server's language.
_REFUSED = re.compile(
    r"(?i)auth?enti|password|pg_hba|certificate|permission denied|not permitted"
    r"|not exist|existiert nicht|existerar inte"
)
_CREATING = Lock()  # closing a file drops the locks that SQLite holds on it in other threads


class StoreError(TieoutError):
    """The database could not be opened, read or written."""


class Database:
    """`patience` is for how many seconds a transaction is tried again while the database is away or busy."""

    def __init__(self, address: str, patience: float = 30) -> None:
        self.url, self.patience = url_of(address), patience
        self.file = file_of(self.url)
        self.name = address if self.file else self.url.set(drivername="postgresql", query={}).render_as_string()
        self.address = str(self.file or self.url.render_as_string(hide_password=False))  # for other processes
        self._engine, self._skew = _engine(self.url), timedelta()
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        if self.file:  # SQLite gives its journals the same permissions
            with _CREATING, suppress(OSError):  # it is there already, or SQLite will say what is wrong
                self.file.touch(0o600, exist_ok=False)
        try:
            self._engine.connect().close()
        except DBAPIError as error:  # a wrong address is not worth waiting for, but a worker's is known to be right
            if not ((self.file or self.patience == math.inf) and self._may_pass(error)):
                raise self._explained(error) from error
        if (version := self.read(self._version)) != VERSION:
            self.write(self._migrate)
            if self.file and version == "1":
                self._make_private()
        if not self.file:
            self._skew = self.read(lambda c: c.execute(select(func.clock_timestamp())).scalar_one() - self.now())

    def now(self) -> datetime:
        """By the database's clock, so that machines agree on when a lease ends."""
        return datetime.now(UTC) + self._skew

    def read(self, work: Callable[[Connection], T]) -> T:
        return self._transact(work, writes=False, patience=self.patience)

    def write(self, work: Callable[[Connection], T]) -> T:
        """Run `work` in one transaction. It may be run again, so it must change nothing but the database."""
        return self._transact(work, writes=True, patience=self.patience)

    def probe(self) -> None:
        """Raises at once if the store does not answer. A second try replaces a connection from before a restart."""
        self._transact(partial(setting, name="store"), writes=False, patience=_LONGEST_PAUSE / 4)

    def empty_journal(self) -> None:
        """Make SQLite overwrite now what has been deleted, which its journal would keep until it is next full."""
        deadline = time.monotonic() + min(self.patience, 30)
        while self.file:
            with self._engine.connect() as connection:
                if not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
                    return
            if time.monotonic() > deadline:
                raise StoreError(f"{self.name}: it is erased, but still in the journal; close what reads the store")
            time.sleep(_LONGEST_PAUSE / 16)

    @property
    def files(self) -> set[Path]:
        """A SQLite store's file and its journals."""
        return {Path(f"{self.file}{end}") for end in ("", "-wal", "-shm", "-journal") if self.file}

    def close(self) -> None:
        self._engine.dispose()

    def _make_private(self) -> None:
        """Close a file of format 1 to other users, and clear the deleted rows that its free space may have.

        A group that may write the file was meant to share it, and keeps its rights.
        """
        with suppress(DBAPIError), self._engine.connect() as connection:  # the disk may lack room for a copy
            connection.exec_driver_sql("VACUUM")
        for file in self.files:
            with suppress(OSError):  # there is no such journal, or the file is somebody else's
                mode = file.stat().st_mode
                file.chmod(mode & (0o770 if mode & stat.S_IWGRP else 0o700))

    def _transact(self, work: Callable[[Connection], T], writes: bool, patience: float) -> T:
        deadline, pause = time.monotonic() + patience, _LONGEST_PAUSE / 64
        while True:
            try:
                with self._engine.begin() as connection:
                    if self.file:  # one writer at a time, from its first read on: SQLite's FOR UPDATE
                        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
                    return work(connection)
            except DBAPIError as error:
                if not self._may_pass(error) or time.monotonic() > deadline:
                    raise self._explained(error) from error
                if getattr(error.orig, "sqlstate", None) == _READ_ONLY:  # the address may lead to the new primary
                    self._engine.dispose()
                if pause == _LONGEST_PAUSE / 2:
                    log.warning("waiting for the database", cause=type(error.orig).__name__)
            time.sleep(pause := min(_LONGEST_PAUSE, 2 * pause))

    def _may_pass(self, error: DBAPIError) -> bool:
        """Tell whether waiting may help, as with a lock or a lost connection, but not with a wrong password."""
        if self.file:
            return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
        if code := getattr(error.orig, "sqlstate", None):
            return error.connection_invalidated or code.startswith(_PASSING)
        cause = re.sub('".*?"', "", str(error.orig))  # less the names of the host, the user and the database
        return error.connection_invalidated or (isinstance(error, OperationalError) and not _REFUSED.search(cause))

    def _explained(self, error: DBAPIError) -> StoreError:
        cause = str(error.orig).partition("\n")[0]  # later lines may quote a row
        return StoreError(f"{self.name}: {cause}; check --db, and that the database can be reached and written")

    def _version(self, connection: Connection) -> str | None:
        if not inspect(connection).has_table(VERSION_TABLE):
            return None
        version: str = connection.execute(text(f"SELECT version_num FROM {VERSION_TABLE}")).scalar_one()
        if not version.isdigit() or int(version) > int(VERSION):
            raise StoreError(f"{self.name}: the store has format {version}, and this tieout only {VERSION}; upgrade it")
        return version

    def _migrate(self, connection: Connection) -> None:
        exclude(connection, "migration")  # workers may all start at once
        if not self._version(connection) and metadata.tables.keys() & set(inspect(connection).get_table_names()):
            raise StoreError(f"{self.name}: it holds another program's tables; give --db a database of its own")
        upgrade(connection)


def url_of(address: str) -> URL:
    """A file's path, sqlite:///PATH or postgresql://..."""
    wrong = UsageError("--db is not a store's address; give a file, sqlite:///FILE or postgresql://USER@HOST/NAME")
    try:
        url = make_url(address) if "://" in address else URL.create("sqlite", database=address)
    except (ArgumentError, ValueError):
        raise wrong from None  # its message would show the password
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise wrong
    return URL.create("sqlite", database=str(Path(url.database or "").expanduser().resolve()))


def file_of(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == "sqlite" else None


def exclude(connection: Connection, name: str) -> None:
    """Keep other writers that ask for this name waiting until the transaction ends. On SQLite all of them wait."""
    if connection.dialect.name == "postgresql":
        connection.execute(_LOCK, {"key": zlib.crc32(name.encode())})


def insert_new(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that passes over rows that are there already."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table).on_conflict_do_nothing()  # type: ignore[no-any-return]


def setting(connection: Connection, name: str) -> str:
    return str(connection.execute(select(settings.c.value).where(settings.c.name == name)).scalar_one())


def all_settings(connection: Connection) -> dict[str, str]:
    return {row.name: row.value for row in connection.execute(select(settings))}


def change_setting(connection: Connection, name: str, value: str) -> None:
    connection.execute(settings.update().where(settings.c.name == name).values(value=value))


def storable(words: str) -> str:
    """PostgreSQL refuses NUL, and no database takes half a surrogate pair, such as a file's name may have."""
    return _UNSTORABLE.sub("\ufffd", words)


def _as_json(value: Any) -> str:
    written = storable(json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")))
    return _ESCAPED_NUL.sub("\\1\ufffd", written) if "\\u0000" in written else written


def _engine(url: URL) -> Engine:
    shared: dict[str, Any] = {"json_serializer": _as_json, "hide_parameters": True, "max_overflow": -1}
    if not file_of(url):
        defaults = {"connect_timeout": "5", "client_encoding": "utf8", **_KEEPALIVES}
        engine = create_engine(url.set(query={**defaults, **url.query}), **shared)
    else:
        engine = create_engine(url, connect_args={"isolation_level": None}, **shared)
    event.listen(engine, "connect", _prepare)
    return engine


def _prepare(connection: Any, _: object) -> None:
    if isinstance(connection, sqlite3.Connection):
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
        )
    else:
        connection.execute("; ".join(f"SET tcp_{name} = {value}" for name, value in _KEEPALIVES.items()))
        connection.commit()
