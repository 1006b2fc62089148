"""A sentence as a row of tokens: figures, periods, the cues that give it structure, and words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.core.amounts import PERCENT, Amount
from tieout.core.dates import Period
from tieout.core.numbers import Convention
from tieout.core.text import bare, words
from tieout.core.units import CURRENCIES
from tieout.facts.grammar import CUES, HEDGES
from tieout.facts.prose.figures import Figure, find_figures, find_names, find_worded
from tieout.facts.prose.periods import find_periods

_WORD = re.compile(r"[^\W_]+")
_PIECE = re.compile(r"[^\W_]+|[,;:()]| - |(?<=\d|%)-(?=[\d$€£])|%")
_MARKS = {",": "comma", ";": "break", ":": "is", "(": "open", ")": "close", " - ": "comma", "-": "dash", "%": "word"}
_MOVES = ("hojning", "sankning", "okning", "minskning", "tillvaxt", "wachstum", "anstieg", "ruckgang", "steigerung")
_ENDS_IN_MOVE = re.compile(rf"(\w{{3,}}?)({'|'.join(_MOVES)})(?:en)?")
_BY_NEIGHBOURS = {"above", "below", "at", "over", "von", "zu", "ab", "zuruck"}
_SPLIT_VERBS = {"nahm", "nahmen", "nimmt", "legte", "legten", "ging", "gingen", "geht"}
_BEFORE_A_RISE = ("went", "was", "were", "is", "add", "adds", "added")  # after these "up to 5" is no bound
_REACH = 24  # tokens
_AFTER_FIGURE = ("points", "basis_points", "times")


@dataclass(frozen=True, slots=True)
class Token:
    """`kind` is "figure", "period", "name", "word", a punctuation mark's name, or a cue's from grammar.toml."""

    kind: str
    start: int
    end: int
    words: tuple[str, ...] = ()
    period: Period | None = None
    figure: Figure | None = None
    note: str | None = None  # for a figure "points" or "times", and for a name what it is
    hedge: str | None = None


def tokens_of(text: str, convention: Convention, given: Sequence[Token] = ()) -> list[Token]:
    """`given` are stretches that the caller has read already, such as citations."""
    folded = _fold(text)
    taken, tokens = bytearray(len(text)), list[Token]()

    def take(token: Token) -> None:
        if not any(taken[token.start : token.end]):
            taken[token.start : token.end] = b"\1" * (token.end - token.start)
            tokens.append(token)

    for token in (*given, *_measuring(text, folded, convention)):
        take(token)
    pieces = (piece for piece in _PIECE.finditer(folded) if 1 not in taken[piece.start() : piece.end()])
    tokens += (token for piece in pieces for token in _plain(piece, text))
    tokens.sort(key=lambda token: token.start)
    tokens = list(_with_cues(_with_hedges(tokens)))
    return _with_ranges(_with_units(list(_without_attached(_with_points(tokens), given))))


def _plain(piece: re.Match[str], text: str) -> Iterator[Token]:
    """A mark or a word. A compound that ends in "increase" is two words."""
    (start, end), written = piece.span(), piece[0]
    if written in _MARKS:
        yield Token(_MARKS[written], start, end)
    elif len(written) > 8 and (move := _ENDS_IN_MOVE.fullmatch(written)):
        yield Token("word", start, start + move.end(1), (move[1],))
        yield Token("word", start + move.end(1), end, (move[2],))
    else:
        yield Token("word", start, end, ("usa" if text[start:end] == "US" else written.casefold(),))


def _fold(text: str) -> str:
    folded = bare(text).lower()
    return folded if len(folded) == len(text) else "".join(letter.lower()[0] for letter in bare(text))


def _measuring(text: str, folded: str, convention: Convention) -> Iterator[Token]:
    """The surest readings first, since each takes its stretch from the later ones."""
    periods = list(find_periods(folded, convention))
    names = [
        Token("name", start, end, tuple(words(folded[start:end])), note=kind) for kind, start, end in find_names(folded)
    ]
    yield from (name for name in names if name.note in ("a web address", "a reference"))
    yield from (Token("period", start, end, period=period) for period, start, end in periods if period)
    yield from (Token("name", start, end, note="a date") for period, start, end in periods if not period)
    yield from names
    for figure in (*find_figures(text, folded, convention), *find_worded(folded, list(_WORD.finditer(folded)))):
        if (glued := _WORD.match(folded, figure.end)) and not figure.amount.unit and not CUES.at([glued[0]], 0):
            name = folded[figure.start : glued.end()]
            yield Token("name", figure.start, glued.end(), tuple(words(name)), note="a name")
        else:
            per = re.split(r"/| per ", folded[figure.digits[1] : figure.end], maxsplit=1)[1:]
            said = ("per", *words(per[0])) if per else ("shares",) if figure.amount.unit == "shares" else ()
            yield Token("figure", figure.start, figure.end, said, figure=figure)


def _with_hedges(tokens: list[Token]) -> list[Token]:
    """A hedge joins the figure that follows it."""
    texts, hedged, at = _texts(tokens), list[Token](), 0
    while at < len(tokens):
        hedge, length = HEDGES.at(texts, at) or ("", 0)
        is_rise = texts[at] == "up" and at and texts[at - 1] in _BEFORE_A_RISE
        is_hedge = hedge and at + length < len(tokens) and tokens[at + length].figure and not is_rise
        hedged.append(replace(tokens[at + length], hedge=hedge) if is_hedge else tokens[at])
        at += length + 1 if is_hedge else 1
    return hedged


def _texts(tokens: Sequence[Token]) -> list[str]:
    """For each token its word, if it is one."""
    return [" ".join(token.words) if token.kind == "word" else "" for token in tokens]


def _with_cues(tokens: list[Token]) -> Iterator[Token]:
    texts, at = _texts(tokens), 0
    while at < len(tokens):
        cue, length = CUES.at(texts, at) or (tokens[at].kind, 1)
        cue = _by_neighbours(cue, texts, tokens, at) if length == 1 or cue in _AFTER_FIGURE else cue
        if cue in ("exceeds", "trails"):  # two cues in one word, as "higher than" is in two
            yield replace(tokens[at], kind="up" if cue == "exceeds" else "down")
            cue = "versus"
        if length == 1 and cue == tokens[at].kind:
            yield tokens[at]
        else:
            said = tuple(word for token in tokens[at : at + length] for word in token.words)
            yield Token(cue, tokens[at].start, tokens[at + length - 1].end, said)
        at += length


def _by_neighbours(cue: str, texts: Sequence[str], tokens: Sequence[Token], at: int) -> str:
    """The words whose job depends on what stands beside them."""
    if texts[at] not in _BY_NEIGHBOURS and cue not in _AFTER_FIGURE:
        return cue
    follows_figure = bool(at and tokens[at - 1].figure)
    leads_figure, earlier = at + 1 < len(tokens) and tokens[at + 1].figure, texts[max(0, at - _REACH) : at]
    match texts[at]:
        case "above" | "below" if follows_figure or earlier[-1:] in (["points"], ["point"]):
            return "exceeds" if texts[at] == "above" else "trails"
        case "at" if leads_figure:
            return "is"
        case "over" if "from" in earlier:  # "from 5 to 7 over 2024" looks back to nothing
            return "word"
        case "von" if leads_figure and ("auf" in texts[at : at + 7] or "auf" in earlier):
            return "from"
        case "zu" | "ab" | "zuruck" if not texts[at + 1 : at + 2] or not texts[at + 1]:  # "nahm um 5 % zu"
            return ("up" if texts[at] == "zu" else "down") if _SPLIT_VERBS.intersection(earlier) else cue
    return "word" if cue in _AFTER_FIGURE and not follows_figure else cue


def _with_ranges(tokens: list[Token]) -> list[Token]:
    """The two ends of "5-7%" and "between 5 and 7" are bounds on one figure."""
    moves = any(token.kind in ("up", "down", "change") for token in tokens)
    for at in range(len(tokens) - 2):
        if not tokens[at].figure:
            continue
        (low, joint, high), before = tokens[at : at + 3], tokens[max(0, at - 2) : at]
        if not low.figure or not high.figure or low.figure.amount.unit != high.figure.amount.unit:
            continue
        if low.figure.amount.value >= high.figure.amount.value:
            continue
        opens = bool(before) and before[-1].kind == "from"
        between = opens and (joint.kind == "and" or before[0].words[:1] in (("ranged",), ("ranges",), ("ranging",)))
        if between or (not opens and (joint.kind == "dash" or (joint.kind == "to" and not moves))):
            tokens[at : at + 3] = replace(low, hedge="over"), replace(joint, kind="and"), replace(high, hedge="under")
            tokens[at - opens : at] = [replace(word, kind="of") for word in tokens[at - opens : at]]
    return tokens


def _with_points(tokens: list[Token]) -> Iterator[Token]:
    """Percentage points and multiples join their figure."""
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.figure and following and following.kind in _AFTER_FIGURE:
            yield _in_points(token, following)
        elif token.kind not in _AFTER_FIGURE:
            yield token


def _without_attached(tokens: Iterable[Token], given: Sequence[Token]) -> Iterator[Token]:
    """A citation right after a figure is no part of the sentence. Any other stands in a figure's place."""
    starts, follows_figure = {token.start for token in given if token.kind != "name"}, False
    for token in tokens:
        if not (token.start in starts and follows_figure):
            follows_figure = bool(token.figure) and token.start not in starts
            yield token


def _with_units(tokens: list[Token]) -> list[Token]:
    """A bare number takes the unit of the one that it is paired with."""
    for at in range(len(tokens) - 3, -1, -1):
        first, joint, second = tokens[at : at + 3]
        if first.figure and second.figure and joint.kind in ("to", "and", "dash", "or", "open"):
            tokens[at + 2] = second = _in_currency_of(second, first) if joint.kind != "open" else second
            tokens[at] = _like(first, second)
    for at in range(2, len(tokens)):
        if tokens[at - 1].kind == "open" and tokens[at].figure and tokens[at - 2].figure:  # "571 tkr (525)"
            tokens[at] = _like(tokens[at], tokens[at - 2])
    return tokens


def _in_points(token: Token, unit: Token) -> Token:
    assert token.figure
    amount, hundredths = token.figure.amount, 100 if unit.kind == "basis_points" else 1
    if unit.kind != "times":
        amount = Amount(amount.value / hundredths, PERCENT, 1, amount.slack / hundredths)
    figure = replace(token.figure, amount=amount, end=unit.end)
    return replace(token, end=unit.end, figure=figure, note="times" if unit.kind == "times" else "points")


def _in_currency_of(token: Token, first: Token) -> Token:
    """In "$1.2-1.3 billion" one end has the currency and the other the scale."""
    assert token.figure
    assert first.figure
    own, model = token.figure.amount, first.figure.amount
    if own.unit or own.scale == 1 or model.scale > 1 or model.unit not in CURRENCIES:
        return token
    return replace(token, figure=replace(token.figure, amount=replace(own, unit=model.unit)))


def _like(token: Token, other: Token) -> Token:
    assert token.figure
    assert other.figure
    own, model = token.figure.amount, other.figure.amount
    comparable = abs(model.value) / model.scale / 50 <= abs(own.value) <= abs(model.value) / model.scale * 50
    if own.scale > 1 or own.unit not in (None, model.unit) or not comparable or other.note == "times":
        return token
    amount = Amount(own.value * model.scale, model.unit, model.scale, own.slack * model.scale)
    return replace(token, figure=replace(token.figure, amount=amount), note=token.note or other.note)
