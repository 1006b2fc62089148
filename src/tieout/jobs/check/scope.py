"""Interpretations that the matcher offers, but that the build of a claim's sentence rules out.

The matcher reads a sentence as a bag of words, so to it "sales, driven by Cloud" names Cloud as "Cloud's sales" does.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from tieout.core.text import words
from tieout.facts.grammar import CLASSES
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.prose.roles import MOVES
from tieout.facts.prose.token import Token
from tieout.facts.terms import WEAK, ideas_of, is_listed
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.draft import Statement
from tieout.match import Index, Query, match
from tieout.match.filters import marks_of
from tieout.match.items import STATISTICS, Item
from tieout.match.lookalikes import telling_words
from tieout.programs import Interpretation, applied, interpretations
from tieout.programs.operations import DIFFERENCE
from tieout.programs.ratios import combined, narrowed

_LIKELY = 0.3  # the probability from which what is left out is taken to be a row
_LABEL = ("word", "name", "of", "and")  # the kinds of token that a row's name has


def interpretations_of(stated: Stated, query: Query, statement: Statement, index: Index) -> list[Interpretation]:
    """Return what a figure may mean, the likeliest first."""
    return in_scope(interpretations(query, index), stated, query, statement, index)


def in_scope(
    found: list[Interpretation], stated: Stated, query: Query, statement: Statement, index: Index
) -> list[Interpretation]:
    """Return some interpretations without those that the sentence rules out."""
    found = _of_both_sides(found, stated, query, statement, index)
    if _is_share_of_change(stated.mention, statement.tokens):
        found = [one for one in found if one.quantity.fact]
    if _is_multiple(stated.mention, statement):
        found = [one for one in found if one.series.item.mentions]
    found = _of_named_parts(found, stated.mention, query, statement, index)
    return _of_all_listed(_on_named_basis(found, query), query)


def subject_alone(phrase: Phrase, mention: Mention, tokens: Sequence[Token], index: Index) -> Phrase:
    """Return a phrase without the words that only stand beside its subject.

    Those are the group in "the largest item among the costs", and the segment in "sales were 5 as Cloud grew".
    """
    own, aside = (set(words_in(some)) for some in parted(tokens, mention.figure.start))
    names_part = not ideas_of([tuple(sorted(aside - own))]).isdisjoint(index.owners) and not index.places
    group = set(_group_in(tokens)).union(aside - own if names_part else ())
    subject = tuple(filter(None, (_less(run, group) for run in phrase.subject)))
    if subject == phrase.subject or phrase.operations[0] != "level" or not ideas_of(subject) - WEAK:
        return phrase
    near = tuple(filter(None, (_less(run, group) for run in phrase.near)))
    return replace(phrase, subject=subject, near=near, wording=_less(phrase.wording, group))


def _group_in(tokens: Sequence[Token]) -> Words:
    """Return the words for the group that something is ranked in. "The largest in sales" names a measure instead."""
    rank = next((at for at, token in enumerate(tokens) if token.is_in("ranking")), len(tokens))
    for link in range(rank + 1, min(rank + 4, len(tokens))):
        is_of = tokens[link].kind == "of" and (link == rank + 1 or tokens[link - 1].is_in("member"))
        if is_of or tokens[link].is_in("among") or (tokens[link].is_in("place") and tokens[link - 1].is_in("member")):
            return words_in(label_in(tokens[link:]))
    return ()


def label_in(tokens: Iterable[Token]) -> list[Token]:
    """Return the first tokens, as far as they can be a row's name."""
    return list(takewhile(lambda token: token.kind in _LABEL, tokens))


def _less(run: Words, dropped: set[str]) -> Words:
    return tuple(word for word in run if word not in dropped)


def _said_in(tokens: Iterable[Token]) -> frozenset[str]:
    return ideas_of([tuple(word for token in tokens for word in token.words)])


def _of_both_sides(
    found: list[Interpretation], stated: Stated, query: Query, statement: Statement, index: Index
) -> list[Interpretation]:
    """Return what "sales excluding Cloud" or "debt net of cash" may mean: a row that says so, or the difference.

    The difference only confirms a figure, since the words do not show that the one row is part of the other.
    """
    phrase = query.phrase
    if phrase.basis or not (sides := _sides(statement.tokens, stated.mention)):
        return found
    subject, joint, second = sides
    whole, other = ideas_of(subject) - WEAK, ideas_of([second]) - WEAK
    likeliest = (one.series.item for one in found[:3] if not whole.isdisjoint(one.series.item.ideas))
    if not whole or not other or any(_has_joint(item, joint) for item in likeliest):
        return found
    together = (*subject[-1], joint, *second)
    is_one_name = ideas_of([together]) != ideas_of([subject[-1], (joint,), second])  # the glossary has it whole
    is_result = joint in CLASSES["after"] and not other.isdisjoint(("tax", "financial", "interest"))
    if is_result or is_one_name or narrowed(query, (together,), None).named_concepts:
        return found
    rest = [one for one in found if not other <= one.series.item.ideas or whole - other <= one.series.item.ideas]
    apart = replace(query, phrase=replace(phrase, context=()))
    first, taken = (match(narrowed(apart, side, None), index).best for side in (subject, (second,)))
    if not taken or taken.probability < _LIKELY or not other <= taken.item.ideas:
        return rest
    allowed = rest if joint in CLASSES["after"] else []  # "after" may only say when
    if first and first.unit == taken.unit and joint not in CLASSES["adding"]:
        difference = replace(combined(DIFFERENCE, first, taken, "less"), signed=False)
        is_level = phrase.operations[0] == "level"
        allowed += (one for one in applied(phrase, [difference]) if one.quantity.amount.value > 0 or not is_level)
    return [one for one in allowed if stated.is_near(one.quantity.amount, printed=False)]


def _sides(tokens: Sequence[Token], mention: Mention) -> tuple[tuple[Words, ...], str, Words] | None:
    """Return the subject, the word that joins something to it in a figure's clause, and the words for that thing."""
    for at, token in enumerate(tokens[:-1]):
        first, last = sorted((token.start, mention.figure.start))
        is_pair = (*token.words, *tokens[at + 1].words) in (("net", "of"), ("other", "than"))
        is_in_subject = token.start == first and (is_pair or token.is_in("adding") or token.is_in("after"))
        if not (is_in_subject or token.is_in("excluding")) or any(t.figure and first < t.start < last for t in tokens):
            continue
        named = words_in(label_in(reversed(tokens[:at]))[::-1]) if token.start == first else ()
        if subject := (named,) if named else mention.phrase.subject if token.is_in("excluding") else ():
            return subject, token.words[0], words_in(label_in(tokens[at + 1 + is_pair :]))
    return None


def _has_joint(item: Item, joint: str) -> bool:
    """Return whether a row or a sentence is itself of something less, or plus, something else."""
    fact = item.facts[0]
    said = words(f"{fact.sentence or fact.label} {item.column} {fact.section[-1:]}")
    return joint in said or not CLASSES["excluding"].isdisjoint(said)


def _is_share_of_change(mention: Mention, tokens: Sequence[Token]) -> bool:
    """Return whether a figure is such as "80% of the increase", which no program works out."""
    following = [token for token in tokens if token.start >= mention.figure.end and not token.is_in("definite")][:2]
    return "share" in mention.phrase.operations and [token.kind for token in following] in (
        ["of", one] for one in MOVES
    )


def _is_multiple(mention: Mention, statement: Statement) -> bool:
    """Return whether a figure is such as "twice the heating is 5", which no row prints."""
    before = [token for token in statement.tokens if token.start < mention.figure.start]
    opening = words(statement.content.text)[:2]
    is_plain = bool(before) and before[-1].kind == "is" and not any(token.kind == "comma" for token in before)
    return is_plain and opening[0] in CLASSES["multiplying"] and opening[-1] not in ("year", "yearly")


def _of_named_parts(
    found: list[Interpretation], mention: Mention, query: Query, statement: Statement, index: Index
) -> list[Interpretation]:
    """Return them without the segments that the text names only in passing, if the whole company has that figure."""
    telling = {one.series.item: telling_words(query, one.series.item, index) for one in found}
    if not any(apart or (item.owners and item.group != STATISTICS) for item, apart in telling.items()):
        return found
    own, aside = parted(statement.tokens, mention.figure.start)
    passing, before = _said_in(aside), ideas_of([statement.carried.words]) - ideas_of(statement.carried.headings)
    if _is_about_company(own, mention, index):
        passing |= ideas_of(mention.phrase.background)
    elif mention.phrase.points_back or not statement.before:
        passing -= ideas_of(mention.phrase.background)
    else:  # the sentence before sets the segment only with its main words, and not for a total
        kept = _said_in(parted(statement.before.tokens, None)[0]) & before
        standing = ideas_of(statement.carried.headings).union(() if "total" in query.subject else kept)
        passing = (passing | before) - standing
    passing -= _said_in(own)

    def is_ruled_out(item: Item) -> bool:
        # A change that differs from the statements' may be the part of it that has the cause which is named.
        if (apart := telling[item]) and apart <= passing and (item.owners or not item.is_change):
            return True
        named = query.background.intersection(mark for part in item.owners for mark in marks_of(part))
        if not named or not named <= passing or item.group == STATISTICS:
            return False
        return any(not one.item.owners and _are_alike(item, one.item) for one in match(query, index).nearest)

    return [one for one in found if not is_ruled_out(one.series.item)]


def parted(tokens: Sequence[Token], figure: int | None) -> tuple[list[Token], list[Token]]:
    """Return a sentence's main tokens, and those of its causes and side clauses. `figure` is where the claim starts."""
    own, aside = list[Token](), list[Token]()
    for piece in _pieces(tokens):
        has_claim = any(token.start == figure for token in piece)
        if has_claim and (piece[0].is_in("relative") or piece[0].words == ("where",)):
            own, aside = [*own, *aside], []  # it is about what was just named
        is_after = piece[0].start > (figure if figure is not None else tokens[0].start)
        is_clause = is_after and (piece[0].kind == "and" or piece[0].is_in("digressing"))
        is_aside = piece[0].kind == "cause" or piece[0].is_in("relative") or is_clause
        (aside if is_aside and not has_claim else own).extend(piece)
    return own, aside


def _pieces(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Yield a sentence's stretches, which end at commas and where a cause or a side clause begins."""
    piece: list[Token] = []
    for token in tokens:
        if piece and (token.kind in ("comma", "cause") or token.is_in("digressing")):
            yield piece
            piece = []
        piece += [token] * (token.kind != "comma")
    yield from filter(None, [piece])


def _is_about_company(own: Sequence[Token], mention: Mention, index: Index) -> bool:
    """Return whether a claim is outright about the whole company, and does not point back to a segment."""
    if any(token.is_in("unit") or token.is_in("segment") or token.words == ("there",) for token in own):
        return False
    before = [token for token in own if token.start < mention.figure.start]
    return any(token.is_in("whole") for token in before) or not index.company_ideas.isdisjoint(_said_in(before))


def _are_alike(item: Item, other: Item) -> bool:
    """Return whether two items measure one thing, though perhaps for other parts or on other bases."""
    parts = ideas_of(tuple(words(part)) for part in item.owners)
    name, theirs = item.names[0].keys() - parts - WEAK, other.names[0].keys() - WEAK
    return bool(item.concept and item.concept == other.concept) or name == theirs or not name


def _on_named_basis(found: list[Interpretation], query: Query) -> list[Interpretation]:
    """Return them without a sentence's figure on another basis, if the sources also have it on the claim's."""

    def basis_of(one: Interpretation) -> str | None:
        basis = one.quantity.facts[0].dimensions.basis
        return None if basis == "restated" else basis or None

    wanted = query.basis or None
    right = [one for one in found if basis_of(one) == wanted]

    def has_rival(one: Interpretation) -> bool:
        kind = one.operation, one.quantity.amount.unit, one.series.item.owners
        alike = (
            other for other in right if (other.operation, other.quantity.amount.unit, other.series.item.owners) == kind
        )
        return any(_are_alike(one.series.item, other.series.item) for other in alike)

    def conflicts(one: Interpretation) -> bool:
        return bool(one.series.item.mentions) and basis_of(one) != wanted and None in (basis_of(one), wanted)

    return [one for one in found if not (conflicts(one) and has_rival(one))]


def _of_all_listed(found: list[Interpretation], query: Query) -> list[Interpretation]:
    """Return them without the single rows that are only one of the things in "heating and interest together"."""
    if not query.phrase.lists or query.phrase.operations[0] != "level" or query.phrase.base:
        return found
    things = {idea for idea in query.subject.keys() - WEAK if is_listed(idea)}
    rows = {one.series.item for one in found if not one.series.formula and not one.series.item.mentions}
    names = {row: name for row in rows if (name := row.names[0].keys() - WEAK) and name < things}
    is_summed = "sum" in query.phrase.operations
    if not is_summed and any(things <= row.ideas for row in rows):
        return found

    def is_term(row: Item) -> bool:
        others = (other for other in names.values() if names[row].isdisjoint(other) and other - row.ideas)
        return any(is_summed or things - {"cost"} <= names[row] | other for other in others)

    return [one for one in found if one.series.formula or one.series.item not in names or not is_term(one.series.item)]
