"""One request to one server, through pydantic-ai. It takes seconds to import, so this module is imported late."""

import re
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, cast

from pydantic_ai import exceptions, messages
from pydantic_ai.capabilities import TRANSIENT_MODEL_ERRORS
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.native_tools import WebSearchTool
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings

from tieout.llm.endpoints import SEARCH, Endpoint
from tieout.llm.messages import CallError, Completion, Link, Usage
from tieout.llm.prompts import Prompt
from tieout.llm.providers import connected

_MOST_SEARCHES, _MOST_PAUSES = 5, 2
_FOOTNOTE = re.compile(
    r"\[\[\d+\]\]\(https?://(?:[^\s()]|\([^\s()]*\))+\)"
)  # xAI puts these anywhere, even inside JSON
_EMPTY = "sent an empty reply"
_SAID = ("error", "message", "Error", "Message")  # where servers put the cause
_TAKES_TEMPERATURE = {"anthropic-version": "2023-06-01"}  # the later version rejects any

# Reasoning models take no temperature. pydantic-ai rightly leaves it out for them, and need not say so on each call.
warnings.filterwarnings("ignore", r"Sampling parameters \['temperature'\]", UserWarning)


async def complete(endpoint: Endpoint, prompt: Prompt) -> Completion:
    try:
        async with connected(endpoint) as model:
            responses = await _responses(model, endpoint, prompt)
    except Exception as error:  # any server may send anything, and that costs only this call
        raise _explained(error, endpoint) from None
    parts = [part for response in responses for part in response.parts]
    text = _FOOTNOTE.sub("", "".join(part.content for part in parts if isinstance(part, messages.TextPart)))
    spent = (Usage(0, 0, one.usage.input_tokens, one.usage.output_tokens, _cost(one)) for one in responses)
    links = {link.url: link for link in _links(parts) if link.url.startswith(("https://", "http://"))}
    return Completion(endpoint.redacted(text), sum(spent, Usage()), tuple(links.values()), _fault(responses[-1]))


def _cost(response: messages.ModelResponse) -> float | None:
    """Return the cost that the provider reports, or else the one by the price list that pydantic-ai comes with."""
    try:
        return float(response.cost().total_price if response.usage.cost is None else response.usage.cost)
    except (LookupError, ValueError):
        return None


async def _responses(model: Model, endpoint: Endpoint, prompt: Prompt) -> list[messages.ModelResponse]:
    """Anthropic pauses a long search, and goes on when it is sent what it has said so far."""
    can_see = _profile(model).get("supports_image_input", True) and "images" not in prompt.rejected
    images = [messages.BinaryContent(image, media_type="image/png") for image in prompt.images if can_see]
    user = messages.UserPromptPart([*images, prompt.user] if images else prompt.user)
    request = messages.ModelRequest([messages.SystemPromptPart(prompt.system), user])
    settings, parameters = _options(model, endpoint, prompt)
    ask = partial(model_request, model, model_settings=settings, model_request_parameters=parameters, instrument=False)
    responses = [await ask([request])]
    while responses[-1].state == "suspended" and len(responses) <= _MOST_PAUSES:
        responses.append(await ask([request, *responses]))
    return responses


def _options(model: Model, endpoint: Endpoint, prompt: Prompt) -> tuple[ModelSettings, ModelRequestParameters]:
    """The clients' own retries are off: they know nothing of the time limit, the budget or the other calls."""
    limit, rejected = {"max_tokens": prompt.reply_tokens}, prompt.rejected
    settings: dict[str, Any] = {"extra_body": limit} if "max_completion_tokens" in rejected else dict(limit)
    settings |= {} if "reasoning_effort" in rejected else endpoint.settings
    members = model.models if isinstance(model, FallbackModel) else [model]
    if not any("max_retries" in one.unsupported_settings for one in members):  # Bedrock's client keeps its own
        settings["max_retries"] = 0
    parameters = ModelRequestParameters()
    if prompt.temperature is not None and "temperature" not in rejected:
        settings["temperature"] = prompt.temperature
        settings |= {"extra_headers": _TAKES_TEMPERATURE} if endpoint.wire == "messages" else {}
    if endpoint.wire == "responses" or endpoint.provider.endswith("-responses"):
        settings["openai_store"] = False
    if endpoint.role == SEARCH and endpoint.wire and endpoint.provider == "xai":
        settings["extra_body"] = {"tools": [{"type": "web_search"}]}  # it rejects OpenAI's options for the tool
    elif endpoint.role == SEARCH:
        parameters.native_tools = [WebSearchTool(max_uses=_MOST_SEARCHES if endpoint.wire == "messages" else None)]
        settings["openai_include_web_search_sources"] = True
    elif "schema" not in rejected and _profile(model).get("supports_json_schema_output"):
        parameters.output_mode = "native"
        parameters.output_object = OutputObjectDefinition(prompt.schema.model_json_schema(), prompt.schema.__name__)
    return cast(ModelSettings, settings), parameters


def _profile(model: Model) -> ModelProfile:
    """A chain of models has none of its own. Each of them turns down what it cannot do."""
    return ModelProfile() if isinstance(model, FallbackModel) else model.profile


def _fault(response: messages.ModelResponse) -> CallError | None:
    if response.finish_reason == "length":
        return CallError("was cut off before the end of its reply", "Raise --model-context, or --budget.")
    if response.finish_reason == "content_filter":
        return CallError("refused")
    return None if (response.text or "").strip() else CallError(_EMPTY, again="soon")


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
    if isinstance(error, exceptions.FallbackExceptionGroup):  # of the user's own model object
        return _explained(error.exceptions[-1], endpoint)
    if isinstance(error, exceptions.ModelEmptyResponseError):
        return CallError(_EMPTY, again="soon")
    if isinstance(error, exceptions.ModelConnectionError):
        return CallError("could not be reached", "Check that its server runs, and --model-url.", again="soon")
    if not isinstance(error, exceptions.ModelHTTPError):
        return CallError(f"gave no reply that could be read ({type(error).__name__})", "Check --model-url and the key.")
    status = error.status_code
    if isinstance(error, exceptions.ModelAuthenticationError):  # these replies may quote a part of the key
        if status == 403:
            remedy = "Check that your account may use this model, from this region, and that the key is still valid."
            return CallError("refused access (HTTP 403)", remedy)
        return CallError(f"did not accept the key (HTTP {status})", "Check the provider's API key variable.")
    said = error.body
    while isinstance(said, dict) and (inner := next(filter(None, map(said.get, _SAID)), None)):
        said = inner
    cause = f"answered HTTP {status}" + (f" ({' '.join(endpoint.redacted(str(said)).split()):.200})" if said else "")
    if isinstance(error, TRANSIENT_MODEL_ERRORS) and error.provider_retry_hint is not False:
        return CallError(cause, again="later", wait=error.retry_after)
    return CallError(cause, "Check the model's name, and --model-url." if status == 404 else None)
