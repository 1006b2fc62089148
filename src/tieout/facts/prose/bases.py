"""The basis of each figure in a sentence: in "grew 9%, or 11% ex-FX" only the second is at constant currency."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from tieout.facts.dimensions import BASES, RESET, dimensions_of
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.phrase import Words
from tieout.facts.prose.stretches import Stretch
from tieout.facts.prose.token import Token

_NOUNS = (("basis",), ("terms",))
_LONGEST_PHRASE = 7  # tokens
_REACH = 4  # words after a figure


def names_basis(runs: Sequence[Words]) -> bool:
    return dimensions_of([word for run in runs for word in run]).basis is not None


def with_bases_apart(tokens: Sequence[Token]) -> Sequence[Token]:
    """Return the tokens, with one of the kind "basis" for each phrase that names a basis and is no part of a label."""
    apart, at = list[Token](), 0
    while at < len(tokens):
        end = at + _basis_length(tokens, at)
        has_noun = at < end < len(tokens) and tokens[end].words in _NOUNS
        is_verb = end == at + 1 and tokens[at].words == ("reported",) and not (at and tokens[at - 1].figure)
        is_in_label = at < end < len(tokens) and _goes_on(tokens[end])
        if end == at or (not has_noun and (is_verb or is_in_label)):
            apart.append(tokens[at])
            at += 1
            continue
        end += has_noun
        apart.append(Token("basis", tokens[at].start, tokens[end - 1].end, _said(tokens[at:end])))
        at = end
    return apart


def _goes_on(token: Token) -> bool:
    """Return whether a token goes on with a label, as in "adjusted EPS" and "organic growth"."""
    return bool(words_in([token]) or token.period or token.is_in("growth"))


def _basis_length(tokens: Sequence[Token], at: int) -> int:
    """Return how many tokens the name of a basis has that starts at one, or 0."""
    if not tokens[at].words or tokens[at].words[0] not in BASES.first_words or tokens[at].figure:
        return 0
    run = list(takewhile(lambda token: token.words and not token.figure, tokens[at : at + _LONGEST_PHRASE]))
    basis, length = BASES.at(_said(run), 0) or (RESET, 0)
    ends = (count for count in range(1, len(run) + 1) if len(_said(run[:count])) == length)
    return next(ends, 0) if basis or not {"gaap", "reported"}.isdisjoint(_said(run)[:length]) else 0


def bases_of(stretches: Sequence[Stretch], carried: Sequence[Words]) -> list[str | None]:
    """Return each figure's basis. `carried` is the subject, if it comes from the sentence before."""
    heads = [_basis_in(list(_without_causes(stretch.head))) for stretch in stretches]
    tails = [_basis_after(stretch) for stretch in stretches]
    opening = [token for token in stretches[0].head if token.kind == "basis"]
    standing = _basis_in(opening) or dimensions_of([word for run in carried for word in run]).basis or None
    bases: list[str | None] = []
    for at, stretch in enumerate(stretches):
        said = [tails[at], heads[at]]
        after, before = stretches[at + 1 : at + 2], stretches[at - 1] if at else None
        if after and after[0].topic == stretch.topic and after[0].role.side == "to" and stretch.role.is_change:
            said.append(tails[at + 1])  # "rose 5% to $3 on an adjusted basis"
        if before and before.topic == stretch.topic and (stretch.role.side == "from" or not before.role.is_change):
            said.append(bases[-1])  # "$3 on an adjusted basis, up 5%"
        said += heads[stretch.topic], standing
        bases.append(next((basis for basis in said if basis is not None), None))
    return bases


def _basis_after(stretch: Stretch) -> str | None:
    """Return the basis that follows a figure, alone or in a name: "5m of adjusted profit"."""
    tail = stretch.near_tail
    if adverbs := [token for token in tail if token.kind == "basis"]:
        return _basis_in(adverbs)
    name = list(takewhile(lambda token: token.kind in ("word", "of", "period"), tail))
    return _basis_in(name[:_REACH]) if "share" not in stretch.role.operations else None


def _basis_in(tokens: Sequence[Token]) -> str | None:
    said = _said(tokens)
    basis = dimensions_of(said).basis
    if basis != RESET:
        return basis
    telling = (token for token in tokens if token.words and not token.is_in("definite"))
    opens_label = next((token.words == ("reported",) for token in telling if token.kind == "word"), False)
    return RESET if "gaap" in said or opens_label or any(token.kind == "basis" for token in tokens) else None


def _without_causes(head: Sequence[Token]) -> Iterator[Token]:
    """Yield what leads up to a figure, less such phrases as "despite weak organic growth,"."""
    commas = [at for at, token in enumerate(head) if token.kind == "comma"]
    until = -1
    for at, token in enumerate(head):
        if token.kind in ("cause", "break") and token.words:
            until = next((comma for comma in commas if comma > at), until)
        if at > until or token.kind == "basis":
            yield token


def _said(tokens: Sequence[Token]) -> Words:
    return tuple(word for token in tokens for word in token.words)
