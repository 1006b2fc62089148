"""From `provider:name` to the server, the key and the API that reach that model."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote, urlsplit

from tieout.core.errors import UsageError
from tieout.core.knowledge import load_toml

SEARCH = "search"  # the role whose models search the web
Wire = Literal["messages", "chat", "responses"]


@dataclass(frozen=True, slots=True)
class _Provider:
    url: str
    variables: str
    wire: Wire
    context: int
    hosted: bool = False
    search: Wire | None = None


_PROVIDERS = {name: _Provider(**facts) for name, facts in load_toml(__package__, "providers.toml").items()}
_SPEC = re.compile(r"(?:(?P<role>[\w -]+)=)?(?P<provider>[^:=]+):(?P<name>\S.*)")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """One model on one server. With no `role` it serves every role but the web search."""

    role: str | None
    provider: str
    name: str
    wire: Wire
    context: int
    url: str = field(repr=False)
    key: str = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)  # taken out of the URL, which HTTP clients log

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def temperature(self) -> float | None:
        """Unless one is asked for. Anthropic's current API takes none."""
        return None if self.wire == "messages" else 0.0

    def redacted(self, text: str) -> str:
        """Servers quote what they were sent. Anything as short as a word is a placeholder, not a secret."""
        for secret in (self.key, self.login[1] if self.login else ""):
            text = text.replace(secret, "[key]") if len(secret) >= 8 else text
        return text


def endpoints(specs: tuple[str, ...], url: str | Mapping[str, str] | None, context: int | None) -> tuple[Endpoint, ...]:
    named = [_parsed(spec) for spec in specs]
    providers = dict.fromkeys(provider for _, provider, _ in named)
    if isinstance(url, str) and len(providers) > 1:  # a guess could send one provider's key to another's server
        raise UsageError(f"the model URL could be for {' or '.join(providers)}; say which, as PROVIDER=URL")
    urls = dict.fromkeys(providers, url) if isinstance(url, str) else url or {}
    for target in urls.keys() - providers - {f"{provider}:{name}" for _, provider, name in named}:
        raise UsageError(f"there is a model URL for {target!r:.40}, but no such model; name a provider that is in use")
    return tuple(
        _endpoint(role, provider, name, urls.get(f"{provider}:{name}") or urls.get(provider), context)
        for role, provider, name in named
    )


def _parsed(spec: str) -> tuple[str | None, str, str]:
    match = _SPEC.fullmatch(spec.strip()) if isinstance(spec, str) else None
    provider = match and match["provider"].strip().lower().replace("llamacpp", "llama.cpp")
    if not match or provider not in _PROVIDERS:
        raise UsageError(f"{spec!r:.60} is not a model; write PROVIDER:NAME, with one of {', '.join(_PROVIDERS)}")
    return match["role"] and match["role"].strip(), str(provider), match["name"]


def _endpoint(role: str | None, provider: str, name: str, url: str | None, context: int | None) -> Endpoint:
    facts, model = _PROVIDERS[provider], f"{provider}:{name}"
    url = _address(url or os.environ.get(f"{facts.variables}_BASE_URL") or facts.url, facts.wire, model)
    variable = f"{facts.variables}_API_KEY"
    key = os.environ.get(variable, "").strip()
    if not key and facts.hosted and url == facts.url:
        raise UsageError(f"{model} needs a key; set {variable}")
    if not re.fullmatch(r"[!-~]*", key):
        raise UsageError(f"{variable} holds a space or a character that no key has; set it to the key alone")
    if not (wire := facts.search if role == SEARCH else facts.wire):
        able = ", ".join(name for name, facts in _PROVIDERS.items() if facts.search)
        raise UsageError(f"{model} cannot search the web; give that role to a model of {able}")
    parts = urlsplit(url)
    login = (unquote(parts.username or ""), unquote(parts.password or "")) if "@" in parts.netloc else None
    url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return Endpoint(role, provider, name, wire, context or facts.context, url, key, login)


def _address(url: str, wire: Wire, model: str) -> str:
    """People give a server with or without /v1. Anthropic's client adds it, and OpenAI's does not."""
    try:
        parts = urlsplit(url := url.strip().rstrip("/"))
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:  # the URL is not repeated, since it may hold a password
        raise UsageError(f"the URL for {model} is not a web address; write it like http://localhost:8080/v1")
    if wire == "messages":
        return url.removesuffix("/v1")
    return url.removesuffix("/chat/completions") if parts.path else f"{url}/v1"
