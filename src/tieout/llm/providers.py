"""pydantic-ai's model for an endpoint. It takes seconds to import, so this module is imported late."""

import inspect
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from typing import Any

import httpx2
from pydantic_ai.models import Model, infer_model
from pydantic_ai.native_tools import WebSearchTool
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers import Provider, infer_provider, infer_provider_class

from tieout.core.errors import UsageError
from tieout.llm.endpoints import Endpoint

_NO_KEY = "none"  # given no key, a client would look for one of its own, which may be another provider's


def inferred(provider: str, name: str, url: str | None) -> Model:
    """Return the model that pydantic-ai knows by a name. Its provider reads its own variables."""

    def at_url(kind: str) -> Provider[Any]:
        built: Any = infer_provider_class(kind)
        if not (keys := inspect.signature(built).parameters.keys() & {"base_url", "azure_endpoint"}) or "/" in kind:
            raise UsageError("its provider takes no other server")
        found: Provider[Any] = built(**dict.fromkeys(keys, url))
        return found

    try:
        return infer_model(f"{provider}:{name}", at_url if url else infer_provider)
    except Exception as error:  # each client has errors of its own, and most say which key or package it lacks
        cause = " ".join(str(error).split()).rstrip(".")
        if cause.startswith(("Unknown model", "Unknown provider")):
            cause += "; write PROVIDER:NAME, with a provider of pydantic-ai's, such as google, bedrock or ollama"
        raise UsageError(f"{provider}:{name} cannot be used: {cause}") from None


def as_model(given: object) -> Model:
    if not isinstance(given, Model):
        raise UsageError(f"a model is PROVIDER:NAME or a pydantic-ai Model, not {type(given).__name__}")
    return given


def can_search(model: Model) -> bool:
    return WebSearchTool in model.profile.get("supported_native_tools", ())


def warm(endpoint: Endpoint) -> None:
    """Import the provider's client now, since that should not count against the time limit of a call."""
    if not endpoint.model:
        import_module(f"pydantic_ai.models.{'anthropic' if endpoint.wire == 'messages' else 'openai'}")
        _certificates()


@asynccontextmanager
async def connected(endpoint: Endpoint) -> AsyncIterator[Model]:
    """Give the endpoint's model, and close its connections afterwards."""
    if endpoint.model:
        async with endpoint.model:
            yield endpoint.model
    else:
        async with httpx2.AsyncClient(verify=_certificates(), timeout=None, auth=endpoint.login) as http:
            yield _listed(endpoint, http)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _listed(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    client: dict[str, Any] = {"base_url": endpoint.url, "api_key": endpoint.key or _NO_KEY, "http_client": http}

    def provider(_: str) -> Provider[Any]:
        if endpoint.provider not in ("xai", "llama.cpp"):
            built: Any = infer_provider_class(endpoint.provider)
            found: Provider[Any] = built(**client)
            return found
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        profile = OpenAIModelProfile(supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False)
        return OpenAICompatibleProvider(endpoint.provider, profile=profile, **client)

    kind = endpoint.provider if endpoint.provider in ("anthropic", "ollama") else f"openai-{endpoint.wire}"
    return infer_model(f"{kind}:{endpoint.name}", provider)
