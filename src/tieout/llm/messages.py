"""What a job asks of a model, and what it gets back."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from tieout.core.findings import Finding

if TYPE_CHECKING:  # it is slow to import, and most jobs have no model
    from pydantic import BaseModel

Output = TypeVar("Output", bound="BaseModel")
Again = Literal["soon", "later", None]  # after a glitch, after an overload, or never


@dataclass(frozen=True, slots=True)
class Request(Generic[Output]):
    """Text from documents goes in `material`, best piece first: it is fenced off as data, and cut to fit each model."""

    role: str
    instructions: str
    prompt: str
    output: type[Output]
    material: Sequence[str] = ()
    temperature: float | None = None  # unless the user set one
    secret: bool = False  # from a protected file, so never written to the cache
    images: Sequence[bytes] = ()  # PNG files


@dataclass(frozen=True, slots=True)
class Usage:
    """Requests sent, replies taken from the cache instead, and tokens as the servers counted them."""

    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # in US dollars, of the calls whose price is known

    def __add__(self, other: "Usage") -> "Usage":
        costs = [one.cost for one in (self, other) if one.cost is not None]
        return Usage(
            self.calls + other.calls,
            self.cached + other.cached,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            round(sum(costs), 9) if costs else None,
        )

    def __str__(self) -> str:
        calls = f"{self.calls} model call{'' if self.calls == 1 else 's'}"
        cached = f" and {self.cached} from the cache" if self.cached else ""
        cost = "" if self.cost is None else f", about ${self.cost:,.{4 if self.cost < 1 else 2}f}"
        return f"{calls}{cached}: {self.input_tokens:,} tokens in, {self.output_tokens:,} out{cost}"

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def to_dict(self) -> dict[str, float]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True, slots=True)
class Link:
    """A page that the provider's web search really returned."""

    url: str
    title: str = ""


@dataclass(frozen=True, slots=True)
class Reply(Generic[Output]):
    """`output` is None when no model answered. There is a finding for each one that failed."""

    output: Output | None
    model: str | None
    usage: Usage
    findings: tuple[Finding, ...] = ()
    links: tuple[Link, ...] = ()
    cut: bool = False  # whether some of the material did not fit
    is_swayed: bool = False  # whether the material gives orders to a model, which it may have obeyed


class CallError(Exception):
    """One request failed. `wait` is the server's Retry-After; `again` says when another try may work."""

    def __init__(self, cause: str, remedy: str | None = None, *, again: Again = None, wait: float | None = None):
        super().__init__(cause)
        self.remedy, self.again, self.wait = remedy, again, wait


@dataclass(frozen=True, slots=True)
class Completion:
    """What a server sent for one request."""

    text: str
    usage: Usage
    links: tuple[Link, ...] = ()
    fault: CallError | None = None


def usage_of(replies: Iterable[Reply[Output]]) -> Usage:
    return sum((reply.usage for reply in replies), Usage())


def findings_of(replies: Iterable[Reply[Output]]) -> tuple[Finding, ...]:
    """A dead server is told once, not for every call."""
    return tuple(dict.fromkeys(finding for reply in replies for finding in reply.findings))
