"""What each figure of a sentence means. A source's sentences and a draft's are read in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, permutations, takewhile, zip_longest

from tieout.core.amounts import PERCENT
from tieout.core.periods import Period
from tieout.facts.grammar import CLASSES, FILLER, SIGNS
from tieout.facts.prose.bases import bases_of, names_basis, with_bases_apart
from tieout.facts.prose.clauses import Clause, clauses_of, words_in
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.lists import paired_lists
from tieout.facts.prose.moods import scenarios_of
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.prose.roles import MOVES, Role, role_of
from tieout.facts.prose.stretches import per_of, steps_of, stretches_of
from tieout.facts.prose.timing import timing_of, timings_of
from tieout.facts.prose.token import Token, wording_of
from tieout.facts.terms import is_listed, places, terms_of

_ASIDE = ("basis", "sequential", "per")  # kinds of token that qualify a figure, and give a sentence no structure
_LONGEST_TAIL, _LONGEST_CHAIN = 8, 60  # words


@dataclass(slots=True, unsafe_hash=True)  # as `Token`
class Mention:
    """A figure and what it claims. Figures of one sentence with the same `topic` are about the same thing."""

    figure: Figure
    phrase: Phrase
    topic: int
    role: Role
    label: str = ""  # the subject as it is written
    hedge: str | None = None
    sign: Token | None = None  # the word that says which side of zero it is on; its kind is "up" or "down"
    is_undated: bool = False  # its sentence names no period, so any that it has was carried over
    is_denied: bool = False  # the words rule out the figure itself, as "did not reach" does and "at most" does not

    @property
    def is_change(self) -> bool:
        return self.role.is_change


@dataclass(frozen=True, slots=True)
class Carried:
    """What a sentence takes over from the headings and sentences before it."""

    headings: tuple[Words, ...] = ()
    subject: tuple[Words, ...] = ()
    label: str = ""
    words: Words = ()
    period: Period | None = None
    heading_period: Period | None = None  # the one that a heading or a line such as "For 2023:" has set
    scale: int | None = None  # the one that a remark such as "(in thousands)" has set
    listed: tuple[Period, ...] = ()  # the last periods that were named side by side

    def after(self, tokens: Sequence[Token], mentions: Sequence[Mention]) -> "Carried":
        said = words_in(tokens)
        subject, label = (mentions[0].phrase.subject, mentions[0].label) if mentions else ((said,), " ".join(said))
        opening = list(takewhile(lambda token: not words_in([token]), tokens))
        period = _period_told(tokens, mentions) if mentions else timing_of(opening).period  # not "It was built in 1962"
        if period and self.period and not said:  # in a list of years, the latest goes on standing
            period = max(period, self.period, key=lambda one: one.order)
        words = said + self.words[:_LONGEST_CHAIN] if not said or _points_back(tokens) else said
        return replace(self, subject=subject, label=label, words=words, period=period or self.period_for(tokens))

    def period_for(self, tokens: Sequence[Token]) -> Period | None:
        kinds = {token.kind for token in tokens}
        if self.period and "later" in kinds:
            return self.period.years_on(1)
        return None if "now" in kinds else self.period


def _points_back(tokens: Sequence[Token]) -> bool:
    """Return whether a sentence stays with the one before: "Its margin", "The segment's sales"."""
    opening = takewhile(lambda token: not words_in([token]), tokens)
    return any(token.is_in("pointing") for token in opening) or any(
        first.is_in("demonstrative") and second.is_in("unit") for first, second in pairwise(tokens)
    )


def _period_told(tokens: Sequence[Token], mentions: Sequence[Mention]) -> Period | None:
    """The one that a sentence is about. A year that it only looks back to is not carried on."""
    named = timing_of(tokens).period
    main = next((mention.phrase.period for mention in mentions if mention.role.side != "from"), None)
    return max(main, named, key=lambda one: one.order) if main and named else None


def _going_on_from(mentions: Sequence[Mention], clause: Clause) -> Mention | None:
    """The figure before. In "$5m ($0.10 per share), against $4m" the one per share is an aside."""
    is_total = clause.figure.figure is not None and clause.figure.figure.amount.scale > 1
    totals = (mention for mention in reversed(mentions) if not (is_total and "/" in (mention.role.unit or "")))
    return next(totals, mentions[-1] if mentions else None)


def mentions_in(text: str, tokens: Sequence[Token], carried: Carried) -> list[Mention]:
    if not any(token.figure for token in tokens):
        return []
    background = *carried.headings, carried.words
    around = Phrase(context=(words_in(tokens),), background=background, points_back=_points_back(tokens))
    has_basis = names_basis((*(token.words for token in tokens), *carried.subject))
    tokens = with_bases_apart(tokens) if has_basis else tokens
    clauses, mentions = clauses_of([token for token in tokens if token.kind not in _ASIDE]), list[Mention]()
    for clause in clauses:
        mentions.append(_mention(text, clause, around, _going_on_from(mentions, clause), len(mentions)))
    named = next((mention for mention in mentions if mention.phrase.subject), None)
    subject, label = (named.phrase.subject, named.label) if named else (carried.subject, carried.label)
    for at, mention in enumerate(mentions):
        if not mention.phrase.subject:
            topic = named.topic if named else mention.topic
            mentions[at] = replace(mention, phrase=replace(mention.phrase, subject=subject), label=label, topic=topic)
    for start, end in permutations(range(len(mentions)), 2) if len(mentions) < _LONGEST_TAIL else ():
        first, second = mentions[start], mentions[end]  # "was 7, up from 5": the word beside one end is for both
        is_pair = first.topic == second.topic and first.role.side == "from" and second.role.side != "from"
        if is_pair and first.role.move and not second.role.move and not second.is_change:
            mentions[end] = replace(second, role=replace(second.role, side="to", move=first.role.move))
    periods: dict[int, Period] = {}
    for members, listed, subjects in paired_lists(clauses, tokens):
        first = mentions[members[0]]
        # In "sales in Spain and Italy", what comes before "in" goes for both.
        shared = words_in(list(takewhile(lambda token: not token.is_in("place"), subjects[0]))) if subjects else ()
        shared = shared if subjects and shared != words_in(subjects[0]) else ()
        periods.update(zip(members, listed, strict=False))
        for at, run in zip_longest(members, subjects):
            phrase = replace(first.phrase, subject=(words_in(run),), near=(shared,)) if run else first.phrase
            topic, label = (at, _written(text, run)) if run else (first.topic, first.label)
            mentions[at] = replace(mentions[at], phrase=phrase, topic=topic, label=label, role=first.role)
    timings = timings_of(clauses, [(m.topic, m.role) for m in mentions], tokens, periods, carried.period_for(tokens))
    stretches = stretches_of(clauses, [(m.topic, m.role) for m in mentions], tokens)
    undated, wordings = not any(token.period for token in tokens), [wording_of(one.tokens) for one in stretches]
    bases = bases_of(stretches, () if named else carried.subject) if has_basis else [None] * len(mentions)
    kinds = {token.kind for token in tokens}
    steps = steps_of(stretches) if "sequential" in kinds else [0] * len(mentions)
    aspects = zip(mentions, timings, steps, bases, scenarios_of(stretches), strict=True)
    for at, (mention, timing, step, basis, scenario) in enumerate(aspects):
        when = timing.stepped(step, mention.role) if step else timing
        adverbs = [token.words for token in stretches[at].tokens if token.kind == "basis"] if basis else []
        phrase = replace(
            mention.phrase,
            near=(*mention.phrase.near, *adverbs),
            period=when.period,
            base=when.base,
            earlier=when.earlier,
            sequential=bool(step),
            per=per_of(stretches, at) if "per" in kinds else None,
            basis=basis,
            scenario=scenario,
            wording=wordings[at] if mention.topic == at else wordings[mention.topic] + wordings[at],
        )
        mentions[at] = replace(mention, phrase=phrase, is_undated=undated)
    return mentions


def _mention(text: str, clause: Clause, around: Phrase, previous: Mention | None, number: int) -> Mention:
    figure = clause.figure.figure
    assert figure
    before, after, other = _subject_and_other(clause)
    continues = previous if previous and not words_in(before) else None
    role = role_of(clause, continues.role if continues else None, bool(other))
    own, tail, lead = words_in(before), words_in(after)[:_LONGEST_TAIL], words_in(clause.lead)
    subject: tuple[Words, ...] = own, tail, clause.figure.words
    near: tuple[Words, ...] = (lead,)
    topic, label = number, _written(text, before, after)
    if (
        role.unit in (None, "items") and words_in(after[:1]) and tail[0] not in CLASSES["people"]
    ):  # "The house has 48 flats"
        subject, near = (tail,), (lead, own)
    sign = _sign([*clause.lead, *before]) or _sign(after[:3])
    is_per_unit = "per" in (*clause.figure.words[:1], *tail[:1])
    if (
        continues and is_per_unit and not ("/" in (role.unit or "") and role.unit == continues.role.unit)
    ):  # "or 600 per square metre"
        subject, label = (*continues.phrase.subject, (*clause.figure.words, *tail)), continues.label
        sign = sign or continues.sign
    elif continues and not (tail and (_is_named_after(after) or _is_another_line(before, tail, continues))):
        inherited = continues.phrase
        sign = sign or continues.sign
        if (
            tail and role.side != "to" and (not role.is_change or role.unit == continues.role.unit)
        ):  # "and 5 million in Norway"
            near, other = inherited.subject, other or inherited.other
        else:
            subject, near = (*inherited.subject, clause.figure.words), (*inherited.near, tail)
            is_same = not other or inherited.other in ((), other)
            topic, label, other = continues.topic if is_same else number, continues.label, other or inherited.other
    has_and = any(token.kind == "and" for token in (*clause.lead[1:], *before[1:], *after))
    phrase = replace(
        around,
        subject=tuple(dict.fromkeys(filter(None, subject))) if own or tail or continues else (),
        near=tuple(filter(None, near)),
        other=other,
        operations=role.operations,
        unit=role.unit,
        lists=has_and or bool(continues and continues.phrase.lists),
        sign=MOVES[sign.kind] if sign else 0,
    )
    return Mention(figure, phrase, topic, role, label, clause.figure.hedge, sign, is_denied=clause.figure.is_denied)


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
    if is_ratio and (leading := [token.kind for token in clause.lead])[:1] == ["portion"]:  # "As a share of sales, "
        return before, after, words_in(clause.lead[: leading.index("comma") if "comma" in leading else None])
    than = next((at for at in range(1, len(kinds)) if kinds[at] == "versus" and kinds[at - 1] in MOVES), 0)
    if than and kinds[-1] == "by" and words_in(before[than:]):  # "was higher than China's by 5"
        return before[:than], after, words_in(before[than:])
    if is_ratio and after and (after[0].kind == "of" or figure.note == "times") and figure.note != "points":
        verb = next(
            (
                at
                for at, token in enumerate(after)
                if token.kind in ("is", "from") or (token.is_in("leading_on") and words_in(after[:at]))
            ),
            len(after),
        )
        return before, after[verb:], words_in(after[:verb])  # "30% of sales came from Europe"
    than = next((at for at, token in enumerate(after) if token.kind in ("versus", "from")), len(after))
    if than < len(after) and after[than].kind == "versus":
        when = next(
            (at for at in range(than, len(after)) if after[at].period or after[at].kind == "earlier"), len(after)
        )
        other = tuple(word for word in words_in(after[than:when]) if word not in CLASSES["time"])
        return (
            before,
            after[:than],
            other if after[0].kind in MOVES and set(other) - FILLER - set(words_in(before)) else (),
        )
    return before, after, ()


def _is_another_line(before: Sequence[Token], tail: Words, previous: Mention) -> bool:
    """As in "and has 5 million in cash", and in "had 7 million in assets and 5 million in debt"."""
    if any(token.is_in("having") for token in before):
        return True
    first, *named = previous.phrase.subject or ((),)
    is_owners = bool(named) and any(word in CLASSES["having"] for word in first)
    return is_owners and any(is_listed(term.idea) and term.idea not in places() for term in terms_of(tail))


def _is_named_after(after: Sequence[Token]) -> bool:
    """As in "5 million of cash", "a 3% rise in sales" and "400 employees"."""
    first = after[after[0].words == ("respectively",) and len(after) > 1]
    return first.kind == "of" or bool(words_in([first])) or (first.kind in MOVES and bool(words_in(after[1:3])))


def _sign(tokens: Sequence[Token]) -> Token | None:
    """The last word that names a side of zero."""
    texts = [" ".join(token.words) for token in tokens]
    for at in () if SIGNS.first_words.isdisjoint(texts) else reversed(range(len(tokens))):
        if found := SIGNS.at(texts, at):
            kind, end = "up" if found[0] > 0 else "down", at + found[1]
            return Token(kind, tokens[at].start, tokens[end - 1].end, tuple(texts[at:end]))
    return None


def _written(text: str, *runs: Sequence[Token]) -> str:
    ends = ([next((token for token in way if words_in([token])), None) for way in (run, run[::-1])] for run in runs)
    return " ".join(text[first.start : last.end] for first, last in ends if first and last)
