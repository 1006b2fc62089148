"""How many calls may run, what they may spend, and when a server should be left alone."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from math import inf

from tieout.llm.messages import CallError, Usage

_SHORTEST_REPLY = 256
_STRIKES = 3
_REST_SECONDS = 60


class BudgetError(CallError):
    """What is left of the budget would not pay for the call."""


class Gate:
    """Lets a call start when there is a free place, and when the budget would hold even its longest reply."""

    def __init__(self, places: int, budget: int | None) -> None:
        self.usage = Usage()
        self._places, self._budget = places, budget
        self._held: list[int] = []
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def place(self, prompt_tokens: int, reply_tokens: int) -> AsyncIterator[int]:
        """Gives the most tokens that the reply may take."""
        most = prompt_tokens + reply_tokens
        async with self._changed:
            await self._changed.wait_for(
                lambda: not self._held or (len(self._held) < self._places and self._affordable(most) == most)
            )
            held = self._affordable(most)
            if held - prompt_tokens < min(reply_tokens, _SHORTEST_REPLY):
                cause = f"was not asked, to keep within the budget of {self._budget:,} tokens"
                raise BudgetError(cause, "Raise --budget.")
            self._held.append(held)
        try:
            yield held - prompt_tokens
        finally:
            self._held.remove(held)
            async with self._changed:
                self._changed.notify_all()

    def _affordable(self, tokens: int) -> int:
        return tokens if self._budget is None else min(tokens, self._budget - self.usage.tokens - sum(self._held))


@dataclass(slots=True)
class Health:
    """What all calls to one model know of its server, so that a batch does not wait for it on every page."""

    failure: CallError = field(default_factory=lambda: CallError("failed"))  # the latest
    rejected: set[str] = field(default_factory=set)  # settings
    _quiet_until: float = 0.0
    _resting_until: float = 0.0
    _failures: int = 0
    _failed_at: float = -inf

    @property
    def wait(self) -> float:
        """Seconds left of the server's Retry-After."""
        return max(0.0, self._quiet_until - time.monotonic())

    @property
    def resting(self) -> bool:
        return time.monotonic() < self._resting_until

    def asked_to_wait(self, seconds: float) -> None:
        self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)

    def answered(self) -> None:
        self._failures = 0

    def failed(self, failure: CallError, began: float) -> CallError:
        """Leave a server alone for a while if it fails several calls in a row. Calls that overlap count as one."""
        self.failure = failure
        if began >= self._failed_at:
            self._failures, self._failed_at = self._failures + 1, time.monotonic()
        if self._failures >= _STRIKES:
            self._resting_until = time.monotonic() + _REST_SECONDS
        return failure
