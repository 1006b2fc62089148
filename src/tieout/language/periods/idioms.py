"""The ways in which running text names a part of a year: "halfway through", "the first two quarters", "next year"."""

import re
from collections.abc import Callable, Iterator

from tieout.core.dates import MONTH_NAME, YEAR, full_year, month_named
from tieout.core.patterns import lazy
from tieout.core.periods import HALF, QUARTER, YEAR_LONG, Period
from tieout.language.periods.scanning import COUNTS, ORDINALS, Piece
from tieout.language.periods.words import PeriodWords

Reader = Callable[[re.Match[str], Period | None], PeriodWords | None]  # is given the match, and the period that is now

_NTH = "|".join(ORDINALS)
_OF_YEAR = r"(?= (?:of|av|des) | \d{4})"
_NO_DAY = r"(?! ?\d\d?\b)"
_NO_YEAR = r"(?!,? (?:of )?(?:\d|fy|fiscal))"
_COMPARES = lazy(r"\b(?:from|on|vs|versus|than|compared|over|against|this quarter)\b.*last quarter")
_QUARTERS = {"two": 2, "three": 3, "tva": 2, "tre": 3, "zwei": 2, "beiden": 2, "drei": 3, "2": 2, "3": 3}


def _first(months: int) -> PeriodWords:
    return PeriodWords(months=months, quarter=months // QUARTER)


def _month(name: str) -> int:
    return month_named(name.rstrip(".")) or 0


def _months(found: re.Match[str], _: Period | None) -> PeriodWords | None:
    """Only whole quarters count, since "from March to June" is as likely to bound a change."""
    last, joint = _month(found["last"]), found["joint"].strip(" -")
    months = (last - _month(found["first"])) % YEAR_LONG + 1
    is_list = joint in ("and", "och", "und") and not found[0].startswith(("between", "mellan", "zwischen"))
    is_change = found["year"] and joint not in ("through", "thru", "")
    return None if months % QUARTER or is_list or is_change else PeriodWords(month=last, months=months)


def _quarter_to(found: re.Match[str]) -> PeriodWords:
    return PeriodWords(month=_month(found["last"]), months=QUARTER)


def _always(words: PeriodWords) -> Reader:
    return lambda *_: words


# Each has the letters without which it need not be tried, its pattern, and what it says. The first to match counts.
_TABLE: tuple[tuple[str, str, Reader], ...] = (
    (
        "combined together",
        r"(?:q1|first(?: quarter)?)(?:,| and| plus) (?:the )?(?:q2|second)(?P<third>,? and (?:q3|third))?"
        r"(?: quarters?)? (?:combined|together)",
        lambda found, _: _first(9 if found["third"] else HALF),
    ),
    (
        "may, maj, mai, ary, ari, uar, ust, usti, ber, ril, rch, ars, une, uni, uly, uli,",
        rf"(?P<first>{MONTH_NAME}), {MONTH_NAME},? (?:and|och|und) (?P<last>{MONTH_NAME}){_NO_DAY}",
        lambda found, _: _quarter_to(found) if (_month(found["last"]) - _month(found["first"])) % 12 == 2 else None,
    ),
    ("-end", rf"(?P<last>{MONTH_NAME})-end(?:ed|ing)? quarter", lambda found, _: _quarter_to(found)),
    (
        "three first-",
        r"(?P<nth>second|third|fourth)[ -]three[ -]months?(?: period)?|first-(?P<count>three|six|nine)-months?",
        lambda found, _: (
            PeriodWords(months=QUARTER, quarter=ORDINALS[found["nth"]])
            if found["nth"]
            else _first(COUNTS[found["count"]])
        ),
    ),
    (
        "hy mfy",
        rf"(?:hy|(?P<months>[69])m ?fy) ?'?(?P<year>{YEAR}|\d\d)",
        lambda found, _: _first(int(found["months"] or HALF))._replace(year=full_year(found["year"])),
    ),
    (
        "jan feb mar apr may maj mai jun jul aug sep oct okt nov dec dez",
        rf"(?:(?:from|between|fran|mellan|von|zwischen) )?(?:the (?:start|beginning) of )?(?P<first>{MONTH_NAME})"
        rf"(?P<year> {YEAR})?(?P<joint> ?- ?|[ -](?:to|through|thru|until|and|till(?: och med)?|och|bis|und)[ -])"
        rf"(?:the end of |ende )?(?P<last>{MONTH_NAME}){_NO_DAY}",
        _months,
    ),
    (
        "far date start beginning hittills bisher jahresanfang borjan",
        r"(?:the |this )?(?:fiscal )?year (?:so|thus) far|(?:so|thus) far(?: (?:this|that|in the|for the)"
        r"(?: fiscal)? year|(?= (?:in|for) (?:fiscal|fy|\d{4})))|to date(?= in (?:fiscal|fy|\d{4}))|"
        r"(?:(?<=\d{4} )|(?<=fy\d\d ))(?:to date|so far)"
        r"|since the (?:start|beginning) of the year|hittills(?= under| \d{4})|sedan arets borjan"
        r"|bisherigen jahresverlauf|seit jahresanfang",
        _always(PeriodWords(to_date=True)),
    ),
    (
        "halfway half-way midway midpoint mid-point midyear mid-year halvvags halvarsskiftet jahresmitte",
        r"(?:half-?way|midway) (?:through|into)(?= (?:the |its )?(?:fiscal|fy|year|\d{4}))|halvvags in i"
        r"|(?:mid-?point|half-?way (?:point|mark|stage))"
        r"(?= of (?:the )?(?:fiscal|fy|year\b|\d{4})(?![^,]{,14}(?:guid|range|outl)))"
        r"|half-?way (?:point|mark|stage)|mid-?year|halvarsskiftet|jahresmitte",
        _always(_first(HALF)),
    ),
    ("mid mitte", r"(?:mid|middle of|mitten av|mitte)(?=[ -]\d{4})", _always(PeriodWords(month=6))),
    (
        "quarters kvartalen quartale",
        r"(?:(?:first|forsta|ersten) |(?<=through )|(?<=after )|(?=\w+ quarters (?:into|through)))"
        rf"(?P<count>{'|'.join(_QUARTERS)}) (?:fiscal )?(?:quarters|kvartalen|quartalen?)(?: together| combined)?",
        lambda found, _: _first(QUARTER * _QUARTERS[found["count"]]),
    ),
    (
        "quarter",
        rf"(?P<nth>{_NTH})(?=-?(?:,? (?:and |or )?(?:the )?(?:{_NTH})-?){{1,3}}[ -]quarters?\b)",
        lambda found, _: PeriodWords(months=QUARTER, quarter=ORDINALS[found["nth"]]),
    ),
    (
        "final last closing sista letzte schluss",
        rf"(?:last|sista|letzten?) (?:quarter|three months|kvartalet|quartal|drei monaten?){_OF_YEAR}"
        r"|(?:final|closing) (?:quarter|three months)|schlussquartal",
        _always(PeriodWords(months=QUARTER, quarter=4)),
    ),
    ("opening auftakt", r"opening (?:quarter|three months)|auftaktquartal", _always(_first(QUARTER))),
    (
        "half months halvaret halfte",
        rf"(?:back|latter) half|(?:last|final|second) (?:half|six months){_OF_YEAR}"
        r"|sista halvaret|zweiten? jahreshalfte",
        _always(PeriodWords(months=HALF, quarter=4)),
    ),
    ("front opening halfte", r"front half|opening (?:half|six months)|ersten? jahreshalfte", _always(_first(HALF))),
    (
        "months",
        r"(?:(?<=through )|(?<=after )|(?=\w+ months into (?:the )?(?:fiscal|fy|year|\d{4})))"
        r"(?P<count>six|nine|three(?= months into)) months(?! end| to | through)",
        lambda found, now: _first(COUNTS[found["count"]]) if "into" in found.string or (now and now.interim) else None,
    ),
    (
        "month niomanader neunmonats",
        r"(?P<count>three|six|nine|twelve|12)[ -]months?(?: period)?(?= (?:that|which) ended| ytd| year.to.date)"
        r"|(?P<adjective>six|nine)-month"
        r"(?= (?:\w+ ){,2}(?:revenue|sales|income|profit|earnings|total|eps|loss|cash))"
        r"|(?:niomanadersperioden|neunmonatszeitraum)",
        lambda found, _: PeriodWords(months=COUNTS[found["count"] or found["adjective"] or "nine"]),
    ),
    (
        "trailing rolling past last",
        r"(?:trailing|rolling|last|past)[ -](?:(?:four|4)[ -]quarters?|52[ -]weeks?)"
        r"|rolling[ -](?:twelve|12)[ -]months?",
        _always(PeriodWords(months=YEAR_LONG, quarter=0)),
    ),
    (
        "quarter kvartalets quartal",
        r"quarter(?:'s)?[ -]end|(?<=most recent )quarter|(?:fiscal )?quarter(?= (?:that|which) ended)"
        r"|kvartalets (?:slut|utgang)|quartalsende|berichtsquartal",
        _always(PeriodWords(months=QUARTER)),
    ),
    (
        "year aret",
        rf"(?<=the )(?:fiscal |financial )?year(?= (?:to|through) (?:the end of |end[ -]|\d\d? )?{MONTH_NAME}"
        r"| (?:that|which) ended)|(?:whole|entire) (?:fiscal )?year|year as a whole|hela aret",
        _always(PeriodWords(months=YEAR_LONG)),
    ),
    (  # After an interim period, "the year" is no longer the period that is under discussion.
        "year aret",
        r"(?:(?<=for the )(?:fiscal )?year|(?<=for )aret)(?![ -](?:before|earlier|ago|after|end|to|\d))",
        lambda _, now: PeriodWords(months=YEAR_LONG) if now and now.interim else None,
    ),
    (
        "year arsskiftet jahresende",
        r"(?:(?<=at )|(?<=from )|(?<=since )|(?<=vid )|(?<=sedan )|(?<=zum ))"
        rf"(?:(?:fiscal )?year[ -]?end|arsskiftet|jahresende){_NO_YEAR}",
        lambda _, now: PeriodWords(now.year - 1) if now and now.interim and now.quarter != 4 else None,
    ),
    (
        "year aret",
        r"end of (?:last|the prior|the previous) (?:fiscal )?year|(?<=at the )(?:start|beginning) of (?:the|this) year"
        r"|slutet av (?:forra aret|foregaende ar)",
        lambda _, now: PeriodWords(now.year - 1) if now and now.interim and now.quarter != 4 else None,
    ),
    (
        "going heading entered",
        rf"(?:(?:going|heading) into|entered) (?:fiscal |fy ?)?(?P<year>{YEAR})",
        lambda found, _: PeriodWords(int(found["year"]) - 1),
    ),
    (
        "last past",
        r"(?:last|past) quarter",
        lambda found, now: (
            PeriodWords(months=QUARTER) if now and now.interim and not _COMPARES.search(found.string) else None
        ),
    ),
    ("half", r"(?:(?<=in the )|(?<=for the ))half(?![ -](?:of|year)|-)", _always(PeriodWords(months=HALF))),
    (
        "next coming nasta nachste kommende",
        r"(?<!the )next (?:fiscal )?year|(?<=the )coming (?:fiscal )?year"
        r"|nasta ar|(?:nachste|kommende)[ns] jahr(?:es)?",
        lambda _, now: PeriodWords(now.year + 1) if now else None,
    ),
    (
        "ye",
        rf"f?ye ?'?(?P<year>{YEAR}|\d\d)(?![%]|[.,]\d)",
        lambda found, _: PeriodWords(full_year(found["year"])),
    ),
    (
        "jan feb mar apr may maj mai jun jul aug sep oct okt nov dec dez",
        r"(?:(?:(?<=closed )|(?<=ended )|(?<=ending )|(?<=ending in )|(?<=ended in )"
        r"|(?<=finished )|(?<=exited )|(?<=through )|(?<=as of )"
        r"|(?<=months to )|(?<=year to )|(?<=quarter to ))|end of |end-|close of |slutet av |utgangen av |ende )"
        rf"(?P<month>{MONTH_NAME})(?!,? (?:of )?\d|-| quarter)",
        lambda found, _: PeriodWords(month=_month(found["month"])),
    ),
)
_IDIOMS = [(set(needs.split()), lazy(rf"\b(?:{pattern})(?![a-z0-9])"), read) for needs, pattern, read in _TABLE]
_NEEDS = {need for needs, _, _ in _IDIOMS for need in needs}


def idioms_in(folded: str, now: Period | None) -> Iterator[Piece]:
    """Yield the pieces that idioms make in a lower-case text without diacritics. They may overlap."""
    present = {need for need in _NEEDS if need in folded}
    for needs, pattern, read in _IDIOMS if present else ():
        if not present.isdisjoint(needs):
            for found in pattern.finditer(folded):
                if words := read(found, now):
                    yield Piece(words, *found.span())
