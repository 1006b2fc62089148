"""Taking mail from an IMAP folder. The folder is only read, and the store remembers how far."""

import os
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError
from sqlalchemy import Connection, select

from tieout.core.errors import UnreadableError, UsageError
from tieout.intake.admission import Receipt
from tieout.intake.inbox import Arrival, too_large
from tieout.store.database import Database, exclude
from tieout.store.logs import fault, log
from tieout.store.tables import mailboxes

Admit = Callable[[Iterable[Arrival]], Iterable[Receipt]]
_PASSWORD, _TOKEN = "TIEOUT_IMAP_PASSWORD", "TIEOUT_IMAP_TOKEN"
_TIMEOUT, _LOOK_EVERY, _LONGEST_PAUSE = 30, 2, 60  # seconds
_BATCH, _BATCH_BYTES, _WINDOW = 100, 16_000_000, 50_000  # a longer list of UIDs would pass imaplib's limit for a line
_BUSY = ("[UNAVAILABLE]", "[INUSE]", "[LIMIT]", "[SERVERBUG]", "socket error")  # RFC 5530's codes, and imaplib's words


class AwayError(UnreadableError):
    """The mail server does not answer now, but may later."""


class Mailbox(ExitStack):
    """The folder at imaps://USER@HOST[:PORT][/FOLDER]. Its connection stays open between looks."""

    def __init__(self, address: str, db: Database) -> None:
        super().__init__()
        wrong = UsageError("a mailbox is imaps://USER@HOST/FOLDER, with TLS from the start; write its address so")
        try:
            parts = urlsplit(address)
            self._host, self._port, self._user = parts.hostname, parts.port or 993, unquote(parts.username or "")
        except ValueError:
            raise wrong from None  # its message might show a password
        if parts.password is not None:
            raise UsageError(f"other users can see a password in an address; put it in {_PASSWORD}")
        if parts.scheme != "imaps" or not self._host or not self._user or parts.query or parts.fragment:
            raise wrong
        self._folder, self._db = unquote(parts.path.strip("/")) or "INBOX", db
        self.name = f"imaps://{quote(self._user, safe='')}@{parts.netloc.rpartition('@')[2].lower()}/{self._folder}"
        if not (os.environ.get(_PASSWORD) or os.environ.get(_TOKEN)):
            raise UsageError(f"{self.name}: set {_PASSWORD}, or {_TOKEN} to an OAuth access token")
        self._client: Any = None
        self._next_look, self._pause = 0.0, _LOOK_EVERY

    def receipts(self, admit: Admit) -> Iterator[Receipt]:
        """Store the mail that has come since the last time. The place is saved only after that mail's commit."""
        try:
            folder = self._connected().select_folder(self._folder, readonly=True)
            validity = folder[b"UIDVALIDITY"]
            known = self._db.read(
                lambda c: c.execute(select(mailboxes).where(mailboxes.c.address == self.name)).first()
            )
            # Renumbered mail is fetched again, and the store knows it by its content.
            done = known.uid if known and known.validity == validity else 0
            for batch in self._batches(done) if folder[b"EXISTS"] else ():
                yield from admit(list(self._fetched(batch)))
                self._db.write(partial(self._remember, validity, max(batch)))
        except (OSError, IMAPClientError) as error:
            self.close()
            self._client = None
            raise self._explained(error) from error

    def look(self, admit: Admit) -> Iterator[Receipt]:
        """Like `receipts`, but only when a look is due, and with longer pauses while the server is away."""
        if time.monotonic() < self._next_look:
            return
        try:
            yield from self.receipts(admit)
            self._pause = _LOOK_EVERY
        except AwayError as error:
            if self._pause == _LOOK_EVERY:
                log.warning("waiting for the mail server", cause=fault(error.__cause__ or error))
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        self._next_look = time.monotonic() + self._pause

    def _connected(self) -> Any:
        if not self._client:
            client = IMAPClient(self._host, self._port, ssl_context=ssl.create_default_context(), timeout=_TIMEOUT)
            self._client = self.enter_context(client)
            if token := os.environ.get(_TOKEN):
                client.oauth2_login(self._user, token)
            elif (self._user + (password := os.environ[_PASSWORD])).isascii():
                client.login(self._user, password)
            else:  # LOGIN takes only ASCII
                client.plain_login(self._user, password)
        return self._client

    def _batches(self, done: int) -> Iterator[dict[int, int]]:
        """Yield the sizes of the mails after UID `done`, by UID and a few at a time."""
        last = max(self._client.search(["UID", "*"]), default=0)
        for first in range(done + 1, last + 1, _WINDOW):
            uids = sorted(self._client.search(["UID", f"{first}:{min(last, first + _WINDOW - 1)}"]))
            for at in range(0, len(uids), _BATCH):
                batch: dict[int, int] = {}
                for uid, told in self._client.fetch(uids[at : at + _BATCH], ["RFC822.SIZE"]).items():
                    if batch and sum(batch.values()) + told[b"RFC822.SIZE"] > _BATCH_BYTES:
                        yield batch
                        batch = {}
                    batch[uid] = told[b"RFC822.SIZE"]
                if batch:
                    yield batch

    def _fetched(self, sizes: dict[int, int]) -> Iterator[Arrival]:
        """A mail that was deleted meanwhile is left out."""
        errors = {uid: error for uid, size in sizes.items() if (error := too_large(f"{self.name}#{uid}", size))}
        mails = self._client.fetch([uid for uid in sizes if uid not in errors], ["BODY.PEEK[]"])
        for uid in sizes:
            if (data := mails.get(uid, {}).get(b"BODY[]")) or uid in errors:
                yield Arrival(f"{self.name}#{uid}", data or b"", errors.get(uid))

    def _remember(self, validity: int, uid: int, connection: Connection) -> None:
        exclude(connection, "mailboxes")
        connection.execute(mailboxes.delete().where(mailboxes.c.address == self.name))
        connection.execute(mailboxes.insert(), {"address": self.name, "validity": validity, "uid": uid})

    def _explained(self, error: Exception) -> UnreadableError:
        if isinstance(error, ssl.SSLCertVerificationError):
            remedy = "if its authority is your own, name that certificate in SSL_CERT_FILE"
            return UnreadableError(f"{self.name}: the server is not trusted ({error.verify_message}); {remedy}")
        if isinstance(error, OSError | IMAPClientAbortError) or any(sign in str(error) for sign in _BUSY):
            cause = getattr(error, "strerror", None) or error
            return AwayError(f"{self.name}: the server does not answer ({cause}); check the address, or try later")
        if isinstance(error, LoginError):
            variable = _TOKEN if os.environ.get(_TOKEN) else _PASSWORD
            return UnreadableError(f"{self.name}: the server refused the login; check the user and {variable}")
        return UnreadableError(f"{self.name}: {error!s:.200}; check the folder's name")
