"""Claims about a company that the sources do not cover."""

import re
from collections.abc import Iterator

from tieout.core.text import words
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.roles import MOVES
from tieout.facts.terms import is_listed
from tieout.jobs.check.draft import Statement
from tieout.match import Index, shipped
from tieout.match.entities import companies_named, find_entities, stranger_in
from tieout.match.items import ideas_in
from tieout.programs import Interpretation

_NAME = re.compile(r"[A-ZÅÄÖÜ][^\W\d_]+(?<!ly)(?<!ed)(?<!ing)")
_POSSESSIVE = re.compile(rf"\b({_NAME.pattern})['’]s\b")
_LONGEST_CHAIN = 5  # sentences that say "its" one after another


def stranger_of(mention: Mention, statement: Statement, index: Index) -> str | None:
    """Return the name of the company that a figure is claimed for, if the sources say whose they are and lack it."""
    said = {word for run in (*mention.phrase.subject, *mention.phrase.near) for word in run}
    if stranger := stranger_in(statement.content.text, said, index):
        return stranger
    if (name := _opening_name(statement, index)) and said.issuperset(words(name)):
        return name
    for _ in range(_LONGEST_CHAIN):
        if not statement.before or not statement.tokens or not _opens_with_pronoun(statement):
            break
        statement = statement.before
        opening = set(words(statement.content.text)[:2])
        if name := stranger_in(statement.content.text, opening, index) or _opening_name(statement, index, is_sure=True):
            return name
    return None


def other_owner(meant: Interpretation, statement: Statement, index: Index) -> str | None:
    """Return the owner that a claim names, if the source's sentence names another: "Acme's revenue" in an excerpt."""
    sentence, text = meant.quantity.facts[0].sentence or "", statement.content.text
    theirs, ours = list(_owners_in(sentence)), list(_owners_in(text))
    if not theirs or any(name in text for name in theirs):
        return None
    unseen = (name for name in ours if not any(name in source.document.text for source in index.sources))
    return next(
        (name for name in unseen if not any(i in index.company_ideas or index.has(i) for i in ideas_in(name))), None
    )


def may_be_a_parts(statement: Statement, index: Index) -> bool:
    """Return whether a sentence calls the company by a name that a segment has too."""
    text = statement.content.text
    return set(find_entities(text, index.entities)) != set(companies_named(text, index))


def _owners_in(text: str) -> Iterator[str]:
    return (name for name in _POSSESSIVE.findall(text) if ideas_in(name) and not any(map(is_listed, ideas_in(name))))


def _opens_with_pronoun(statement: Statement) -> bool:
    first = next((token for token in statement.tokens if token.is_in("pointing") or words_in([token])), None)
    return first is not None and first.is_in("pointing")


def _opening_name(statement: Statement, index: Index, is_sure: bool = False) -> str | None:
    """Return an unknown name that opens a sentence: "At Walcorp, ", "Walcorp sales were", "Walcorp grew sales".

    A first word has a capital anyway, so it must be no word that the matcher has met. `is_sure` says that the next
    sentence points back to it.
    """
    tokens = statement.tokens[:4]
    is_led = len(tokens) > 2 and tokens[0].is_in("at") and tokens[2].kind == "comma"
    if len(tokens) < 3 or (token := tokens[is_led]).kind != "word" or token.is_in("describing"):
        return None
    name, following = statement.content.text[token.start : token.end], tokens[1]
    if not _NAME.fullmatch(name) or not stranger_in(f"{name}'s", set(words(name)), index):
        return None
    label = "".join(words_in([following])).removesuffix("s")
    is_label = bool(label) and (is_listed(label) or is_listed(f"{label}s"))
    is_before_label = is_label and label != "cost"  # "Glaze cost 5" is about a thing
    has_object = following.kind in MOVES and (tokens[2].is_in("pointing") or bool(words_in(tokens[2:3])))
    is_new = not shipped().lexicon.knows(token.words[0].removesuffix("s"))
    return name if is_led or (is_new and (is_sure or is_before_label or has_object)) else None
