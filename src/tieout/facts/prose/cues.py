"""The words that give a sentence its structure: hedges, and the cues of grammar.toml."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.core.amounts import PERCENT
from tieout.core.periods import QUARTER, Period
from tieout.facts.grammar import CLASSES, CUES, FILLER, HEDGES
from tieout.facts.prose.token import Token

_BY_NEIGHBOURS = CLASSES["ambiguous"] | CLASSES["after"]
_MAY_BE_CUE = _BY_NEIGHBOURS.union(CUES.first_words)
_REACH = 24  # tokens
AFTER_FIGURE = ("points", "basis_points", "times")
_NEGATED = {"over": "under", "just_over": "under", "under": "over", "short": "over"}
_NEGATION_REACH = 6  # tokens
_SEQUENTIAL = {"sequential": "change", "period_before": "earlier"}


def with_hedges(tokens: list[Token]) -> list[Token]:
    """A hedge joins the figure that follows it."""
    texts, hedged, done = _texts(tokens), list[Token](), 0
    may_deny, openers = not CLASSES["negating"].isdisjoint(texts), HEDGES.first_words
    for at in [at for at, text in enumerate(texts) if text in openers or tokens[at].figure]:
        if at < done:
            continue
        hedged += tokens[done:at]
        hedge, length = HEDGES.at(texts, at) or ("", 0)
        is_rise = texts[at] == "up" and at and texts[at - 1] in CLASSES["rising"]
        is_hedge = hedge and at + length < len(tokens) and tokens[at + length].figure and not is_rise
        token = tokens[at + length] if is_hedge else tokens[at]
        if token.figure and may_deny and (negation := _negation(hedged)):
            hedge = hedge if is_hedge else ""
            is_short = not hedge and any(word.is_in("reaching") for word in hedged[-_NEGATION_REACH:])
            hedge = "short" if is_short else _NEGATED.get(hedge, "not")
            del hedged[negation]
        elif not is_hedge:
            hedge = ""
        is_denied = hedge in ("short", "not")
        hedged.append(replace(token, hedge=hedge.replace("short", "under"), is_denied=is_denied) if hedge else token)
        done = at + (length + 1 if is_hedge else 1)
    return hedged + tokens[done:]


def _negation(before: Sequence[Token]) -> slice | None:
    """Return where the words stand that deny the figure that comes next, as "did not" does in "did not rise by 5%"."""
    telling = 0
    for at in range(len(before) - 1, max(0, len(before) - _NEGATION_REACH) - 1, -1):
        token = before[at]
        if token.is_in("negating") and at:
            has_auxiliary = before[at - 1].is_in("auxiliary")
            start = at - has_auxiliary
            is_verbs = has_auxiliary or (token.words not in (("not",), ("t",)) and telling < 2)
            is_relative = any(word.is_in("relative") for word in before[max(0, start - 2) : start])
            return slice(at - (token.words == ("t",)), at + 1) if is_verbs and not is_relative else None
        telling += not FILLER.issuperset(token.words) and not CUES.at(token.words, 0)
        if token.kind not in ("word", "period") or token.is_in("undenying") or token.is_in("auxiliary") or telling > 2:
            return None
    return None


def _texts(tokens: Sequence[Token]) -> list[str]:
    """For each token its word, if it is one."""
    return [" ".join(token.words) if token.kind == "word" else "" for token in tokens]


def with_cues(tokens: list[Token], now: Period | None) -> list[Token]:
    texts, cued, done = _texts(tokens), list[Token](), 0
    for at in [at for at, text in enumerate(texts) if text in _MAY_BE_CUE]:
        if at < done:
            continue
        cued += tokens[done:at]
        cue, length = CUES.at(texts, at) or (tokens[at].kind, 1)
        cue = _by_neighbours(cue, texts, tokens, at) if length == 1 or cue in AFTER_FIGURE else cue
        if texts[at] == "over" and cue == "versus" and _is_during(tokens, texts, at, now):
            cue = "word"
        length += texts[at] == "last" and cue == "period_before"  # "last quarter"
        if cue in _SEQUENTIAL:
            cued.append(Token(_SEQUENTIAL[cue], tokens[at].start, tokens[at].start))
            cue = "sequential"
        if cue in ("exceeds", "trails"):  # two cues in one word, as "higher than" is in two
            if texts[at] in ("above", "below") or "by" in texts[at : at + _REACH] or "med" in texts[at : at + _REACH]:
                cued.append(replace(tokens[at], kind="up" if cue == "exceeds" else "down"))
            cue = "versus"
        if length == 1 and cue == tokens[at].kind:
            cued.append(tokens[at])
        else:
            said = tuple([word for token in tokens[at : at + length] for word in token.words])
            cued.append(Token(cue, tokens[at].start, tokens[at + length - 1].end, said))
        done = at + length
    return cued + tokens[done:]


def _is_during(tokens: Sequence[Token], texts: Sequence[str], at: int, now: Period | None) -> bool:
    """Return whether "over" before a period means "during". In "rose 5% over 2022" it looks back, if 2022 is past."""
    following = next((token for token in tokens[at + 1 : at + 4] if not token.is_in("definite")), None)
    if not following or not (period := following.period):
        return False
    if not _has_move(texts, at):
        return True
    if any(token.period and token.period.order > period.order for token in tokens) or not now:
        return False
    is_earlier_quarter = period.months == QUARTER and now.interim and period.order[:2] < now.order[:2]
    return period.year >= now.year and not is_earlier_quarter


def _has_move(texts: Sequence[str], at: int) -> bool:
    cues = (CUES.at(texts, before) for before in range(max(0, at - _REACH), at))
    return any(cue and cue[0] in ("up", "down", "change") for cue in cues)


def _looks_back(texts: Sequence[str], tokens: Sequence[Token], at: int) -> bool:
    """Return whether "on" compares, as in "up 5% on 2022" and "up 5% on the previous quarter"."""
    at += 1 + (texts[at + 1 : at + 2] == ["the"])
    if at >= len(tokens):
        return False
    if period := tokens[at].period:
        return bool(period.months or not period.end)
    return (CUES.at(texts, at) or ("", 0))[0] in ("earlier", "period_before") or texts[at] == "last"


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
        case "up" | "down" if (
            at and texts[at - 1] in CLASSES["phrasal"] and not any(map(_is_percent, tokens[at : at + 3]))
        ):
            return "word"
        case "at" if leads_figure:
            return "is"
        case "over" if "from" in earlier:  # "from 5 to 7 over 2024" looks back to nothing
            return "word"
        case "on" if _looks_back(texts, tokens, at) and _has_move(texts, at):
            return "versus"
        case "last" if texts[at + 1 : at + 2] == ["quarter"] and (_has_move(texts, at) or "versus" in earlier):
            return "period_before"  # and with nothing to compare, it is the latest
        case "an" if CLASSES["comparative"].isdisjoint(earlier):  # the English article, and not the Swedish "än"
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
