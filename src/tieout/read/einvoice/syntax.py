"""Finding an invoice's business terms among its XML elements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tieout.core.knowledge import load_toml

Terms = Mapping[str, Sequence[str]]  # each label with the paths where its value may be


class Node(NamedTuple):
    """An element, and the path that leads to it."""

    element: Element
    path: str

    @property
    def text(self) -> str:
        return " ".join((self.element.text or "").split())

    @property
    def place(self) -> str:
        """The path in short: any repeated element that it is in, and its name, with its parent's if it says little."""
        steps = self.path.split("/")
        own = 1 if "Amount" in steps[-1] else 2
        return "//".join(["", *(step for step in steps[:-own] if "[" in step), "/".join(steps[-own:])])

    def meets(self, condition: str) -> bool:
        """Return whether "name=value" holds of an attribute, or of an element inside. "name!=value" is its opposite."""
        if not condition:
            return True
        name, value = condition.replace("!", "").split("=")
        inside = (one.text or "" for one in self.element.iter() if local_name(one) == name)
        return (value in map(str.strip, (self.element.get(name, ""), *inside))) != ("!" in condition)

    def children(self, names: Sequence[str]) -> list["Node"]:
        found = [child for child in self.element if local_name(child) in names]
        return [
            Node(child, f"{self.path}/{local_name(child)}" + (f"[{number}]" if len(found) > 1 else ""))
            for number, child in enumerate(found, 1)
        ]


@dataclass(frozen=True)
class Syntax:
    namespace: str
    roots: Sequence[str]
    line: str
    base_quantity: str  # in a line: the number of units that its price is for
    notes: Sequence[str]
    places: Mapping[str, str]
    head: Terms
    columns: Terms
    totals: Terms

    def has_root(self, element: Element) -> bool:
        return element.tag.startswith(f"{{{self.namespace}") and local_name(element) in self.roots

    def find(self, start: Node, path: str) -> list[Node]:
        nodes = [start]
        for step in path.split("/"):
            if step.startswith("$"):
                nodes = self.find(start, self.places[step[1:]])
            else:
                names, _, condition = step.removesuffix("]").partition("[")
                nodes = [one for node in nodes for one in node.children(names.split("|")) if one.meets(condition)]
        return nodes

    def values(self, start: Node, terms: Terms, currency: str | None = None) -> dict[str, Node]:
        """The terms that are present. Tax may be given again in a second currency, and that is passed over."""
        found = {}
        for label, paths in terms.items():
            nodes = [node for path in paths for node in self.find(start, path) if node.text]
            if nodes:
                found[label] = min(nodes, key=lambda node: node.element.get("currencyID", currency) != currency)
        return found


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


SYNTAXES = tuple(Syntax(**terms) for terms in load_toml("tieout.read.einvoice", "terms.toml").values())
