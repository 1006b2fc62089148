"""One request from start to end: the cache, each model in turn, retries and the time limit."""

import asyncio
import logging
import os
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cache
from threading import Lock, Thread
from typing import Generic

from tieout.core.cache import Cache
from tieout.core.findings import Finding
from tieout.llm.endpoints import SEARCH, Endpoint
from tieout.llm.limits import BudgetError, Gate, Health
from tieout.llm.messages import CallError, Completion, Link, Output, Reply, Request, Usage
from tieout.llm.prompts import Prompt, fitted, parsed

_PAUSES = (0.25, 1, 2, 4)  # seconds before each further try
_QUICK_TRIES = 2
# What a server may not take, and the words by which it says so. The prompt shows the schema too.
_SETTINGS = {
    "schema": "response_format|schema|output_config|grammar",
    "temperature": "temperature|anthropic-version",
    "max_completion_tokens": "^(?!.*(?:too large|at most|exceed)).*max_completion_tokens",
    "images": "image|vision|multimodal",
    "reasoning_effort": "reasoning|think",
}
_ORDERS = Finding(
    "model_instructed",
    "low",
    "A source has words that give orders to a model, so the model's word alone settles nothing.",
)
_STARTING = Lock()
_log = logging.getLogger("tieout.llm")


@dataclass(slots=True)
class Shared:
    """What the calls of one `Models` have in common. Only the event loop's thread changes it."""

    gate: Gate
    timeout: float
    cache: bool
    trimmed: bool = False
    health: defaultdict[str, Health] = field(default_factory=lambda: defaultdict(Health))


class Call(Generic[Output]):
    def __init__(self, request: Request[Output], shared: Shared) -> None:
        self._request, self._shared, self._usage = request, shared, Usage()

    async def reply(self, chain: Sequence[Endpoint]) -> Reply[Output]:
        failures: list[tuple[Endpoint, CallError]] = []
        for endpoint in chain:
            try:
                prompt = fitted(self._request, endpoint)
                output, links = await self._from(endpoint, prompt, endpoint is chain[-1])
                findings = (*_findings(failures, endpoint), *[_ORDERS] * prompt.has_orders)
                return Reply(output, str(endpoint), self._usage, findings, links, prompt.cut, prompt.has_orders)
            except CallError as error:
                _log.info("%s, as %s, %s", endpoint, self._request.role, error)
                failures.append((endpoint, error))
        return Reply(None, None, self._usage, _findings(failures, None))

    async def _from(self, endpoint: Endpoint, prompt: Prompt, is_last: bool) -> tuple[Output, tuple[Link, ...]]:
        request, shared = self._request, self._shared
        asked = repr((prompt.system, prompt.user, prompt.temperature)).encode() + b"".join(prompt.images)
        kept = Cache("replies", str, asked, endpoint.identity, request.secret)
        keep = shared.cache and endpoint.url and endpoint.role != SEARCH  # the web changes, and so may a function
        if keep and (text := kept.get("")):
            self._spend(Usage(cached=1))
            return parsed(text, request.output), ()
        completion = await self._paid_for(endpoint, prompt, is_last)
        output = parsed(completion.text, request.output)
        if keep:
            kept.put("", completion.text)
            if not shared.trimmed:
                shared.trimmed = True
                kept.trim()
        return output, completion.links

    async def _paid_for(self, endpoint: Endpoint, prompt: Prompt, is_last: bool) -> Completion:
        """Return a whole reply. An empty one costs tokens too, so the next try needs room in the budget again."""
        for pause in (0, *_PAUSES[:_QUICK_TRIES]):
            await asyncio.sleep(pause)
            async with self._shared.gate.place(prompt.tokens, prompt.reply_tokens) as reply_tokens:
                completion = await self._in_time(endpoint, replace(prompt, reply_tokens=reply_tokens), is_last)
                # A server that counts nothing must not make the budget endless.
                self._spend(completion.usage if completion.usage.tokens else prompt.estimate(completion.text))
            if not completion.fault or not completion.fault.again:
                break
        if completion.fault:
            raise completion.fault
        return completion

    async def _in_time(self, endpoint: Endpoint, prompt: Prompt, is_last: bool) -> Completion:
        """Try until the time limit. An overload is waited out only by the last model, since a backup is quicker."""
        from tieout.llm.providers import warm
        from tieout.llm.wire import complete

        health, timeout = self._shared.health[endpoint.identity], self._shared.timeout
        late = CallError(f"did not answer within {timeout:g} seconds", "Raise --model-timeout.")
        warm(endpoint)
        began, tries = time.monotonic(), 0
        while not health.resting:
            while wait := health.wait:
                if time.monotonic() + wait >= began + timeout:
                    raise CallError("asked for a longer wait than the time limit allows", late.remedy)
                await asyncio.sleep(wait)
            prompt = replace(prompt, rejected=frozenset(health.rejected))
            self._spend(Usage(calls=1))
            try:
                async with asyncio.timeout(began + timeout - time.monotonic()):
                    completion = await complete(endpoint, prompt)
                health.answered()
                return completion
            except TimeoutError:
                raise health.failed(late, began) from None
            except CallError as error:
                health.asked_to_wait(error.wait or 0)
                pauses = _PAUSES if error.again == "later" and is_last else _PAUSES[:_QUICK_TRIES]
                if rejected := _rejected_by(error) - prompt.rejected:
                    health.rejected |= rejected
                elif error.again and pauses[tries:] and time.monotonic() + pauses[tries] < began + timeout:
                    await asyncio.sleep(pauses[tries])
                    tries += 1
                else:
                    raise health.failed(error, began) if error.again else error from None
        raise CallError(str(health.failure), health.failure.remedy)

    def _spend(self, usage: Usage) -> None:
        self._usage += usage
        self._shared.gate.usage += usage


def _rejected_by(error: CallError) -> set[str]:
    """Return the settings that a server names in turning a request down."""
    # Some servers turn a picture down with 404 or 500.
    is_refusal = re.match(r"answered HTTP (?:400|422|(?:404|500).*\bimage)", str(error))
    return {name for name, said in _SETTINGS.items() if is_refusal and re.search(said, str(error), re.IGNORECASE)}


def _findings(failures: Sequence[tuple[Endpoint, CallError]], answered: Endpoint | None) -> tuple[Finding, ...]:
    outcome = f"{answered} answered instead" if answered else "tieout went on without a model"
    return tuple(
        Finding(
            "model_budget" if isinstance(error, BudgetError) else "model_failed",
            "low" if answered else "medium",
            f"{endpoint} {error}; {outcome}.",
            suggestion=error.remedy,
        )
        for endpoint, error in failures
    )


def started(call: Call[Output], chain: Sequence[Endpoint]) -> Future[Reply[Output]]:
    with _STARTING:  # or two threads' first calls could each start a loop
        return asyncio.run_coroutine_threadsafe(call.reply(chain), _loop(os.getpid()))


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """Calls run in a thread of their own, so that jobs stay plain functions and also work inside a running loop."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name=f"tieout-models-{process}", daemon=True).start()
    return loop
