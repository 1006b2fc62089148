"""What each figure of a sentence means. A source's sentences and a draft's are read in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tieout.core.amounts import PERCENT
from tieout.core.dates import Period
from tieout.facts.grammar import SIGNS
from tieout.facts.prose.clauses import Clause, clauses_of, words_in
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.phrase import Operation, Phrase, Words
from tieout.facts.prose.timing import listed_periods, timing_of
from tieout.facts.prose.tokens import Token

_MOVES = {"up": 1, "down": -1, "change": 0}
_LONGEST_TAIL = 8  # words


@dataclass(frozen=True, slots=True)
class Mention:
    """A figure and what it claims. Figures of one sentence with the same `topic` are about the same thing."""

    figure: Figure
    phrase: Phrase
    topic: int
    label: str = ""  # the subject as it is written
    side: str = ""  # "to" or "from", for a level at either end of a change
    hedge: str | None = None
    move: Token | None = None  # the word that says which way it went
    sign: Token | None = None  # the word that says which side of zero it is on; its kind is "up" or "down"

    @property
    def is_change(self) -> bool:
        return self.phrase.operations[0] in ("change", "cagr", "gap")


@dataclass(frozen=True, slots=True)
class Carried:
    """What a sentence takes over from the headings and sentences before it."""

    headings: tuple[Words, ...] = ()
    subject: tuple[Words, ...] = ()
    label: str = ""
    words: Words = ()
    period: Period | None = None

    def after(self, tokens: Sequence[Token], mentions: Sequence[Mention]) -> "Carried":
        said = words_in(tokens)
        subject, label = (mentions[0].phrase.subject, mentions[0].label) if mentions else ((said,), " ".join(said))
        return Carried(self.headings, subject, label, said + self.words[:30], timing_of(tokens).period or self.period)


def mentions_in(text: str, tokens: Sequence[Token], carried: Carried) -> list[Mention]:
    clauses, mentions = clauses_of(tokens), list[Mention]()
    if not clauses:
        return []
    around = Phrase(context=(words_in(tokens),), background=(*carried.headings, carried.words))
    for clause in clauses:
        mentions.append(_mention(text, clause, around, mentions[-1] if mentions else None, len(mentions)))
    named = next((mention for mention in mentions if mention.phrase.subject), None)
    subject, label = (named.phrase.subject, named.label) if named else (carried.subject, carried.label)
    for at, mention in enumerate(mentions):
        if not mention.phrase.subject:
            topic = named.topic if named else mention.topic
            mentions[at] = replace(mention, phrase=replace(mention.phrase, subject=subject), label=label, topic=topic)
    return _respectively(text, _timed(mentions, clauses, tokens, carried.period), clauses, tokens)


def _mention(text: str, clause: Clause, around: Phrase, previous: Mention | None, number: int) -> Mention:
    figure = clause.figure.figure
    assert figure
    before, after, other = _subject_and_other(clause)
    continues = previous if previous and not words_in(before) else None
    operations, side, move = _operations(clause, continues, bool(other))
    own, tail, lead = words_in(before), words_in(after)[:_LONGEST_TAIL], words_in(clause.lead)
    subject: tuple[Words, ...] = own, tail, clause.figure.words
    near: tuple[Words, ...] = (lead,)
    topic, label = number, _written(text, before, after)
    sign = _sign([*clause.lead, *before]) or _sign(after[:3])
    if continues and not (tail and _is_named_after(after)):
        inherited = continues.phrase
        sign = sign or continues.sign
        if tail and operations[0] == "level":  # "and 5 million in Norway"
            near = inherited.subject
        else:
            subject, near = (*inherited.subject, clause.figure.words), (*inherited.near, tail)
            topic, label, other = continues.topic, continues.label, other or inherited.other
    phrase = replace(
        around,
        subject=tuple(dict.fromkeys(filter(None, subject))) if own or tail or continues else (),
        near=tuple(filter(None, near)),
        other=other,
        operations=operations,
        unit=clause.figure.note or figure.amount.unit,
        sign=_MOVES[sign.kind] if sign else 0,
    )
    return Mention(figure, phrase, topic, label, side, clause.figure.hedge, move, sign)


def _subject_and_other(clause: Clause) -> tuple[Sequence[Token], Sequence[Token], Words]:
    """The tokens that name the subject, before and after the figure, and what it is a share of or set against."""
    before, after, figure = clause.before, clause.after, clause.figure
    is_ratio = figure.note == "times" or bool(figure.figure and figure.figure.amount.unit == PERCENT)
    kinds = [token.kind for token in before]
    if "portion" in kinds:
        cut = kinds.index("portion")
        if words_in(before[:cut]):
            return before[:cut], after, words_in(before[cut:])
        cut = next((at for at in range(cut, len(kinds)) if kinds[at] in ("to", "versus")), len(kinds))
        return before[:cut], after, words_in(before[cut:])
    if is_ratio and after and (after[0].kind == "of" or figure.note == "times") and figure.note != "points":
        verb = next((at for at, token in enumerate(after) if token.kind in ("is", "from")), len(after))
        return before, after[verb:], words_in(after[:verb])  # "30% of sales came from Europe"
    than = next((at for at, token in enumerate(after) if token.kind in ("versus", "from")), len(after))
    if than < len(after) and after[than].kind == "versus":
        compares = than and after[0].kind in _MOVES and not any(t.period or t.kind == "earlier" for t in after[than:])
        return before, after[:than], words_in(after[than:]) if compares else ()
    return before, after, ()


def _is_named_after(after: Sequence[Token]) -> bool:
    """As in "5 million of cash", "a 3% rise in sales" and "400 employees"."""
    first = after[0]
    return first.kind == "of" or bool(words_in([first])) or (first.kind in _MOVES and bool(words_in(after[1:3])))


def _operations(
    clause: Clause, continues: Mention | None, has_other: bool
) -> tuple[tuple[Operation, ...], str, Token | None]:
    """What the words select, which end of a change a level is, and the word for the change."""
    figure, before = clause.figure.figure, [t for t in clause.before if t.kind != "word" or words_in([t])]
    assert figure
    kinds, everywhere = [token.kind for token in before], {token.kind for token in clause.tokens}
    last, is_percent = kinds[-1] if kinds else "", figure.amount.unit == PERCENT
    moves = [token for token in before if token.kind in _MOVES]
    move = next((token for token in reversed(moves) if token.kind != "change"), moves[-1] if moves else None)
    trailing = next((t for t in clause.after[:2] if t.kind in _MOVES and (t is clause.after[0] or not move)), None)
    if figure.told_as == "growth":
        return ("change",), "", None
    if "cagr" in everywhere and is_percent:
        return ("cagr", "level"), "", move
    if trailing and last not in ("to", "from"):
        return ("gap",) if has_other else ("change",), "", trailing
    level: tuple[Operation, ...] = ("share", "level") if has_other or "portion" in kinds else ("level",)
    level = (*level, *(operation for operation in ("average", "sum") if operation in everywhere))
    if last == "from" or ("versus" in kinds[:2] and clause.opener and not move):
        if continues and continues.is_change and last != "from" and continues.phrase.unit == figure.amount.unit:
            return ("change", *level), "from", None  # "grew 5%, against 3% the year before"
        return level, "from", None
    if last == "to":
        return level, "to", move or (continues.move if continues else None)
    if move or (last == "by" and continues and continues.move):
        move = move or (continues.move if continues else None)
        named_between = move in before and words_in(before[before.index(move) :]) and last != "by"
        return ("change", *level) if named_between else ("change", *level[:has_other]), "", move
    if continues and not has_other and not words_in(clause.after[:2]):
        if continues.is_change:
            return continues.phrase.operations, "", continues.move
        if clause.opener == "open" and figure.amount.unit == continues.figure.amount.unit:
            return continues.phrase.operations, "from", None  # last year's figure, in brackets
        if is_percent and continues.figure.amount.unit != PERCENT:
            return ("level", "change") if figure.signed else ("level", "share", "change"), "", None
        return continues.phrase.operations, "", None
    return level, "", None


def _sign(tokens: Sequence[Token]) -> Token | None:
    """The last word that names a side of zero."""
    texts = [" ".join(token.words) for token in tokens]
    for at in reversed(range(len(tokens))):
        if found := SIGNS.at(texts, at):
            kind, end = "up" if found[0] > 0 else "down", at + found[1]
            return Token(kind, tokens[at].start, tokens[end - 1].end, tuple(texts[at:end]))
    return None


def _written(text: str, *runs: Sequence[Token]) -> str:
    telling = ([token for token in run if words_in([token])] for run in runs)
    return " ".join(text[run[0].start : run[-1].end] for run in telling if run)


def _timed(
    mentions: list[Mention], clauses: Sequence[Clause], tokens: Sequence[Token], carried: Period | None
) -> list[Mention]:
    """A figure's own period, or else that of another on its topic, of the figure before, or of the sentence."""
    afters = [timing_of(clause.after) for clause in clauses]
    befores = [timing_of([*clause.lead, *clause.before]) for clause in clauses]
    opening = timing_of([token for token in tokens if token.end <= clauses[0].figure.start])
    own = [
        (after.period or (after.base if mention.side == "from" else None))
        or (before.base or (before.period if at else None) if mention.side == "from" else before.period)
        for at, (mention, before, after) in enumerate(zip(mentions, befores, afters, strict=True))
    ]
    ends = [period if mention.side != "from" else None for mention, period in zip(mentions, own, strict=True)]
    standing = opening.period or next(filter(None, ends), None) or carried
    timed = []
    for at, (mention, before, after) in enumerate(zip(mentions, befores, afters, strict=True)):
        peers = sorted((i for i, m in enumerate(mentions) if m.topic == mention.topic), key=lambda i: abs(i - at))
        period = next((ends[i] for i in peers if ends[i]), None) or standing
        bases = (afters[i].base or befores[i].base or (own[i] if mentions[i].side == "from" else None) for i in peers)
        base = next(filter(None, bases), None) or opening.base
        base = base if base != period else None
        if mention.side == "from" and (len(peers) > 1 or own[at] or after.earlier or before.earlier or not at):
            start = own[at] or base
            phrase = replace(mention.phrase, period=start or period, earlier=not start)
        else:
            earlier = not mention.is_change and not own[at] and (after.earlier or before.earlier)
            earlier = earlier and not any(token.kind in ("versus", "from") for token in clauses[at].after)
            phrase, standing = replace(mention.phrase, period=period, base=base, earlier=earlier), period
        timed.append(replace(mention, phrase=phrase))
    return timed


def _respectively(
    text: str, mentions: list[Mention], clauses: Sequence[Clause], tokens: Sequence[Token]
) -> list[Mention]:
    """A list of figures, paired off with a list of as many periods or subjects."""
    starts = [
        at for at, c in enumerate(clauses) if not c.opener or not _only_joins([*clauses[at - 1].after, *c.before])
    ]
    for start, end in zip(starts, [*starts[1:], len(clauses)], strict=True):
        first, last = clauses[start], clauses[end - 1]
        if end - start < 2 or len({mention.figure.amount.unit for mention in mentions[start:end]}) > 1:
            continue
        sides = [t for t in tokens if t.start >= last.figure.end], [t for t in tokens if t.end <= first.figure.start]
        periods = next((found for side in sides if len(found := listed_periods(side)) == end - start), None)
        subjects = _listed([*first.lead, *first.before]), _listed(sides[0])
        runs = next((found[start - end :] for found in subjects if len(found) >= end - start), None)
        lead = mentions[start].phrase
        for at in range(start, end):
            if periods:
                phrase = replace(lead, period=periods[at - start], base=None)
                mentions[at] = replace(
                    mentions[at], phrase=phrase, topic=mentions[start].topic, label=mentions[start].label
                )
            elif runs and _is_respective(tokens):
                phrase = replace(lead, subject=(words_in(runs[at - start]),), near=())
                mentions[at] = replace(mentions[at], phrase=phrase, topic=at, label=_written(text, runs[at - start]))
    return mentions


def _only_joins(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and all(token.kind in ("comma", "and") for token in tokens)


def _is_respective(tokens: Sequence[Token]) -> bool:
    return any(word in ("respectively", "respektive", "bzw", "beziehungsweise") for t in tokens for word in t.words)


def _listed(tokens: Sequence[Token]) -> list[list[Token]]:
    runs = (list(run) for joins, run in groupby(tokens, key=lambda token: token.kind in ("comma", "and")) if not joins)
    return [run for run in runs if words_in(run)]
