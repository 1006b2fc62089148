"""One request to one server, through pydantic-ai. It takes seconds to import, so this module is imported late."""

import re
import ssl
import warnings
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any, cast

import httpx2
from pydantic_ai import exceptions, messages
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.native_tools import WebSearchTool
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.settings import ModelSettings

from tieout.llm.endpoints import SEARCH, Endpoint
from tieout.llm.messages import CallError, Completion, Link, Usage
from tieout.llm.prompts import Prompt

_MOST_SEARCHES, _MOST_PAUSES = 5, 2
_FOOTNOTE = re.compile(
    r"\[\[\d+\]\]\(https?://(?:[^\s()]|\([^\s()]*\))+\)"
)  # xAI puts these anywhere, even inside JSON
_NO_KEY = "none"  # given no key, a client would look for one of its own, which may be another provider's
_TAKES_TEMPERATURE = {"anthropic-version": "2023-06-01"}  # the later version rejects any

# Reasoning models take no temperature. pydantic-ai rightly leaves it out for them, and need not say so on each call.
warnings.filterwarnings("ignore", r"Sampling parameters \['temperature'\]", UserWarning)


async def complete(endpoint: Endpoint, prompt: Prompt) -> Completion:
    async with httpx2.AsyncClient(verify=_certificates(), timeout=None, auth=endpoint.login) as http:
        try:
            responses = await _responses(_model(endpoint, http), endpoint, prompt)
        except Exception as error:  # any server may send anything, and that costs only this call
            raise _explained(error, endpoint) from None
    parts = [part for response in responses for part in response.parts]
    text = _FOOTNOTE.sub("", "".join(part.content for part in parts if isinstance(part, messages.TextPart)))
    spent = (Usage(0, 0, response.usage.input_tokens, response.usage.output_tokens) for response in responses)
    links = {link.url: link for link in _links(parts) if link.url.startswith(("https://", "http://"))}
    return Completion(endpoint.redacted(text), sum(spent, Usage()), tuple(links.values()), _fault(responses[-1]))


async def _responses(model: Model, endpoint: Endpoint, prompt: Prompt) -> list[messages.ModelResponse]:
    """Anthropic pauses a long search, and goes on when it is sent what it has said so far."""
    request = messages.ModelRequest([messages.SystemPromptPart(prompt.system), messages.UserPromptPart(prompt.user)])
    settings, parameters = _options(model, endpoint, prompt)
    ask = partial(model_request, model, model_settings=settings, model_request_parameters=parameters, instrument=False)
    responses = [await ask([request])]
    while responses[-1].state == "suspended" and len(responses) <= _MOST_PAUSES:
        responses.append(await ask([request, *responses]))
    return responses


def _options(model: Model, endpoint: Endpoint, prompt: Prompt) -> tuple[ModelSettings, ModelRequestParameters]:
    settings: dict[str, Any] = {"max_tokens": prompt.reply_tokens}
    parameters = ModelRequestParameters()
    if prompt.temperature is not None:
        settings["temperature"] = prompt.temperature
        settings |= {"extra_headers": _TAKES_TEMPERATURE} if endpoint.wire == "messages" else {}
    if endpoint.wire == "responses":
        settings["openai_store"] = False
    if endpoint.role == SEARCH and endpoint.provider == "xai":
        settings["extra_body"] = {"tools": [{"type": "web_search"}]}  # it rejects OpenAI's options for the tool
    elif endpoint.role == SEARCH:
        parameters.native_tools = [WebSearchTool(max_uses=_MOST_SEARCHES if endpoint.wire == "messages" else None)]
        settings["openai_include_web_search_sources"] = True
    elif prompt.schema and model.profile.get("supports_json_schema_output"):
        parameters.output_mode = "native"
        parameters.output_object = OutputObjectDefinition(prompt.schema.model_json_schema(), prompt.schema.__name__)
    return cast(ModelSettings, settings), parameters


def _fault(response: messages.ModelResponse) -> CallError | None:
    if response.finish_reason == "length":
        return CallError("was cut off before the end of its reply", "Raise --model-context, or --budget.")
    return CallError("refused") if response.finish_reason == "content_filter" else None


def warm(endpoint: Endpoint) -> None:
    """Import the provider's client now, since that should not count against the time limit of a call."""
    import_module(f"pydantic_ai.models.{'anthropic' if endpoint.wire == 'messages' else 'openai'}")
    _certificates()


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _model(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    """The clients' own retries are off: they know nothing of the time limit, the budget or the other calls."""
    client: dict[str, Any] = {"base_url": endpoint.url, "api_key": endpoint.key or _NO_KEY, "max_retries": 0}
    if endpoint.wire == "messages":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AsyncAnthropic(**client, http_client=http)
        return AnthropicModel(endpoint.name, provider=AnthropicProvider(anthropic_client=anthropic))

    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    openai = AsyncOpenAI(**client, http_client=http)
    kind = OpenAIResponsesModel if endpoint.wire == "responses" else OpenAIChatModel
    if endpoint.provider == "openai":
        return kind(endpoint.name, provider=OpenAIProvider(openai_client=openai))
    if endpoint.provider == "ollama":
        return kind(endpoint.name, provider=OllamaProvider(openai_client=openai))
    profile = OpenAIModelProfile(supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False)
    return kind(
        endpoint.name, provider=OpenAICompatibleProvider(endpoint.provider, openai_client=openai, profile=profile)
    )


def _links(parts: Sequence[messages.ModelResponsePart]) -> Iterator[Link]:
    """What the search returned, and what the provider says that the reply cites. Never a URL that the model wrote."""
    for part in parts:
        if isinstance(part, messages.NativeToolReturnPart):
            found = part.content.get("sources") if isinstance(part.content, dict) else part.content
            pages = [page for page in found if isinstance(page, dict)] if isinstance(found, list) else []
            yield from (Link(str(page.get("url")), str(page.get("title") or "")) for page in pages)
        elif isinstance(part, messages.TextPart):
            sources = [source for citation in part.citations or () for source in citation.sources]
            yield from (Link(s.url, s.title or "") for s in sources if isinstance(s, messages.WebCitationSource))


def _explained(error: Exception, endpoint: Endpoint) -> CallError:
    if isinstance(error, exceptions.ModelConnectionError):
        return CallError("could not be reached", "Check that its server runs, and --model-url.", again=True)
    if not isinstance(error, exceptions.ModelHTTPError):
        return CallError(f"sent a reply that could not be read ({type(error).__name__})", "Check --model-url.")
    status = error.status_code
    if status in (401, 403):  # these replies quote a part of the key
        return CallError(f"did not accept the key (HTTP {status})", "Check the provider's API key variable.")
    said = error.body
    while isinstance(said, dict) and (inner := said.get("error") or said.get("message")):
        said = inner
    cause = f"answered HTTP {status}" + (f" ({' '.join(endpoint.redacted(str(said)).split()):.200})" if said else "")
    passing = status in (408, 409, 429) or status >= 500
    if passing and not isinstance(error, exceptions.ModelQuotaExceededError):
        return CallError(cause, again=True, wait=error.retry_after)
    return CallError(cause, "Check the model's name, and --model-url." if status == 404 else None)
