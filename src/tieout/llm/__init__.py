"""The only code that talks to a model. Jobs send a `Request`, and get a `Reply` whatever happens."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from tieout.core import extras
from tieout.core.errors import UsageError
from tieout.llm.endpoints import SEARCH, Endpoint, endpoints
from tieout.llm.messages import Output, Reply, Request, Usage

if TYPE_CHECKING:
    from pydantic_ai.models import Model


class Models:
    """The models that jobs may ask, each as `provider:name`, or as `role=provider:name` for one role only.

    A pydantic-ai model object may stand for a name, and the pair `(role, model)` gives it a role.
    Later ones are backups. Jobs and threads that share one `Models` share its `budget` of tokens and its `concurrency`.
    `url` is one server, or a server for each provider or model. `temperature` is one value, or a value for each role,
    where "*" stands for the rest. `timeout` is in seconds for each model, and `context` in tokens for each call.
    """

    def __init__(
        self,
        *models: "str | Model | tuple[str, str | Model]",
        url: str | Mapping[str, str] | None = None,
        temperature: float | Mapping[str, float] | None = None,
        budget: int | None = None,
        timeout: float = 120,
        concurrency: int = 6,
        context: int | None = None,
        cache: bool = True,
    ) -> None:
        if not models:
            raise UsageError("there is no default model, since names get retired; name one as PROVIDER:NAME")
        extras.require("models", "a model")
        given = temperature if isinstance(temperature, Mapping) else {"*": temperature}
        self._temperatures = {role: value for role, value in given.items() if value is not None}
        for value in self._temperatures.values():
            _verify("temperature", value, 0, 2)
        _verify("budget", budget or 0, 0)
        _verify("timeout", timeout, 0.01)
        _verify("concurrency", concurrency, 1)
        _verify("context", 512 if context is None else context, 512)
        from tieout.llm.calls import Shared  # late, since asyncio is slow to import and most jobs have no model
        from tieout.llm.limits import Gate

        self._endpoints = endpoints(models, url, context)
        self._shared = Shared(Gate(concurrency, budget), timeout, cache)
        limits = {"budget": budget, "timeout": timeout, "concurrency": concurrency, "context": context}
        self._again = partial(Models, *models, url=url, temperature=temperature, cache=cache, **limits)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        return f"<Models {[f'{one.role}={one}' if one.role else str(one) for one in self._endpoints]}>"

    def __reduce__(self) -> tuple["partial[Models]", tuple[()]]:
        """Another process gets the settings, reads the keys itself, and counts its own budget."""
        if not all(isinstance(one[1] if isinstance(one, tuple) else one, str) for one in self._again.args):
            raise UsageError("a model object cannot go to a worker process; name the model as PROVIDER:NAME")
        return self._again, ()

    @property
    def usage(self) -> Usage:
        """What all jobs have spent so far."""
        return self._shared.gate.usage

    def _serves(self, role: str) -> bool:
        return bool(self._chain(role))

    def _ask(self, request: Request[Output]) -> Reply[Output]:
        return self._start(request).result()

    def _start(self, request: Request[Output]) -> Future[Reply[Output]]:
        from tieout.llm.calls import Call, started

        temperature = self._temperatures.get(request.role, self._temperatures.get("*", request.temperature))
        return started(Call(replace(request, temperature=temperature), self._shared), self._chain(request.role))

    def _chain(self, role: str) -> list[Endpoint]:
        own = [endpoint for endpoint in self._endpoints if endpoint.role == role]
        return own + [endpoint for endpoint in self._endpoints if endpoint.role is None and role != SEARCH]


def as_models(model: "Models | Model | str | None") -> Models | None:
    """What the `model` argument of a job may be."""
    return model if model is None or isinstance(model, Models) else Models(model)


def _verify(name: str, value: object, least: float, most: float = inf) -> None:
    if not isinstance(value, int | float) or not least <= value <= most:
        allowed = f"at least {least}" if most == inf else f"from {least} to {most}"
        raise UsageError(f"the models' {name} is {value!r:.40}; give a number {allowed}")
