"""Names that the sources do not have. A figure that is said to be another company's is not borne out by this one's."""

import re

from tieout.core.text import words
from tieout.facts.grammar import CLASSES
from tieout.facts.prose.mentions import Mention
from tieout.facts.terms import is_listed
from tieout.match.index import Index
from tieout.match.items import ideas_in

_COVER = 60  # blocks
_NAME = r"[A-ZÅÄÖÜ]\w+"
_OWNER = re.compile(rf"\b({_NAME})(?:['’]s\b| (?=(?:{'|'.join(sorted(CLASSES['reporting']))})\b))|\b(?i:brf) ({_NAME})")


def stranger_in(sentence: str, mention: Mention, index: Index) -> str | None:
    """Only whole reports can tell, since an excerpt seldom says whose it is."""
    if not all(source.document.page_count or source.entity for source in index.sources):
        return None
    said = {word for run in (*mention.phrase.subject, *mention.phrase.near) for word in run}
    names = (found[1] or found[2] for found in _OWNER.finditer(sentence))
    return next((name for name in names if said.issuperset(words(name)) and _is_unknown(name, index)), None)


def _is_unknown(name: str, index: Index) -> bool:
    """A report's own name is beside its figures, on its cover or in its margins. Its ticker may be anywhere."""
    ideas = ideas_in(name)
    if not ideas or all(is_listed(idea) or index.has(idea) for idea in ideas):
        return False
    documents, reach = (source.document for source in index.sources), None if name.isupper() else _COVER
    blocks = (block for document in documents for block in (*document.margins, *document.blocks[:reach]))
    return not any(ideas <= ideas_in(line.text) for block in blocks for line in block.lines)
