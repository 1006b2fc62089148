"""The options that give a command its models."""

import inspect
import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tieout.core.errors import UsageError

if TYPE_CHECKING:
    from tieout.llm import Models

_REST = "*"


def _option(variable: str, metavar: str | None, text: str, *flags: str) -> Any:
    return typer.Option(*flags, envvar=f"TIEOUT_{variable}", metavar=metavar, help=text, rich_help_panel="Models")


def models_of(
    model: Annotated[
        list[str] | None,
        _option(
            "MODEL",
            "[ROLE=]PROVIDER:NAME",
            "A model of anthropic, openai, google, bedrock, ollama or another provider. Repeat for backups.",
        ),
    ] = None,
    model_url: Annotated[
        list[str] | None, _option("MODEL_URL", "[PROVIDER=]URL", "Its server. Use openai:NAME for any compatible one.")
    ] = None,
    temperature: Annotated[
        list[str] | None, _option("TEMPERATURE", "[ROLE=]T", "From 0 to 2. May be repeated.")
    ] = None,
    budget: Annotated[int | None, _option("BUDGET", "TOKENS", "The most that this run may spend.")] = None,
    model_timeout: Annotated[float, _option("MODEL_TIMEOUT", "SECONDS", "For each call, with its retries.")] = 120,
    model_concurrency: Annotated[int, _option("MODEL_CONCURRENCY", "N", "Calls at a time.")] = 6,
    model_context: Annotated[int | None, _option("MODEL_CONTEXT", "TOKENS", "The most in one call.")] = None,
    no_model_cache: Annotated[
        bool, _option("NO_MODEL_CACHE", None, "Neither reuse nor keep replies.", "--no-model-cache")
    ] = False,
) -> "Models | None":
    if not model:
        if model_url:
            raise UsageError("--model-url names a server but no model; add --model openai:NAME")
        return None
    from tieout.llm import Models

    urls = _by_name(model_url or [])
    if _REST in urls and len(urls) > 1:
        raise UsageError("one of several --model-url does not say whose it is; write each as PROVIDER=URL")
    try:
        temperatures = {role: float(value) for role, value in _by_name(temperature or []).items()}
    except ValueError as error:
        raise UsageError(f"--temperature: {error}; write it like 0.2 or critic=0.7") from error
    return Models(
        *model,
        url=urls.get(_REST, urls),
        temperature=temperatures,
        budget=budget,
        timeout=model_timeout,
        concurrency=model_concurrency,
        context=model_context,
        cache=not no_model_cache,
    )


def with_models(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the model options, in place of its parameter `models`, and report its usage at the end."""
    options = inspect.signature(models_of).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        models = models_of(**{name: arguments.pop(name) for name in options})
        try:
            command(**arguments, models=models)
        finally:
            if models and (models.usage.calls or models.usage.cached):
                typer.echo(f"{models.usage}.", err=True)

    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "models"]
    parameters = [*own, *options.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _by_name(values: Sequence[str]) -> dict[str, str]:
    """`NAME=VALUE`, or a bare value for the rest. A URL's own = comes after its ://."""
    pairs = (re.match(r"(?:((?:(?!://)[^=])+)=)?(.*)", value, re.DOTALL) for value in values)
    return {(pair[1] or _REST).strip(): pair[2] for pair in pairs if pair}
