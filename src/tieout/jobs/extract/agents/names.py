"""People, firms and offices in a piece of text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.core.knowledge import load_toml
from tieout.core.patterns import lazy
from tieout.core.text import bare

_DATA = load_toml("tieout.jobs.extract.agents", "people.toml")


def _any_word(patterns: list[str]) -> str:
    return rf"(?<![\w])(?:{'|'.join(map(bare, patterns))})(?!\w)"


WORDS = {name: lazy(_any_word(patterns), re.IGNORECASE) for name, patterns in _DATA["words"].items()}
_PRECEDENCE = ("other", "deputy", "auditor", "chair", "member", "duty")
_OFFICE = lazy(
    _any_word([f"(?P<{name}>{'|'.join(patterns)})" for name, patterns in _DATA["offices"].items()]), re.IGNORECASE
)
_CAPITALISED = r"(?:[A-Z]\.|[A-Z][^\W\d_]*(?:['-][^\W\d_]+)*)(?![\w@]|\.\w{2})"
_PARTICLE = "|".join([*_DATA["words"]["particle"], "&", "i"])
_TWO_CAPITALS = re.compile(rf"[A-Z]\S* (?:(?:{_PARTICLE}) )*[A-Z]")
_KNOWN_FIRM = lazy(rf"(?=[A-Z])(?i:{_any_word(_DATA['words']['known_firm'])})")
_RUN = lazy(rf"(?<![\w.-]){_CAPITALISED}(?: (?:(?:{_PARTICLE}) )*{_CAPITALISED})*")
_HALF = rf"(?:(?:{_PARTICLE}) )*{_CAPITALISED}(?: {_CAPITALISED})?"
_SURNAME_FIRST = lazy(rf"(?:^|(?<=\t)){_HALF}, {_HALF}(?= *(?:$|\t|[,(–-]? *[|a-z]))")


class RoleSpan(NamedTuple):
    kind: str  # "person", "firm", or an office
    start: int
    end: int


def given_first(name: str) -> str:
    """Return "Anna Berg" for "Berg, Anna"."""
    return " ".join(reversed(name.split(", ")))


def offices(text: str) -> list[RoleSpan]:
    return [RoleSpan(str(match.lastgroup), *match.span()) for match in _OFFICE.finditer(bare(text))]


def main_office(found: list[RoleSpan]) -> str | None:
    """Of "ledamot, ordförande" the chair counts, and of "revisor, suppleant" the deputy."""
    return min((mention.kind for mention in found), key=_PRECEDENCE.index, default=None)


def names(text: str, surname_first: bool = False) -> Iterator[RoleSpan]:
    """Runs of capitalised words, less those that say what someone is. With `surname_first`, "Berg, Anna" is one."""
    folded = bare(text)
    if not _TWO_CAPITALS.search(folded) and not _KNOWN_FIRM.search(folded):
        return
    for pattern in (_OFFICE, WORDS["filler"]):
        for found in pattern.finditer(folded):
            folded = folded[: found.start()] + "|" * len(found[0]) + folded[found.end() :]
    for turned in _SURNAME_FIRST.finditer(folded) if surname_first else ():
        if not WORDS["firm"].search(turned[0]) and not WORDS["known_firm"].search(turned[0]):
            yield RoleSpan("person", *turned.span())
            folded = folded[: turned.start()] + "|" * len(turned[0]) + folded[turned.end() :]
    for run in _RUN.finditer(folded):
        start, end = run.span()
        known = WORDS["known_firm"].search(run[0])
        if known and len(run[0][: known.start()].split()) > 1:  # "Anna Berg KPMG AB"
            yield RoleSpan("person", start, start + known.start() - 1)
            start += known.start()
        if known or (WORDS["firm"].search(run[0]) and " " in run[0]):
            yield RoleSpan("firm", start, end)
        elif 1 < len((name := re.split(" [i&] ", run[0])[0]).split()) < 7:
            yield RoleSpan("person", start, start + len(name))
