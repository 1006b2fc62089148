"""A stored item in a few words. Each state has a mark and a word, so none is told by colour alone."""

from typing import NamedTuple

from tieout.intake.items import Item
from tieout.render import stored
from tieout.render.wording import value_lines

_TELLING = ("total_claim", "total", "revenue")
_STAGES = {"classify": "Reading", "extract": "Extracting", "consolidate": "Consolidating"}


class State(NamedTuple):
    tone: str
    mark: str
    words: str


_REVIEWS = {
    None: State("good", "✓", "Done"),
    "open": State("doubt", "!", "To review"),
    "approved": State("good", "✓", "Approved"),
    "corrected": State("good", "✎", "Corrected"),
    "rejected": State("quiet", "✗", "Rejected"),
    "auto_closed": State("quiet", "–", "Closed unseen"),
}


def state(item: Item) -> State:
    if item.status == "pending":
        return State("busy", "", _STAGES[item.stage or "classify"])
    if item.status == "failed" and item.review in ("open", "auto_closed"):
        return State("bad", "✗", "Failed")
    return _REVIEWS[item.review]


def kind(item: Item) -> str:
    if not item.result or item.status == "failed":
        return ""
    return spaced(item.result.schema or "unknown" if item.result.intent == "document" else item.result.intent)


def caption(item: Item) -> str:
    """What to call it as a source: by its company and period, or its indicator, where those are known."""
    return (item.result and item.result.caption) or stored.title(item)


def figure(item: Item) -> tuple[str, str]:
    """The name and value of the field that says most about it."""
    fields = item.result.fields if item.result else {}
    name = next((name for name in _TELLING if name in fields and fields[name].value is not None), None)
    return (spaced(name), value_lines(fields[name])[0]) if name else ("", "")


def spaced(name: str) -> str:
    return name.replace("_", " ").replace("-", " ")


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:].rstrip('.')}."
