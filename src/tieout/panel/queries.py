"""Named SQL queries from a TOML file, read like a workbook with a sheet for each. They may only read."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import quote

from pydantic import AfterValidator, Field, model_validator
from sqlalchemy import URL, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError
from sqlalchemy.pool import NullPool

from tieout.core.errors import UsageError
from tieout.core.findings import Finding
from tieout.panel.files import Table, read_table
from tieout.read.document import Document
from tieout.read.options import Options
from tieout.read.sheets import Sheet, document_of_sheets
from tieout.read.sheets.figures import Figure

_MOST_ROWS = 100_000
_INERT = re.compile(r"'[^']*'|\"[^\"]*\"|--[^\n]*|/\*(?!!).*?\*/", re.DOTALL)  # texts, names and comments
_WRITES = re.compile(r"\b(?:insert|update|delete|merge|into|drop|alter|create|grant|exec|execute)\b", re.IGNORECASE)
_READ_ONLY = {  # SQLite's file is opened read-only instead
    "postgresql": ("SET TRANSACTION READ ONLY", "SET LOCAL statement_timeout = '60s'"),
    "mysql": ("START TRANSACTION READ ONLY",),
    "mariadb": ("START TRANSACTION READ ONLY",),
    "oracle": ("SET TRANSACTION READ ONLY",),
}


def _only_reads(sql: str) -> str:
    """Return a query if it only reads. A semicolon is refused even in quotes, where databases parse differently."""
    sql = sql.strip().rstrip(";")
    bare = _INERT.sub(" ", sql)
    if ";" in sql or _WRITES.search(bare) or not re.match(r"[\s(]*(?:select|with)\b", bare, re.IGNORECASE):
        raise ValueError("a query may only read; give one SELECT, with no semicolon inside it")
    return sql


class _Query(Table):
    name: Annotated[str, Field(min_length=1)]
    sql: Annotated[str, AfterValidator(_only_reads)]
    indicator: str = ""
    unit: str = ""
    source: str = ""
    as_of: date = Field(default_factory=date.today)

    @property
    def notes(self) -> dict[str, str]:
        """What is added to each row, under the headers that downloads of statistics have."""
        notes = {"indicator": self.indicator, "unit": self.unit, "source": self.source, "series code": self.name}
        return {header: note for header, note in notes.items() if note} | {"as of": str(self.as_of)}


class _File(Table):
    url: str = Field("", repr=False)
    url_variable: str = ""
    queries: Annotated[tuple[_Query, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if bool(self.url) == bool(self.url_variable):
            raise ValueError("give either url or url_variable")
        if len({query.name for query in self.queries}) < len(self.queries):
            raise ValueError("two queries have the same name")
        return self


def read_queries(path: str | os.PathLike[str], options: Options) -> Document:
    """Run a file's queries and return their results as a document. One that fails becomes a finding."""
    file, name = read_table(_File, path), os.fspath(path)
    url, sheets, failed = _url_of(file, name), [], []
    try:
        engine = create_engine(url, poolclass=NullPool)
    except (ImportError, ArgumentError) as error:
        raise UsageError(f"{name}: there is no driver for {url.drivername} ({error}); install one") from None
    for query in file.queries:
        try:
            with engine.connect().execution_options(no_parameters=True) as connection:  # never committed
                for statement in _READ_ONLY.get(engine.dialect.name, ()):
                    connection.exec_driver_sql(statement)
                result = connection.exec_driver_sql(query.sql)
                headers, rows = list(result.keys()), result.fetchmany(_MOST_ROWS + 1)
        except SQLAlchemyError as error:
            cause = str(error.orig if isinstance(error, DBAPIError) else error).strip().partition("\n")[0]
            failed.append(_failure(query, cause.replace(url.password, "***") if url.password else cause))
            continue
        if len(rows) > _MOST_ROWS:
            failed.append(_failure(query, f"it gives more than {_MOST_ROWS:,} rows"))
        elif rows:
            sheets.append(_sheet(query, headers, rows))
    document = document_of_sheets(sheets, name, options)
    return replace(document, unread=(*document.unread, *failed))


def _url_of(file: _File, name: str) -> URL:
    if not (address := file.url or os.environ.get(file.url_variable)):
        raise UsageError(f"{name}: the variable {file.url_variable} is not set; set it to the database's URL")
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):  # its message would show the password
        raise UsageError(f"{name}: not a database's URL; write it like postgresql://USER@HOST/NAME") from None
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg", query={"connect_timeout": "5", **url.query})
    if url.get_backend_name() == "sqlite" and url.database and "uri" not in url.query:
        place = (Path(name).parent / Path(url.database).expanduser()).resolve()
        return url.set(database=f"file:{quote(place.as_posix())}", query={"mode": "ro", "uri": "true"})
    return url


def _failure(query: _Query, cause: str) -> Finding:
    message = f"The query “{query.name}” was not read: {cause.rstrip('.')}."
    return Finding("query_failed", "high", message, suggestion="Mend the query or the URL.")


def _sheet(query: _Query, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Sheet:
    headers = [column.replace("_", " ") for column in columns]
    notes = {header: note for header, note in query.notes.items() if header not in map(str.lower, headers)}
    grid = [[*headers, *notes], *([*row, *notes.values()] for row in rows)]
    cells = (((row, at), value) for row, values in enumerate(grid) for at, value in enumerate(values))
    return Sheet(query.name, {place: _cell(value) for place, value in cells if value not in (None, "")})


def _cell(value: object) -> str | Figure:
    if isinstance(value, Decimal):
        return Figure(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Figure.of(value)
    return str(value.date() if isinstance(value, datetime) else value)
