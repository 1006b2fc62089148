"""Rich Text, in which Outlook keeps some bodies and older programs write letters."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from tieout.read.colours import WHITE, blends_in, in_digits
from tieout.read.limits import CHARACTERS, TAGS
from tieout.read.runs import raised

_TOKEN = re.compile(
    r"\\(?P<word>[a-z]+)(?P<value>-?\d+)? ?|[{}]|(?P<text>(?:[^\\{}]|\\'\w\w|\\[\\{}~_])++)|\\.", re.DOTALL
)
_PICTURE = re.compile(r"(?<![0-9a-f])(?:[0-9a-f]{64,}+\s*+){4,}+")  # the library would go through its bytes one by one
_PER_TAG = 10  # characters of a control word, on average at most
_EFFECTS = {"strike": "struck", "striked": "struck", "v": "hidden", "deleted": "deleted", "super": "raised"}
_ENDS = {"plain": {*_EFFECTS.values(), "blended"}, "nosupersub": {"raised"}, "sub": {"raised"}}
_MAY_HAVE_EFFECTS = re.compile(rf"\\(?:{'|'.join(_EFFECTS)})(?![a-z])")
_COLOUR_TABLE = re.compile(r"\\colortbl([^}]*)")
_LEVELS = re.compile(r"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})")
_GROUND = re.compile(r"\\(?:highlight|cb|(?:ch|cl|tr|tscell)?c[bf]pat(?:raw)?)(\d+)")
_SHAPE = re.compile(r"\\(?:shp|background|dptxbx)(?![a-z])")


def text_of_rtf(data: bytes) -> str:
    """A table's rows come out with a pipe after each cell, and are given one before."""
    markup = _PICTURE.sub("{}", data.decode("latin-1"))
    TAGS.check(tags := markup.count("\\"), "rich text")
    CHARACTERS.check(len(markup) - _PER_TAG * tags, "rich text")
    unseen = _unseen_inks(markup)
    markup = "".join(_standing(markup, unseen)) if unseen or _MAY_HAVE_EFFECTS.search(markup) else markup
    text: str = rtf_to_text(markup, errors="replace")  # type: ignore[no-untyped-call]
    return re.sub(r"(?m)^(?=.*\|$)", "|", text.replace("\0", ""))


def _unseen_inks(markup: str) -> set[str]:
    """Return the numbers of the white inks in use, unless the text has a shading or a shape that they may show on."""
    entries = table[1].split(";") if (table := _COLOUR_TABLE.search(markup)) else []
    levels = {
        str(at): tuple(map(int, found.groups())) for at, one in enumerate(entries) if (found := _LEVELS.search(one))
    }
    whites = {number for number, colour in levels.items() if blends_in(in_digits(colour), WHITE)}
    used = whites and whites.intersection(re.findall(r"\\cf(\d+)", markup))
    return used if used and {*whites, "0"}.issuperset(_GROUND.findall(markup)) and not _SHAPE.search(markup) else set()


def _standing(markup: str, unseen_inks: set[str]) -> Iterator[str]:
    """Yield the markup less struck, hidden and deleted text and footnote marks, which the library would keep."""
    groups, before = [frozenset[str]()], ""
    for token in _TOKEN.finditer(markup):
        word, effects = token["word"], groups[-1]
        if token[0] == "{":
            groups.append(effects)
        elif token[0] == "}" and len(groups) > 1:
            groups.pop()
        elif word in _EFFECTS:
            groups[-1] = effects - {_EFFECTS[word]} if token["value"] == "0" else effects | {_EFFECTS[word]}
        elif word == "cf":
            groups[-1] = effects | {"blended"} if token["value"] in unseen_inks else effects - {"blended"}
        elif word in _ENDS:
            groups[-1] = effects - _ENDS[word]
        is_gone = effects - {"raised"} or (effects and token["text"] and not raised(token["text"], before))
        before = token["text"] or before
        yield "{}" if is_gone and (token["text"] or word == "u") else token[0]
