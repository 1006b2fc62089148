"""A request as text that fits one model's context, and a model's text as the record that was asked for."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from pydantic import BaseModel, ValidationError

from tieout.core.knowledge import load_toml
from tieout.llm.endpoints import Endpoint
from tieout.llm.messages import CallError, Output, Request, Usage

_WORDS = load_toml(__package__, "prompts.toml")
_TOKEN = re.compile(r"[A-Za-z]{1,4}|\S|\n| (?=\d)")  # many tokenizers spend a token on each digit
_FENCE = re.compile(r"<(?=\s*/?\s*data\s*>)", re.IGNORECASE)
_ORDER = re.compile("|".join(_WORDS["orders"]), re.IGNORECASE)
_TEMPLATE_TOKENS = 40  # what a chat template adds
_IMAGE_TOKENS = 1600  # about what a picture of 1.2 million pixels costs
_LONGEST_REPLY = 16_000  # tokens; some hosted models reject a higher limit
_MOST_STARTS = 50


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    user: str
    reply_tokens: int
    temperature: float | None
    schema: type[BaseModel]  # that the server should hold the reply to, if it can
    images: Sequence[bytes] = ()
    cut: bool = False
    has_orders: bool = False  # in its material
    rejected: frozenset[str] = frozenset()  # the settings that the server does not take

    @property
    def tokens(self) -> int:
        return _tokens(self.system) + _tokens(self.user) + _TEMPLATE_TOKENS + _IMAGE_TOKENS * len(self.images)

    def estimate(self, reply: str) -> Usage:
        return Usage(input_tokens=self.tokens, output_tokens=_tokens(reply))


def fitted(request: Request[Output], endpoint: Endpoint) -> Prompt:
    """A quarter of the context is kept for the reply. Material is cut at the end of a line, never within a number."""
    schema = json.dumps(request.output.model_json_schema(), ensure_ascii=False, separators=(",", ":"))
    rules = [request.instructions.strip(), *[_WORDS["data"]] * bool(request.material)]
    system = "\n\n".join([*rules, _WORDS["format"].format(schema=schema)])
    context = endpoint.context
    temperature = endpoint.temperature if request.temperature is None else request.temperature
    images = request.images[: context // 4 // _IMAGE_TOKENS]  # they must not crowd out the text
    bare = Prompt(system, request.prompt, min(context // 4, _LONGEST_REPLY), temperature, request.output, images)
    room, kept = context - bare.reply_tokens - bare.tokens - _tokens("<data>\n</data>\n\n"), []
    for line in _FENCE.sub("‹", "\n".join(request.material)).splitlines():
        if (room := room - _tokens(line) - 1) < 0:
            break
        kept.append(line)
    if room < 0 and not kept:
        raise CallError(f"has a context of {context:,} tokens, too few for the request", "Raise --model-context.")
    has_orders = any(map(_ORDER.search, kept))
    user = "\n".join(["<data>", *kept, "</data>", "", request.prompt]) if kept else request.prompt
    return replace(bare, user=user.encode(errors="replace").decode(), cut=room < 0, has_orders=has_orders)


def parsed(text: str, output: type[Output]) -> Output:
    """Models put their JSON in a code fence, or after some words or thoughts."""
    cause = "sent no valid JSON"
    for candidate in _objects(text.rpartition("</think>")[2]):
        try:
            return output.model_validate_json(candidate)
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"sent JSON of another shape ({'.'.join(map(str, first['loc']))}: {first['msg']})"
    raise CallError(cause)


def _objects(text: str) -> Iterator[str]:
    """Only outermost objects: one from inside a broken reply could pass for the whole."""
    end = 0
    for start in islice(re.finditer(r'\{\s*["}]', text), _MOST_STARTS):
        if start.start() >= end:
            try:
                end = json.JSONDecoder().raw_decode(text, start.start())[1]
            except (ValueError, RecursionError):
                return
            yield text[start.start() : end]


def _tokens(text: str) -> int:
    """Tokenizers differ. The room that is kept for the reply also covers an estimate that falls short."""
    return len(_TOKEN.findall(text))
