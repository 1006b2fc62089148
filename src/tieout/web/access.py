"""Who may come in, by which names, and how much they may send."""

import hmac
import math
import re
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from ipaddress import IPv4Address, IPv6Address, ip_address
from threading import Lock

from tieout.core.errors import UsageError

COOKIE = "tieout"
_SHORTEST_SECRET, _MINUTE = 16, 60
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?")


def tokens_in(given: Iterable[str]) -> dict[str, str]:
    """The name for each secret. No message shows a secret, nor what may be one."""
    tokens: dict[str, str] = {}
    for name, _, secret in (token.partition("=") for token in given):
        if not name.strip() or not re.fullmatch(f"[!-~]{{{_SHORTEST_SECRET},}}", secret):
            raise UsageError(
                f"a token is NAME=SECRET, with a secret of {_SHORTEST_SECRET} or more ASCII characters and no spaces; "
                "make one with `openssl rand -hex 24`"
            )
        if tokens.setdefault(secret, name.strip()) != name.strip():
            raise UsageError("two names have the same token, so a review could not say who did it; give each its own")
    return tokens


class Access:
    """`owner` is who everybody is where there are no tokens. `max_upload` is in MB, and `rate_limit` for a minute."""

    def __init__(
        self, host: str, names: Iterable[str], tokens: Mapping[str, str], owner: str, max_upload: int, rate_limit: int
    ) -> None:
        self.host, self.max_upload, self.rate_limit, self._owner = host, max_upload, rate_limit, owner
        self._names = {name for given in (host, *names) if (name := _name_in(given) or given)}
        self.tokens = tokens
        self._is_local = _is_loopback(host)
        if not tokens and (others := sorted(name for name in (host, *self._names) if not _is_loopback(name))):
            raise UsageError(f"{others[0]!r} is open to other machines, so it needs tokens; add --token NAME=SECRET")
        self._sent, self._counting = defaultdict[str, deque[float]](deque), Lock()

    @property
    def has_tokens(self) -> bool:
        return bool(self.tokens)

    def is_ours(self, host_header: str) -> bool:
        """Another site can point its own name at this machine, but it cannot do that with a bare address."""
        name = _name_in(host_header)
        return name in self._names or _is_loopback(name) or (not self._is_local and bool(_address(name)))

    def user(self, authorization: str) -> str | None:
        """Return the name of the token in an Authorization header."""
        if not self.tokens:
            return self._owner
        scheme, _, secret = authorization.partition(" ")
        shown = secret.strip().encode(errors="replace") if scheme.lower() == "bearer" else b""
        return next((name for known, name in self.tokens.items() if hmac.compare_digest(known.encode(), shown)), None)

    def wait_for(self, user: str) -> int:
        """The seconds until they may send more. With none to wait, this request counts."""
        with self._counting:
            sent, now = self._sent[user], time.monotonic()
            while sent and sent[0] <= now - _MINUTE:
                sent.popleft()
            if len(sent) >= self.rate_limit:
                return math.ceil(sent[0] + _MINUTE - now)
            sent.append(now)
            return 0


def _name_in(host: str) -> str:
    found = _HOST.fullmatch(host.lower())
    return found[1] or found[2] if found else ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    return address.is_loopback if (address := _address(name)) else name.lower() == "localhost"
