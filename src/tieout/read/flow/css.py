"""The rules of a page's own style sheets that hide, colour, strike out or raise text. Nothing is fetched."""

import re

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_PIECE = re.compile(r"([^{}]*)([{}]|\Z)")
_SIMPLE = re.compile(r"([a-z][a-z0-9]*)?([.#][\w-]+)?", re.IGNORECASE)
_PAINTING = "color|background(?:-color|-image)?|position|text-shadow"
_TELLING = re.compile(
    rf"(?<![\w-])(display|visibility|opacity|text-decoration(?:-line)?|vertical-align|{_PAINTING})\s*:\s*([^;]*)", re.I
)


class StyleSheet:
    """Knows selectors of one tag, class or id. What any other rule may show again is never taken for hidden."""

    def __init__(self) -> None:
        self._rules: dict[str, list[tuple[int, str, str]]] = {}  # by selector: place in the sheet, property and value
        self._shown_elsewhere: set[str] = set()
        self._painted_elsewhere: set[str] = set()
        self._count = 0
        self.is_partial = False  # the page has other sheets, which are not fetched

    @property
    def is_empty(self) -> bool:
        return not self._count

    def add(self, css: str) -> None:
        around: list[str] = []
        self.is_partial |= "@import" in css
        for text, bracket in _PIECE.findall(_COMMENT.sub(" ", css)):
            if bracket == "{":
                around.append(text.rpartition(";")[2].strip())
            elif bracket and around:
                selectors = around.pop().split(",")
                for name, value in _TELLING.findall(text):
                    self._declare(selectors, name.lower(), value.lower(), is_conditional=bool(around))

    def _declare(self, selectors: list[str], name: str, value: str, is_conditional: bool) -> None:
        self._count += 1
        for selector in map(str.strip, selectors):
            if not is_conditional and (simple := _SIMPLE.fullmatch(selector)):
                key = (simple[1] or "").lower() + (simple[2] or "")
                self._rules.setdefault(key, []).append((self._count, name, value))
            elif name in ("display", "visibility", "opacity") and not re.match(r"none|hidden|0\b(?!\.)", value):
                self._shown_elsewhere.update(re.findall(r"[.#]?[\w-]+", selector.rpartition(" ")[2]))
            elif re.fullmatch(_PAINTING, name):
                self._painted_elsewhere.update(re.findall(r"[.#]?[\w-]+|\*", selector.rpartition(" ")[2]))

    def may_paint(self, tag: str, said: dict[str, str]) -> bool:
        """Return whether a rule that is not known may colour an element."""
        if not self._painted_elsewhere or self.is_partial:
            return self.is_partial
        names = (tag, "*", f"#{said.get('id')}", *(f".{name}" for name in said.get("class", "").split()))
        return not self._painted_elsewhere.isdisjoint(names)

    def style_of(self, tag: str, said: dict[str, str]) -> str:
        """Return an element's own style, after what the rules set and it does not."""
        own = said.get("style", "")
        if not self._rules:
            return own
        classes, ids = [f".{name}" for name in said.get("class", "").split()], [f"#{said.get('id')}"]
        ranks = [tag], classes, [tag + name for name in classes], ids, [tag + ids[0]]
        found = (sorted(rule for key in keys for rule in self._rules.get(key, ())) for keys in ranks)
        values = {name: value for rules in found for _, name, value in rules}
        if not values:
            return own
        unset = {name.lower() for name, _ in _TELLING.findall(own)}
        if not self._shown_elsewhere.isdisjoint((tag, *classes, *ids)):
            unset |= {"display", "visibility", "opacity"}
        return "".join(f"{name}:{value};" for name, value in values.items() if name not in unset) + own
