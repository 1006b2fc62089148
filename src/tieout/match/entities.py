"""The names of companies in a text: those of the sources' entities, and those of strangers."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache

from tieout.core.entities import Entity
from tieout.core.text import bare, words
from tieout.facts.grammar import CLASSES
from tieout.facts.terms import is_listed
from tieout.match.index import Index
from tieout.match.items import ideas_in

_COVER = 60  # blocks
_NAME = r"[A-ZÅÄÖÜ]\w+"
_OWNER = re.compile(
    rf"\b({_NAME})(?:['’]s\b|(?<=s)['’] | (?=(?:{'|'.join(sorted(CLASSES['reporting']))})\b))|\b(?i:brf) ({_NAME})"
)


def find_entities(text: str, entities: Sequence[Entity]) -> Iterator[tuple[Entity, int, int]]:
    """Yield each place where a text names one of these entities. A name is known by its capital letter."""
    if not entities:
        return
    pattern, owners = _names_pattern(tuple(entities))
    for found in pattern.finditer(bare(text)):
        meant = owners.get("".join(words(found["name"])), set())
        if len(meant) == 1 and not found["name"].islower():
            yield next(iter(meant)), *found.span()


def companies_named(text: str, index: Index) -> Iterator[tuple[Entity, int, int]]:
    """Yield where a text names the sources' entities, unless by a short name that one of their segments has too."""
    for entity, start, end in find_entities(text, index.entities):
        said = words(text[start:end])
        is_short = said != words(entity.short_name) and " ".join(said) in " ".join(words(entity.short_name))
        if not (is_short and tuple(said) in _part_names(index)):
            yield entity, start, end


def _part_names(index: Index) -> set[tuple[str, ...]]:
    """Return the names of the parts, and the rows' labels, since not every part is recognised as one."""
    if _part_names not in index.made:
        printed = {name for one in index.items if not one.mentions for name in (*one.owners, one.facts[0].label)}
        index.made[_part_names] = {tuple(words(name)) for name in printed}
    names: set[tuple[str, ...]] = index.made[_part_names]
    return names


@lru_cache(maxsize=16)
def _names_pattern(entities: tuple[Entity, ...]) -> tuple[re.Pattern[str], dict[str, set[Entity]]]:
    owners: dict[str, set[Entity]] = {}
    forms = set()
    for entity in entities:
        for name in (entity.name, *entity.short_names):
            forms.add("(?i:" + r"\W{0,3}(?:and )?".join(map(re.escape, words(name))) + ")")
        forms.update(re.escape(symbol) + ("(?='s)" if len(symbol) == 1 else "") for symbol in entity.symbols)
        for name in (entity.name, *entity.short_names, *entity.symbols):
            owners.setdefault("".join(words(name)), set()).add(entity)
    longest_first = "|".join(sorted(forms, key=lambda form: (-len(form), form)))
    return re.compile(rf"(?<![\w&-])(?P<name>{longest_first})(?![\w&-])"), owners


def stranger_in(text: str, subject: Set[str], index: Index) -> str | None:
    """Return the name of an owner among a subject's words, if the sources do not have it.

    Only sources that say whose they are can tell.
    """
    if not index.says_whose:
        return None
    names = (found[1] or found[2] for found in _OWNER.finditer(text))
    return next((name for name in names if subject >= set(words(name)) and _is_unknown(name, index)), None)


def _is_unknown(name: str, index: Index) -> bool:
    """A report's own name is beside its figures, on its cover or in its margins. Its ticker may be anywhere."""
    ideas = ideas_in(name)
    if not ideas or all(is_listed(idea) or index.has(idea) for idea in ideas):
        return False
    documents, reach = (source.document for source in index.sources), None if name.isupper() else _COVER
    blocks = (block for document in documents for block in (*document.margins, *document.blocks[:reach]))
    texts = (line.text for block in blocks for line in block.lines)
    return not any(ideas <= ideas_in(text) for text in texts if reach or name in text.upper())
