"""One request from start to end: the cache, each model in turn, retries and the time limit."""

import asyncio
import logging
import os
import re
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

_BACKOFF = (0.25, 1.0)  # seconds before the second and the third try
_NO_SCHEMAS = re.compile(r"HTTP 4(?:00|22).*(?:response_format|schema|output_config|grammar)", re.IGNORECASE)
_NO_TEMPERATURE = re.compile(r"HTTP 4(?:00|22).*(?:temperature|anthropic-version)", re.IGNORECASE)
_STARTING = Lock()
_log = logging.getLogger("tieout.llm")


@dataclass(slots=True)
class Shared:
    """What the calls of one `Models` have in common. Only the event loop's thread changes it."""

    gate: Gate
    timeout: float
    cache: bool
    trimmed: bool = False
    health: defaultdict[tuple[str, str], Health] = field(default_factory=lambda: defaultdict(Health))


class Call(Generic[Output]):
    def __init__(self, request: Request[Output], shared: Shared) -> None:
        self._request, self._shared, self._usage = request, shared, Usage()

    async def reply(self, chain: Sequence[Endpoint]) -> Reply[Output]:
        failures: list[tuple[Endpoint, CallError]] = []
        for endpoint in chain:
            try:
                prompt = fitted(self._request, endpoint)
                output, links = await self._from(endpoint, prompt)
                return Reply(output, str(endpoint), self._usage, _findings(failures, endpoint), links, prompt.cut)
            except CallError as error:
                _log.info("%s, as %s, %s", endpoint, self._request.role, error)
                failures.append((endpoint, error))
        return Reply(None, None, self._usage, _findings(failures, None))

    async def _from(self, endpoint: Endpoint, prompt: Prompt) -> tuple[Output, tuple[Link, ...]]:
        request, shared = self._request, self._shared
        asked = repr((prompt.system, prompt.user, prompt.temperature)).encode()
        kept = Cache("replies", str, asked, f"{endpoint} {endpoint.url}", request.secret)
        keep = shared.cache and endpoint.role != SEARCH  # the web changes
        if keep and (text := kept.get("")):
            self._spend(Usage(cached=1))
            return parsed(text, request.output), ()
        async with shared.gate.place(prompt.tokens, prompt.reply_tokens) as reply_tokens:
            completion = await self._in_time(endpoint, replace(prompt, reply_tokens=reply_tokens))
            # A server that counts nothing must not make the budget endless.
            self._spend(completion.usage if completion.usage.tokens else prompt.estimate(completion.text))
        if completion.fault:
            raise completion.fault
        output = parsed(completion.text, request.output)
        if keep:
            kept.put("", completion.text)
            if not shared.trimmed:
                shared.trimmed = True
                kept.trim()
        return output, completion.links

    async def _in_time(self, endpoint: Endpoint, prompt: Prompt) -> Completion:
        """Up to three tries, all within the time limit."""
        from tieout.llm.wire import complete, warm

        health, timeout = self._shared.health[str(endpoint), endpoint.url], self._shared.timeout
        late = CallError(f"did not answer within {timeout:g} seconds", "Raise --model-timeout.")
        warm(endpoint)
        loop, pauses = asyncio.get_running_loop(), list(_BACKOFF)
        deadline = loop.time() + timeout
        while not health.resting:
            while wait := health.wait:
                if loop.time() + wait >= deadline:
                    raise CallError("asked for a longer wait than the time limit allows", late.remedy)
                await asyncio.sleep(wait)
            self._spend(Usage(calls=1))
            try:
                async with asyncio.timeout_at(deadline):
                    completion = await complete(endpoint, prompt)
                health.answered()
                return completion
            except TimeoutError:
                raise health.failed(late) from None
            except CallError as error:
                health.asked_to_wait(error.wait or 0)
                if prompt.schema and _NO_SCHEMAS.search(str(error)):
                    prompt = replace(prompt, schema=None)  # the prompt shows it too
                elif prompt.temperature is not None and _NO_TEMPERATURE.search(str(error)):
                    prompt = replace(prompt, temperature=None)
                elif error.again and pauses and loop.time() + pauses[0] < deadline:
                    await asyncio.sleep(pauses.pop(0))
                else:
                    raise health.failed(error) if error.again else error from None
        raise CallError(str(health.failure), health.failure.remedy)

    def _spend(self, usage: Usage) -> None:
        self._usage += usage
        self._shared.gate.usage += usage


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
