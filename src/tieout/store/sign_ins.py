"""Who is signed in to the workbench. The store keeps only digests, so a copy of it lets nobody in."""

import hashlib
from collections.abc import Iterable
from datetime import datetime, timedelta
from secrets import token_urlsafe

from sqlalchemy import Connection, select

from tieout.store.tables import sign_ins

_LASTS = timedelta(days=30)


def start(connection: Connection, secret: str, now: datetime) -> str:
    """Record a sign-in with a token's secret, and return its cookie."""
    connection.execute(sign_ins.delete().where(sign_ins.c.started_at < now - _LASTS))
    connection.execute(sign_ins.insert(), {"digest": _digest(cookie := token_urlsafe(32), secret), "started_at": now})
    return cookie


def secret_of(connection: Connection, cookie: str, secrets: Iterable[str], now: datetime) -> str | None:
    """Return the secret with which a cookie was got, if that sign-in still lasts."""
    known = {_digest(cookie, secret): secret for secret in secrets}
    lasting = select(sign_ins.c.digest).where(sign_ins.c.digest.in_(known), sign_ins.c.started_at >= now - _LASTS)
    return known.get(connection.scalar(lasting) or "")


def end(connection: Connection, cookie: str, secrets: Iterable[str]) -> None:
    connection.execute(sign_ins.delete().where(sign_ins.c.digest.in_([_digest(cookie, one) for one in secrets])))


def _digest(cookie: str, secret: str) -> str:
    """The secret is part of it, so that withdrawing a token ends its sign-ins."""
    return hashlib.sha256(f"{cookie} {secret}".encode(errors="replace")).hexdigest()
