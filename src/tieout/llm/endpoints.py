"""From `provider:name` to the server, the key and the API that reach that model."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from tieout.core.errors import UsageError
from tieout.core.knowledge import load_toml

if TYPE_CHECKING:
    from pydantic_ai.models import Model

SEARCH = "search"  # the role whose models search the web
Wire = Literal["messages", "chat", "responses"]
_HOSTED_CONTEXT = 32_000  # tokens
_SECRET = re.compile(r"(?:_API_KEY|_ACCESS_KEY|_TOKEN|_TOKEN_BEDROCK)$")


@dataclass(frozen=True, slots=True)
class _Provider:
    url: str
    variables: str
    wire: Wire
    context: int
    hosted: bool = False
    search: Wire | None = None
    settings: Mapping[str, str] = field(default_factory=dict)


class _Name(NamedTuple):
    provider: str
    name: str


_PROVIDERS = {name: _Provider(**facts) for name, facts in load_toml(__package__, "providers.toml").items()}
_SPEC = re.compile(r"(?:(?P<role>[\w -]+)=)?(?P<provider>[^:=]+):(?P<name>\S.*)")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """One model on one server. With no `role` it serves every role but the web search."""

    role: str | None
    provider: str
    name: str
    context: int
    url: str = field(repr=False)
    wire: Wire | None = None  # for the providers of providers.toml
    key: str = field(default="", repr=False)
    login: tuple[str, str] | None = field(default=None, repr=False)  # taken out of the URL, which HTTP clients log
    model: "Model | None" = field(default=None, repr=False)  # for the others, and for the user's own object
    settings: Mapping[str, str] = field(default_factory=dict)  # pydantic-ai's

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def temperature(self) -> float | None:
        """The one to send unless another is asked for. Claude takes none, and Gemini may loop below its default."""
        has_own = self.model and "temperature" in (self.model.settings or {})
        return None if has_own or re.search("anthropic|claude|gemini", str(self)) else 0.0

    @property
    def identity(self) -> str:
        """All that tells its replies from another model's, as a key for the cache."""
        return f"{self} {self.url}" + (f" {self.model.settings}" if self.model else "")

    def redacted(self, text: str) -> str:
        """Servers quote what they were sent. Anything as short as a word is a placeholder, not a secret."""
        keys = (value.strip() for name, value in os.environ.items() if self.model and _SECRET.search(name))
        for secret in (self.key, self.login[1] if self.login else "", *keys):
            text = text.replace(secret, "[key]") if len(secret) >= 8 else text
        return text


def endpoints(specs: Sequence[object], url: str | Mapping[str, str] | None, context: int | None) -> list[Endpoint]:
    """Return an endpoint for each name, model object, or pair of a role and one of those."""
    given = [_parsed(spec) for spec in specs]
    named = [model for _, model in given if isinstance(model, _Name)]
    providers = dict.fromkeys(name.provider for name in named)
    if isinstance(url, str) and not providers:
        raise UsageError("a model object has its own server, so it takes no URL")
    if isinstance(url, str) and len(providers) > 1:  # a guess could send one provider's key to another's server
        raise UsageError(f"the model URL could be for {' or '.join(providers)}; say which, as PROVIDER=URL")
    urls = dict.fromkeys(providers, url) if isinstance(url, str) else url or {}
    for target in urls.keys() - providers - set(map(":".join, named)):
        raise UsageError(f"there is a model URL for {target!r:.40}, but no such model; name a provider that is in use")

    def endpoint(role: str | None, model: object) -> Endpoint:
        if not isinstance(model, _Name):
            return _of_object(role, model, context)
        own = urls.get(":".join(model)) or urls.get(model.provider)
        return (_listed if model.provider in _PROVIDERS else _inferred)(role, *model, own, context)

    return [endpoint(*one) for one in given]


def _parsed(spec: object) -> tuple[str | None, object]:
    """Return the role, and a `_Name` or whatever else was given."""
    if isinstance(spec, tuple) and len(spec) == 2 and isinstance(spec[0], str):
        return spec[0], _parsed(spec[1])[1]
    if not isinstance(spec, str):
        return None, spec
    if not (match := _SPEC.fullmatch(spec.strip())):
        raise UsageError(f"{spec!r:.60} is not a model; write PROVIDER:NAME, as in anthropic:NAME or ollama:NAME")
    provider = match["provider"].strip().lower().replace("llamacpp", "llama.cpp")
    return match["role"] and match["role"].strip(), _Name(provider, match["name"])


def _inferred(role: str | None, provider: str, name: str, url: str | None, context: int | None) -> Endpoint:
    from tieout.llm.providers import inferred  # late, since pydantic-ai takes seconds to import

    if url and "@" in urlsplit(url := _sound(url, f"{provider}:{name}")).netloc:
        raise UsageError(f"the URL for {provider}:{name} holds a login, which its client would log; take that out")
    return replace(_of_object(role, inferred(provider, name, url), context), provider=provider, name=name)


def _of_object(role: str | None, given: object, context: int | None) -> Endpoint:
    from tieout.llm.providers import as_model, can_search

    model = as_model(given)
    found = Endpoint(
        role, model.system, model.model_name, context or _HOSTED_CONTEXT, model.base_url or "", model=model
    )
    if role == SEARCH and not can_search(model):
        raise _cannot_search(str(found))
    return found


def _cannot_search(model: str) -> UsageError:
    able = ", ".join(name for name, facts in _PROVIDERS.items() if facts.search)
    return UsageError(f"{model} cannot search the web; give that role to a model that can, as those of {able} do")


def _listed(role: str | None, provider: str, name: str, url: str | None, context: int | None) -> Endpoint:
    facts, model = _PROVIDERS[provider], f"{provider}:{name}"
    url = _address(url or os.environ.get(f"{facts.variables}_BASE_URL") or facts.url, facts.wire, model)
    variable = f"{facts.variables}_API_KEY"
    key = os.environ.get(variable, "").strip()
    if not key and facts.hosted and url == facts.url:
        raise UsageError(f"{model} needs a key; set {variable}")
    if not re.fullmatch(r"[!-~]*", key):
        raise UsageError(f"{variable} holds a space or a character that no key has; set it to the key alone")
    if not (wire := facts.search if role == SEARCH else facts.wire):
        raise _cannot_search(model)
    parts = urlsplit(url)
    login = (unquote(parts.username or ""), unquote(parts.password or "")) if "@" in parts.netloc else None
    url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return Endpoint(role, provider, name, context or facts.context, url, wire, key, login, settings=facts.settings)


def _address(url: str, wire: Wire, model: str) -> str:
    """People give a server with or without /v1. Anthropic's client adds it, and OpenAI's does not."""
    url = _sound(url, model)
    if wire == "messages":
        return url.removesuffix("/v1")
    return url.removesuffix("/chat/completions") if urlsplit(url).path else f"{url}/v1"


def _sound(url: str, model: str) -> str:
    try:
        parts = urlsplit(url := url.strip().rstrip("/"))
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:  # the URL is not repeated, since it may hold a password
        raise UsageError(f"the URL for {model} is not a web address; write it like http://localhost:8080/v1")
    return url
