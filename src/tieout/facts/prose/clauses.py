"""Which of a sentence's words go with which of its figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise, takewhile

from tieout.facts.grammar import FILLER
from tieout.facts.prose.phrase import Words
from tieout.facts.prose.token import Token

_PAUSES = ("comma", "open", "close", "or", "dash")
_BREATHS = (*_PAUSES, "that")
_STOPS = ("break", "cause")
_TURNS = (*_PAUSES, *_STOPS, "and")
_LEADS = ("to", "from", "versus", "by")
_BINDS = ("of", "is", "part", "up", "down", "change")
_AFTER = (
    ("after",),
    ("efter",),
    ("nach",),
    ("men",),
)  # after a comma these start a clause; elsewhere they are a label's
_TELLING = ("word", "name", "until", "average", "sum", "age")


@dataclass(slots=True)  # as `Token`
class Clause:
    """A figure with its own stretch of the sentence. `lead` comes before `before`, set off by a comma."""

    figure: Token
    lead: Sequence[Token]
    before: Sequence[Token]
    after: Sequence[Token]
    opener: str  # the kind of token that parts it from the figure before

    @property
    def tokens(self) -> list[Token]:
        return [*self.lead, *self.before, *self.after]


def clauses_of(tokens: Sequence[Token]) -> list[Clause]:
    tokens = _with_nouns_first(list(_without_asides(tokens)))
    places = [at for at, token in enumerate(tokens) if token.figure]
    if not places:
        return []
    splits = [_split(tokens[a + 1 : b], _is_count(tokens[a])) for a, b in pairwise(places)]
    befores = [tokens[: places[0]], *(rest for _, rest in splits)]
    afters = [*(own for own, _ in splits), _tail(tokens[places[-1] + 1 :])]
    if splits and afters[-1] and afters[-1][0].kind == "close":  # in "571 (525) in 2024" the year is the first one's
        afters[-2:] = [*afters[-2], *afters[-1][1:]], ()
    if [token.words for token in befores[0]] == [("at",)]:
        afters[0] = [*afters[0], *_subject_after_comma(tokens[places[0] :])]
    return [
        Clause(tokens[at], *_nearest(before), after, before[0].kind if before and at != places[0] else "")
        for at, before, after in zip(places, befores, afters, strict=True)
    ]


def words_in(tokens: Sequence[Token]) -> Words:
    """The words that may name a subject, or nothing if they are all filler."""
    said = [word for token in tokens if token.kind in _TELLING for word in token.words]
    return () if FILLER.issuperset(said) else tuple(said)


def _with_nouns_first(tokens: list[Token]) -> list[Token]:
    """What is counted comes after last year's count, so "58 (54) members" becomes "58 members (54)"."""
    for at in range(len(tokens) - 4):
        kinds = tokens[at].figure and [token.kind for token in tokens[at + 1 : at + 4]]
        if kinds == ["open", "figure", "close"] and _is_count(tokens[at]):
            nouns = list(takewhile(lambda token: token.kind == "word", tokens[at + 4 :]))
            tokens[at + 1 : at + 4 + len(nouns)] = *nouns, *tokens[at + 1 : at + 4]
    return tokens


def _subject_after_comma(tokens: Sequence[Token]) -> Iterator[Token]:
    """As in "At 5 million, debt is high"."""
    rest = list(dropwhile(lambda token: token.kind != "comma", tokens))[1:]
    return takewhile(lambda token: token.kind == "word", rest)


def _without_asides(tokens: Sequence[Token]) -> Iterator[Token]:
    """Less the asides that hold no figure, and the commas that part nothing."""
    skipped = 0
    for at, token in enumerate(tokens):
        if token.kind == "word" and at >= skipped and token.words not in _AFTER and not token.period:
            yield token  # as most tokens are
            continue
        if token.kind == "open":
            end = next((i for i in range(at, min(at + 16, len(tokens))) if tokens[i].kind == "close"), None)
            if end and not any(inside.figure or inside.period for inside in tokens[at:end]):
                skipped = end + 1
        following = tokens[at + 1].kind if at + 1 < len(tokens) else ""
        if token.kind == "comma" and following and (end := _end_of_aside(tokens, at)):
            skipped = end + 1
        after_date = token.kind == "comma" and at and tokens[at - 1].period and following in ("to", "is", "versus")
        if at < skipped or after_date or (token.kind == "comma" and _sets_off_respectively(tokens, at)):
            continue
        previous = tokens[at - 1] if at else token
        if token.period and any(earlier.kind == "until" for earlier in tokens[max(0, at - 2) : at]):
            continue  # when a loan is due is not when its figures apply
        if previous.period and following == "period" and token.kind in ("and", "comma", "dash"):
            yield replace(token, kind="to")  # a list of periods parts no clauses
        else:
            yield replace(token, kind="break") if previous.kind == "comma" and token.words in _AFTER else token


def _end_of_aside(tokens: Sequence[Token], at: int) -> int | None:
    """The second comma of "Sales, helped by prices, rose to 5" and of "Spain, the largest market, gave 5"."""
    is_apposition = (
        tokens[at + 1].is_in("apposing")
        and not tokens[0].is_in("preposition")
        and words_in(tokens[:at])
        and not any(token.figure for token in tokens[:at])
    )
    if not is_apposition and tokens[at + 1].kind not in _STOPS:
        return None
    end = next((i for i in range(at + 1, min(at + 24, len(tokens) - 1)) if tokens[i].kind == "comma"), None)
    if not end or any(token.figure for token in tokens[at:end]):
        return None
    return end if tokens[end + 1].kind in (*_BINDS, *_LEADS) or tokens[end + 1].is_in("stating") else None


def _sets_off_respectively(tokens: Sequence[Token], at: int) -> bool:
    """As the commas of "5 and 7, respectively, of sales" do."""
    is_beside = any(token.words == ("respectively",) for token in tokens[max(0, at - 1) : at + 2])
    return is_beside and at + 3 < len(tokens) and any(token.kind == "of" for token in tokens[at + 1 : at + 4])


def _split(gap: Sequence[Token], counts: bool) -> tuple[Sequence[Token], Sequence[Token]]:
    """The stretch between two figures, parted into the first one's and the second one's."""
    pauses = [at for at, token in enumerate(gap) if token.kind in _PAUSES + _STOPS]
    ands = [at for at, token in enumerate(gap) if token.kind == "and"]
    leads = [at for at, token in enumerate(gap) if token.kind in _LEADS and not _names_period(gap[at + 1 :])]
    if ands and not words_in(gap[: ands[0]]) and ands[0] < min(pauses, default=len(gap)):
        cut = ands[0]
    elif pauses or ands:
        cut = pauses[0] if pauses else ands[-1]
    elif counts and (nouns := len(list(takewhile(lambda token: words_in([token]), gap)))):
        cut = nouns  # "48 flats of 3 600 m2"
    elif versus := [at for at in leads if gap[at].kind == "versus"]:
        cut = versus[0]
    elif leads and not words_in(gap[leads[-1] :]):
        moves = [at for at, token in enumerate(gap[: leads[-1]]) if at and token.kind in ("up", "down")]
        cut = moves[-1] if moves else leads[-1]
    else:
        cut = next((at for at, token in enumerate(gap) if token.kind in _BINDS or words_in([token])), len(gap))
        is_attached = cut == 0 and gap and gap[-1].kind not in _BINDS and gap[-1].words not in (("at",), ("pa",))
        cut = len(gap) if is_attached and gap[0].kind == "of" else cut
    return gap[:cut], gap[cut:]


def _is_count(token: Token) -> bool:
    return token.figure is not None and token.figure.amount.unit in (None, "items")


def _names_period(tokens: Sequence[Token]) -> bool:
    telling = (token for token in tokens if token.kind != "word" or words_in([token]))
    return next((token.kind in ("period", "earlier") for token in telling), False)


def _tail(tokens: Sequence[Token]) -> Sequence[Token]:
    """Up to where the sentence turns to something else."""
    for at in (at for at, token in enumerate(tokens) if token.kind in _TURNS):
        joins_labels = tokens[at].kind == "and" and words_in(tokens[at - 1 : at]) and words_in(tokens[at + 1 : at + 2])
        if not (joins_labels or _is_within_label(tokens, at) or _names_period(tokens[at + 1 :])):
            return tokens[:at]
    return tokens


def _is_within_label(tokens: Sequence[Token], at: int) -> bool:
    """Return whether a pause parts nothing: "property, plant and equipment", "loans, net", "fees that were paid"."""
    token, rest = tokens[at], tokens[at + 1 : at + 5]
    if not rest or not words_in(tokens[max(0, at - 1) : at]):
        return False
    if token.kind == "that":
        return rest[0].kind == "is" or rest[0].is_in("auxiliary")
    listed = [one.kind for one in rest if one.kind != "comma"]
    is_list = listed[:3] == ["word", "and", "word"] and words_in(rest[:1])
    return token.kind == "comma" and bool((rest[0].words == ("net",) and listed[1:2] != ["word"]) or is_list)


def _nearest(before: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]]:
    """What leads up to a figure since the last stop, parted at the last pause that has words after it."""
    stops = [at for at, token in enumerate(before) if token.kind in _STOPS and (at == 0 or words_in(before[at:]))]
    start = stops[-1] if stops else 0
    pauses = [at for at in range(start, len(before)) if before[at].kind in _BREATHS and words_in(before[at:])]
    opens_with_aside = bool(before[start:]) and before[start].is_in("preposition")
    pauses = [at for at in pauses if (opens_with_aside and at == pauses[0]) or not _is_within_label(before, at)]
    cut = pauses[-1] if pauses else start
    return before[start:cut], before[cut:]
