"""What each amount in running text is, by the words before and after it."""

import re
from collections.abc import Iterator, Sequence

from tieout.jobs.extract.agents.claim.figures import COMPONENTS, ROLES, TOTALS, Figure, Money, Piece
from tieout.jobs.extract.cues import Cue, within

_CLAUSE = re.compile(r",\s|[;()]|\s-\s|\b(?:und|sowie|aber|and|but|och|samt|men)\b")
_CONSISTS = re.compile(r"\b(?:besteht|zusammen|consists|comprises|made up|bestar)\b")
_LEADS_TO = re.compile(
    r"\W*(?:(?:in|hohe|i|h|v|von|uber|zu|je|jeweils|a|of|at|is|are|om|pa|med|ar|mit|betragt|betragen|noch|insgesamt)\W+)*"
)
_LEADS_FROM = re.compile(
    r" ?/? ?(?:(?:an|als|fur|auf|in|of|for|i|av|die|the|is|are|was|were|\w+(?:ed|ion|ene?r?|al|ory))\s){0,2}"
)
_HANGS_ON = re.compile(
    r"\b(?:auf|aus|fur|zur?|der|des|unserer|dieser|on|for|of|from|under|pa|av|enligt) (?:\w+ ){0,2}$"
)
_RANGE = re.compile(r"\d (?:bis|or|oder|eller) $|\d ?- ?$|(?<![\d.])\d\d?\. $")  # or a number torn in two
_EACH = re.compile(r"(?:\d ?[x×]|\b(?:mal|je|jeweils)|(?:months|weeks|manader) (?:at|a)) ?$")
_FROM_NOW_ON = re.compile(
    r" (?:\w+ )?(?:laufend|weiter|kunftig|taglich|tages|further|ongoing|daily|lopande)|(?: \w+){1,2} (?:ab|from|fran) "
)
_FROM_TO = re.compile(r" (?:auf|to|till) $")
_TIMES = re.compile(r"\d ?[x×] ?$|\w mal $|\w (?:times|ganger) $")
_OURS = re.compile(r"\b(?:unseren?|meinen?|our|vara) $")
_AND = re.compile(r"(?: \w+){0,3} (?:und|sowie|and|och|samt)(?: \w+){0,4} ")
_IS = re.compile(r"\b(?:betragt|it is|it's|den ar)(?: \w+)? $")
_OWNED = re.compile(r"\w's $")
_ADDED = ("on top", "hinzu", "obendrauf")  # after the amount that is added
_SHARE_OF = re.compile(r"(?:%|procent|prozent|cent) (?:on|of|auf|von|av) $")
_RUNS_ON = re.compile(r"\b(?:aus|on|(?:zinsen|basiszins\w*|p\. ?a\.) auf) $")  # what interest is charged on
_AT_MOST = re.compile(r"(?:bis zu|(?:,|pay|of) up to|upp till) $")
_AT_LEAST = re.compile(r"\b(?:ab|from|fran) $")  # as in an advertisement
_VAGUE = ("sum", "amount")
_NEAR = 16  # characters between an amount and a word that plainly names it
_OVERRIDING = ("other", "instalment", "footer")  # "interest of 0.84 a day", "payments of 50 a month"


def figures_in_sentences(piece: Piece) -> Iterator[Figure]:
    for start, end in piece.sentences if piece.money else ():
        moneys = [money for money in piece.money if start <= money.start < end]
        cues = within(piece.cues, start, end)
        whole = {cue.name for cue in cues} & {"condition", "unpaid", "settled", "past"}
        whole |= {cue.name for cue in cues} & {"waived", "negation"} if len(moneys) == 1 else set()
        whole |= {"asked"} if piece.folded[start:end].rstrip().endswith("?") else set()
        taken, last = start, None
        for money, following in zip(moneys, [*(one.start for one in moneys[1:]), end], strict=False):
            before = [cue for cue in cues if taken <= cue.start < money.start]
            after = [cue for cue in cues if money.end <= cue.start < following]
            since = taken
            role, taken = _role(piece.folded, money, before, after, following if following < end else None)
            marks = whole | _marks(piece.folded, money, before, after, following)
            if _ends_with(_TIMES, piece.folded, money) and role in (None, "payments"):
                role = "instalment"
            elif last and not role and piece.folded[last[0].end : money.start].strip() in ("auf", "to", "till"):
                role, marks = last[1], marks | {"now"}
            elif last and not role and "now" in marks and last[1] in TOTALS:  # "not 500, but 600"
                role = last[1]
            marks |= {"said"} if _ends_with(_IS, piece.folded, money) else set()
            marks |= {"and"} if last and _AND.fullmatch(piece.folded, last[0].end, money.start) else set()
            if last and not role and last[1] == "principal" and "and" in marks:  # "an invoice of 90 and one of 50"
                role = "principal"
            last = money, role
            is_near = any(c.name == role and max(money.start - c.end, c.start - money.end) < _NEAR for c in cues)
            marks |= set() if is_near or not role else {"far"}
            yield piece.figure(money, role, marks, since=since)


def _role(text: str, money: Money, before: list[Cue], after: list[Cue], more: int | None) -> tuple[str | None, int]:
    """The role, and how far into the text its words reach. `more` is where the next amount of the sentence starts."""
    leading = _leading(text, before)
    led = bool(leading and _LEADS_TO.fullmatch(text, leading.end, money.start))
    trailing = _trailing(text, money, after, more)
    is_base = _ends_with(_SHARE_OF, text, money) and all(cue.name != "interest" for cue in before)
    if is_base or _ends_with(_OURS, text, money) or (not trailing and _ends_with(_OWNED, text, money)):
        return "claim", money.end
    if leading and leading.name == "interest" and _ends_with(_RUNS_ON, text, money):
        return "origin", money.end
    if _ends_with(_AT_MOST, text, money) or (
        trailing and trailing.name == "instalment" and _ends_with(_AT_LEAST, text, money)
    ):
        return "other", money.end
    if leading and leading.name == "other" and trailing and trailing.name == "interest":  # "daily, 0.41 interest"
        trailing = None
    if trailing and _LEADS_FROM.fullmatch(text, money.end, trailing.start):
        is_named = led and leading and leading.name not in _VAGUE
        is_claim = led and leading and leading.name in ("total", "claim", "other")
        is_per_month = trailing.name == "instalment" and trailing.start - money.end <= 2
        outranks = trailing.name in _OVERRIDING and (not is_claim or is_per_month)
        if (outranks or not is_named) and not (trailing.name in _VAGUE and leading):
            return trailing.name, trailing.end
    if leading and (leading.name != "amount" or not trailing):
        is_included = leading.name in (*COMPONENTS, "other") and not led and _is_included(leading, before)
        return "sum" if is_included else leading.name, money.end
    return (trailing.name, trailing.end) if trailing and not more else (leading and leading.name, money.end)


def _ends_with(pattern: re.Pattern[str], text: str, money: Money) -> bool:
    """Of the text before an amount."""
    return bool(pattern.search(text, max(0, money.start - 24), money.start))


def _trailing(text: str, money: Money, after: Sequence[Cue], more: int | None) -> Cue | None:
    """The first word for a role in the rest of the clause, unless it names something else."""
    cue = next((cue for cue in after if cue.name in ROLES), None)
    if not cue or _CLAUSE.search(text, money.end, cue.start) or (more and not text[cue.end : more].strip()):
        return None
    return None if any(other.name in ("including", "plus") and other.start < cue.start for other in after) else cue


def _leading(text: str, before: Sequence[Cue]) -> Cue | None:
    """The nearest word that names a role, unless it only adds to an earlier one: "the balance after payments"."""
    head = None
    for cue in (cue for cue in before if cue.name in ROLES):
        if head and head.name not in _VAGUE and not (head.name in COMPONENTS and _is_included(head, before)):
            in_clause = not any(end.search(text, head.end, cue.start) for end in (_CLAUSE, _CONSISTS))
            if in_clause and (cue.name in _VAGUE or _HANGS_ON.search(text, head.end, cue.start)):
                continue
            if in_clause and cue.name == "claim" and head.name in ("total", "interest", "costs", "other", "instalment"):
                continue
        if head and head.name in TOTALS and cue.name in COMPONENTS and _is_included(cue, before, head.end):
            continue
        head = cue
    return head


def _is_included(cue: Cue, before: Sequence[Cue], since: int = 0) -> bool:
    return any(other.name == "including" and since <= other.start < cue.start for other in before)


def _marks(text: str, money: Money, before: Sequence[Cue], after: Sequence[Cue], following: int) -> set[str]:
    marks = {cue.name for cue in before} & {"plus", "also", "including", "rest", "leaving"}
    if any(cue.name == "hedge" for cue in before) or any(_ends_with(one, text, money) for one in (_RANGE, _EACH)):
        marks.add("hedge")
    if times := [cue.name for cue in before if cue.name in ("now", "former")]:
        marks.add(times[-1])
    denied = any(cue.name == "negation" and money.start - cue.end < 7 for cue in before)
    changed = _FROM_TO.fullmatch(text, money.end, following) and text.endswith(
        ("von ", "from ", "fran "), 0, money.start
    )
    if denied or changed or any(cue.name == "outdated" for cue in after):
        marks = marks - {"now"} | {"former"}
    marks |= {"rest"} if any(cue.name == "rest" and cue.start - money.end < 3 for cue in after) else set()
    marks |= {"plus"} if any(text[cue.start : cue.end] in _ADDED for cue in after) else set()
    added = (cue for cue in after if cue.name == "plus" and cue.start - money.end < 3)
    return marks | ({"more"} if any(not _FROM_NOW_ON.match(text, cue.end) for cue in added) else set())
