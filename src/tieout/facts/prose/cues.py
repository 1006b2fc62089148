"""The words that give a sentence its structure: hedges, and the cues of grammar.toml."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.amounts import PERCENT
from tieout.facts.grammar import CLASSES, CUES, HEDGES
from tieout.facts.prose.token import Token

_BY_NEIGHBOURS = {"above", "below", "at", "over", "von", "zu", "ab", "zuruck", "men", "gain", "as", *CLASSES["after"]}
_REACH = 24  # tokens
AFTER_FIGURE = ("points", "basis_points", "times")


def with_hedges(tokens: list[Token]) -> list[Token]:
    """A hedge joins the figure that follows it."""
    texts, hedged, at = _texts(tokens), list[Token](), 0
    while at < len(tokens):
        hedge, length = HEDGES.at(texts, at) or ("", 0)
        is_rise = texts[at] == "up" and at and texts[at - 1] in CLASSES["rising"]
        is_hedge = hedge and at + length < len(tokens) and tokens[at + length].figure and not is_rise
        hedged.append(replace(tokens[at + length], hedge=hedge) if is_hedge else tokens[at])
        at += length + 1 if is_hedge else 1
    return hedged


def _texts(tokens: Sequence[Token]) -> list[str]:
    """For each token its word, if it is one."""
    return [" ".join(token.words) if token.kind == "word" else "" for token in tokens]


def with_cues(tokens: list[Token]) -> Iterator[Token]:
    texts, at = _texts(tokens), 0
    while at < len(tokens):
        cue, length = CUES.at(texts, at) or (tokens[at].kind, 1)
        cue = _by_neighbours(cue, texts, tokens, at) if length == 1 or cue in AFTER_FIGURE else cue
        if cue in ("exceeds", "trails"):  # two cues in one word, as "higher than" is in two
            if texts[at] in ("above", "below") or "by" in texts[at : at + _REACH] or "med" in texts[at : at + _REACH]:
                yield replace(tokens[at], kind="up" if cue == "exceeds" else "down")
            cue = "versus"
        if length == 1 and cue == tokens[at].kind:
            yield tokens[at]
        else:
            said = tuple(word for token in tokens[at : at + length] for word in token.words)
            yield Token(cue, tokens[at].start, tokens[at + length - 1].end, said)
        at += length


def _is_percent(token: Token) -> bool:
    return token.figure is not None and token.figure.amount.unit == PERCENT


def _leads_move(texts: Sequence[str]) -> bool:
    verb = next((text for text in texts if text not in ("att", "ha", "having")), "")
    cue = CUES.at([verb], 0)
    return cue is not None and cue[0] in ("up", "down") and (verb.endswith("ing") or verb != texts[0])


def _by_neighbours(cue: str, texts: Sequence[str], tokens: Sequence[Token], at: int) -> str:
    """The words whose job depends on what stands beside them."""
    if texts[at] not in _BY_NEIGHBOURS and cue not in AFTER_FIGURE:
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
        case "men" if not CLASSES["swedish"].isdisjoint(texts[max(0, at - _REACH) : at + _REACH]):
            return "break"
        case "as" if at and tokens[at - 1].kind == "comma" and any(token.period for token in tokens[at + 1 : at + 2]):
            return "cause"
        case "gain" if "of" in texts[at + 1 : at + 2] and any(map(_is_percent, tokens[at + 2 : at + 3])):
            return "up"
        case word if word in CLASSES["after"] and _leads_move(texts[at + 1 : at + 4]):  # "after falling to 5"
            return "break"
        case "von" if leads_figure and ("auf" in texts[at : at + 7] or "auf" in earlier):
            return "from"
        case "zu" | "ab" | "zuruck" if not texts[at + 1 : at + 2] or not texts[at + 1]:  # "nahm um 5 % zu"
            return ("up" if texts[at] == "zu" else "down") if CLASSES["split"].intersection(earlier) else cue
    return "word" if cue in AFTER_FIGURE and not follows_figure else cue
