"""Units and scales: written beside a number, in a label, or declared for a whole table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.core.knowledge import load_toml
from tieout.core.numbers import DIGITS, MINUS, Convention, parse_digits, parse_plain
from tieout.core.patterns import any_of, lazy
from tieout.core.text import bare


class Measure(NamedTuple):
    """What some words say about a number. None means that they do not say."""

    unit: str | None = None
    scale: int | None = None

    def within(self, wider: "Measure") -> "Measure":
        """Fill in what is unsaid from a wider context. A unit that is spelt out brings its own scale."""
        outer, slash, per = (wider.unit or "").partition("/")
        if not self.unit:
            return Measure(wider.unit, self.scale or wider.scale)
        if self.unit.startswith("/"):
            return Measure((outer if outer in CURRENCIES else "") + self.unit, self.scale or 1)
        if self.unit in CURRENCIES and (not outer or outer in CURRENCIES):
            return Measure(self.unit + slash + per, self.scale or wider.scale)
        return Measure(self.unit, self.scale or (wider.scale if self.unit == wider.unit else 1))


UNSAID = Measure()
_DATA = load_toml("tieout.core", "units.toml")
CURRENCIES = frozenset(_DATA["currencies"])
MEASURES = frozenset(_DATA["measures"]) - {PERCENT, "items"}
_USUAL = Convention()
_SIGNS = "$€£¥₹"


def _spellings(table: str) -> dict[str, str]:
    return {bare(spelling): name for name, spellings in _DATA[table].items() for spelling in spellings}


def _any_of(spellings: Iterable[str]) -> str:
    return f"{any_of(spellings)}(?![a-z])"


_MEANINGS = {
    **{word: Measure(unit) for word, unit in (_spellings("currencies") | _spellings("measures")).items()},
    **{word: Measure(None, int(scale)) for word, scale in _spellings("scales").items()},
    **{word: Measure(unit, scale) for word, (unit, scale) in _DATA["scaled"].items()},
}
_DENOMINATORS = _spellings("denominators")
_UNIT, _CURRENCY = _any_of(_MEANINGS), _any_of(_spellings("currencies"))
_PER = rf"(?:/ ?|\bper )({_any_of(_DENOMINATORS)})"
_UNITS = rf"(?:{_UNIT}\.? ?){{1,2}}(?:{_PER})?(?:/ar| per ar)?"

_FIND_UNIT = lazy(rf"(?![\s.,1-9])(?:(?<![a-z])|(?=[%{_SIGNS}])){_UNIT}")
_FIND_CURRENCY = lazy(rf"(?:(?<![a-z])|(?=[{_SIGNS}])){_CURRENCY}")
_FIND_PER = lazy(_PER)
_AFTER = lazy(rf" ?{_UNITS}")
_LEADS_NEXT = lazy(rf" (?:{'|'.join(sorted(CURRENCIES))}|[{_SIGNS}]) ?\d", re.IGNORECASE)
_BEFORE = lazy(rf"(?<![a-z]){_CURRENCY} ?\(?$")
_BRACKET_AFTER_AMOUNT = lazy(  # in "5 kronor (4 kronor)" the first currency is not the second figure's
    rf"(?<!\d)(?!(?:19|20)\d\d )\d+ ?(?:{_UNIT}\.? )?{_CURRENCY} \($"
)
_RAISED = "[⁰¹²³⁴-⁹⁽⁾†‡][⁰¹²³⁴-⁹⁽⁾†‡,)]*"  # a footnote's mark
_CELL = lazy(
    rf"(?P<before>(?:[(+{MINUS}] ?|{_CURRENCY}(?:(?<=[a-z])\.)? ?)*)(?P<digits>{DIGITS})(?:[.,:]--?)?"
    rf"(?P<after>(?: ?[)-]| ?{_UNITS})*)(?: ?\*+| ?\([a-z1-9]\)| [a-z]?[1-9]\)| ?{_RAISED})?"
)
_IN_SIGNS = re.compile(rf"([({_SIGNS} ]{{,4}})((?:[1-9]|0\.)[0-9,.]*+(?<=[0-9]))([ )%]{{,3}})")  # "$ (1,234)"
_MAY_BE_AMOUNT = re.compile(f"[0-9{MINUS}]")
_SIDE = re.compile(r"(?P<amount>[^-−(]*\d) ?(?P<side>cr|dr)\.?", re.IGNORECASE)
_CRORE = re.compile(r"\bcrs?\b\.?|(?<=\d)crs?\b")
_RUPEES = re.compile(r"₹|\b(?:rs|inr)(?![a-z])")
_NO_DINARS = re.compile(r"\bBhd\b|(?i:(?<=s[dob]n)\W{0,2}bhd\b)")  # it ends the name of a Malaysian company
_IN_HUNDREDTHS = re.compile(r"(?P<amount>[^a-z$€£]*\d) ?(?P<word>p|pence|c|¢|cents?|ct|ore)(?P<after>\)?)")
_MAY_NAME_HUNDREDTHS = re.compile(r"(?i)pence|cents|öre|gbx|¢|\b[pc]\b")
_HUNDREDTHS = lazy(
    r"(?:\(|\bin |\bi |, |- |^)(?:(?P<whose>us|euro|eur|usd) ?)?"
    r"(?P<word>pence|cents|ore|gbx|¢|(?<=[( ])[pc](?=\)| per ))"
    r"(?:(?: per |/)(?:\w+ )?(?:share|aktie))?(?:\)|:?$)"
    r"|\b(?P<each>pence|cents) per \w+|(?<=\d )(?P<under>p|pence|cents)$"
)
MINOR_UNITS = {"p": "GBP", "pence": "GBP", "gbx": "GBP"}  # cents and öre may be any currency's
_POINTS = re.compile(r"(?<=[\d)] )(?:pp|ppts?|p\.p\.?)$|(?<=\d)pp$")
_THOUSANDS = lazy(rf"\(?(?:{_CURRENCY} ?'?|')000\)?")  # "$000" heads a column, and is not nil
_NIL = lazy(rf"(?:{_CURRENCY} ?)?-{{1,3}}(?: ?%)?")
_LABEL_UNIT = lazy(
    rf"\((?:i |in )?({_UNITS})\)|(?:,| i| in) ({_UNITS})$|%"
    r"|\b(?:tkr|tsek|ksek|mkr|msek|kr)\b|(?<!per )(?<![/ ]/)(?<!/)\b(?:m2|kvm)$"
)
_SCALE_WORD = _any_of(word for word, measure in _MEANINGS.items() if measure.scale)
_DECLARED = lazy(
    rf"(?:\b(?:in|i) (?:hela )?|\()(?:{_CURRENCY} )?{_SCALE_WORD}(?: (?:of )?{_CURRENCY})?"
    rf"|(?:^|[,;:-] ?){_SCALE_WORD}(?: (?:of )?{_CURRENCY})?(?=$|[,;)]| ?\(?except| unless)"
    rf"|(?:\b(?:in|i) (?:hela )?|\(|^)(?P<whole>{_CURRENCY})"
    r"(?! (?:and|in|i|per|notes|senior|bonds|debt)\b|[ -]denom|[/ ]?[0-9.]|/)"
)
_OF_SHARES = lazy(
    r"(?P<with_money>(?:dollars?|[$€£]|amounts) (?:amounts )?(?:and|&) )?"
    r"(?<!per )(?:number of )?\b(?:shares?|units|options|awards)"
    rf"(?: (?:data|amounts|counts?|outstanding))?,? (?:(?:which )?are \w+ |are )?\(?in (?P<scale>{_SCALE_WORD})"
    rf"|(?:in )?(?P<scale_first>{_SCALE_WORD}) of (?:common )?shares"
)
_IN_SCALE = lazy(rf"in {_SCALE_WORD}|of (?:common )?shares")
_OF_PER_SHARE = lazy(r"per[ -](?:common )?share (?:\w+ )?(?:are )?in (?:whole )?\w+")
_EXCEPT_SHARES = lazy(r"except[^)]*?(?<!per )(?<!per-)(?<!per common )\bshares?\b(?! price)")
_LETTERS = _spellings("letters") | {"000": "thousand"}
SCALE_LETTERS = {letters: _MEANINGS[word].scale for letters, word in _spellings("letters").items()}
_SHORT_SCALE = lazy(  # "EUR m", "$bn", "£'000", "€ million"
    rf"(?<![a-z])(?P<currency>{_CURRENCY.removesuffix('(?![a-z])')}) ?(?P<in>in )?'?"
    rf"(?P<scale>{_any_of([*_LETTERS, *_spellings('scales')])})(?![0-9/.,]?[0-9]|/)"
)
_ABBREVIATED = lazy(r"\.(?:(?<=\b(?:tsd|mio|mrd)\.)|(?<=\bmilj\.))")  # the point after a scale
_SHORT_AMOUNT = lazy(rf"((?:[{_SIGNS}]|[A-Z]{{3}} )[0-9.,]+|[0-9][.,][0-9]+(?=[KMB]))([kKmMbB]|MM)\b")  # "$1.2B"
_MAY_MEASURE = lazy(rf"[^a-z ,.:&-]|\bper |(?<![a-z])(?:{_UNIT}|{_CURRENCY.removesuffix('(?![a-z])')})")
_COUNTS_AMOUNTS = lazy(r"\b(?:belopp\w*|anges|betrage|angaben|all (?:amounts|figures))\b")


def _fold(text: str) -> str:
    if "hd" in text or "HD" in text:
        text = _NO_DINARS.sub(lambda found: "x" * len(found[0]), text)
    return bare(text).lower()


def _spelt_out(label: str) -> str:
    """Folded, and with a scale that follows its currency as a word before it: "(EUR m)" is "(million eur)"."""

    def spelt(found: re.Match[str]) -> str:
        return f"{found['in'] or ''}{_LETTERS.get(found['scale'], found['scale'])} {found['currency']}"

    folded = _ABBREVIATED.sub("", _fold(label))
    return _SHORT_SCALE.sub(spelt, _CRORE.sub("crore", folded) if "cr" in folded and _RUPEES.search(folded) else folded)


@lru_cache(maxsize=1024)
def _measure(text: str) -> Measure:
    """Combine the unit words of a short, folded text: "miljoner kr", "kr/kvm"."""
    per = _FIND_PER.search(text)
    meanings = [_MEANINGS[word] for word in _FIND_UNIT.findall(text[: per.start()] if per else text)]
    unit = next((meaning.unit for meaning in meanings if meaning.unit), None)
    scale = next((meaning.scale for meaning in meanings if meaning.scale), None)
    return Measure(f"{unit or ''}/{_DENOMINATORS[per[1]]}", scale or 1) if per else Measure(unit, scale)


def measure_of_words(text: str) -> Measure:
    """Return the unit and the scale that any of a few words name: "Current prices, million euro"."""
    return _measure(_fold(text))


@lru_cache(maxsize=4096)
def hundredths_in(label: str) -> Measure | None:
    """Return the currency, as far as it is told, if a label or header says that figures are in pence or cents."""
    found = _MAY_NAME_HUNDREDTHS.search(label) and _HUNDREDTHS.search(_fold(label))
    if not found or (found["word"] in ("p", "c") and not re.search(r"(?i)share|\b[ed]ps\b|dividend", label)):
        return None  # "(c)" may be a footnote
    whose = {"us": "USD", "usd": "USD", "eur": "EUR", "euro": "EUR"}.get(found["whose"])
    return Measure(whose or MINOR_UNITS.get(found["word"] or found["each"] or found["under"]), 1)


def parse_cell(text: str, convention: Convention) -> tuple[Decimal, Measure] | None:
    """Read a text that holds one amount and nothing else: "(1,234)", "− 5 kr", "12,5 %". A dash is nil."""
    if (value := parse_plain(text)) is not None:
        return value or abs(value), UNSAID
    if signed := _IN_SIGNS.fullmatch(text):  # its signs mean the same around any digits, and are read only once
        value, one = parse_digits(signed[2], convention), _parse_marked(f"{signed[1]}1{signed[3]}", _USUAL)
        return None if value is None or not one else (-value if one[0] < 0 else value, one[1])
    return _parse_marked(text, convention) if _MAY_BE_AMOUNT.search(text) else None


@lru_cache(maxsize=8192)
def _parse_marked(text: str, convention: Convention) -> tuple[Decimal, Measure] | None:
    if (marked := _SIDE.fullmatch(text)) and not convention.has_crores:
        parsed = parse_cell(marked["amount"], convention)
        is_minus = (marked["side"].upper() == "CR") == convention.owed_is_positive
        return parsed and (-parsed[0] if is_minus else parsed[0], parsed[1])
    folded = _fold(_SHORT_AMOUNT.sub(lambda m: f"{m[1]} {_LETTERS[m[2].lower()]}", text)).strip()
    if (minor := _IN_HUNDREDTHS.fullmatch(folded)) and _is_in_hundredths(minor, text):
        parsed = parse_cell(minor["amount"] + minor["after"], convention)
        return parsed and (parsed[0].scaleb(-2), Measure(MINOR_UNITS.get(minor["word"]), 1))
    folded = _POINTS.sub("%", _CRORE.sub("crore", folded) if convention.has_crores else folded)
    if _THOUSANDS.fullmatch(folded):
        return None
    if _NIL.fullmatch(folded):
        return Decimal(0), Measure()
    match = _CELL.fullmatch(folded) if len(folded) < 60 else None
    if not match or (value := parse_digits(match["digits"], convention)) is None:
        return None
    around = f"{match['before']} {match['after']}"
    measure = _measure(around)
    if measure.unit in CURRENCIES and re.search("[a-z]{2}", match["after"]):
        measure = Measure(measure.unit, measure.scale or 1)  # "5 kr" is five kronor even in a table of thousands
    return (-value if "-" in around or "(" in around else value), measure


def _is_in_hundredths(minor: re.Match[str], text: str) -> bool:
    """ "12c" may be a note's number, and "7.5 p" a provisional figure."""
    if len(minor["word"]) > 1 or minor["word"] == "¢":
        return True
    is_glued = f"{minor['amount'][-1]}{minor['word']}" in text
    return is_glued and (minor["word"] == "p" or "." in minor["amount"])


def is_amount(text: str) -> bool:
    """Whether a cell holds one amount. That is a matter of shape, whatever the convention."""
    return parse_cell(text, _USUAL) is not None


def is_unit(word: str) -> bool:
    return word not in _SIGNS and _fold(word).rstrip(".") in _MEANINGS


def measure_around(text: str, start: int, end: int) -> tuple[Measure, int, int]:
    """The measure written around a number in a sentence, and the span that includes it: "$1.2 billion"."""
    before = _BEFORE.search(_fold(text[max(0, start - 16) : start]))
    if before and _BRACKET_AFTER_AMOUNT.search(_fold(text[max(0, start - 40) : start])):
        before = None
    after = _AFTER.match(_fold(text[end : end + 48]))
    prefix, suffix = before[0] if before else "", after[0].rstrip(". ") if after else ""
    if _LEADS_NEXT.match(text, end) and (prefix or re.fullmatch(r"(?:19|20)\d\d", text[start:end])):
        suffix = ""  # "in 2023 SEK 5 million", "$5 $7"
    if not suffix and _RUPEES.match(prefix) and (crores := re.match(r" ?crs?\b", text[end : end + 5].lower())):
        return Measure("INR", 10**7), start - len(prefix), end + crores.end()
    return _measure(f"{prefix} {suffix}"), start - len(prefix), end + len(suffix)


@lru_cache(maxsize=4096)
def measure_in_label(label: str) -> Measure:
    """What a row label or column header says: "Soliditet (%)", "Nettoomsättning, tkr", "Earnings per share"."""
    if not _MAY_MEASURE.search(_fold(label)):
        return UNSAID
    folded = _spelt_out(label).partition("except")[0]
    stated = _LABEL_UNIT.search(folded)
    measure = _measure(stated[0]) if stated else measure_declared(label)
    if measure.unit == PERCENT and re.search(r"\d ?%", folded):
        measure = Measure()  # "4.5% notes due 2030" names a debt
    per = _FIND_PER.search(folded)
    if (
        per
        and "/" not in (measure.unit or "")
        and measure.unit != PERCENT
        and not re.search(r"\d\W*per |par value|\(per [^)]*\d", folded)
    ):
        return Measure(f"{measure.unit or ''}/{_DENOMINATORS[per[1]]}", 1)
    return Measure(measure.unit, measure.scale or 1) if measure.unit else measure


@lru_cache(maxsize=1024)
def measure_declared(text: str) -> Measure:
    """What a caption or sentence declares for the amounts that follow: "(In millions, except per share)"."""
    if not _MAY_MEASURE.search(_fold(text)):
        return UNSAID
    folded = _spelt_out(text)
    if _may_count_shares(folded):
        folded = _OF_SHARES.sub(lambda found: found[0] if found["with_money"] else " ", folded)
    folded = _OF_PER_SHARE.sub(" ", folded).lstrip()
    found = [match for match in _DECLARED.finditer(folded) if not match["whole"] or _is_declaration(folded)]
    if not found:
        return Measure()
    match = next((match for match in found if not match["whole"]), found[0])
    if match["whole"]:
        return Measure(_MEANINGS[match["whole"]].unit, None if folded.strip() in _SIGNS else 1)
    currency = re.search(rf"(?<![a-z]){_CURRENCY}", folded[max(0, match.start() - 24) : match.end()])
    measure = _measure(match[0])
    return Measure(measure.unit or (_MEANINGS[currency[0]].unit if currency else None), measure.scale)


def share_scale_declared(text: str) -> int | None:
    """Return the scale that a caption gives to counts of shares: "shares in thousands", "except share data"."""
    folded = _fold(text)
    if found := _may_count_shares(folded) and _OF_SHARES.search(folded):
        return _MEANINGS[found["scale"] or found["scale_first"]].scale
    return 1 if _EXCEPT_SHARES.search(folded) and measure_declared(text).scale else None


def _may_count_shares(folded: str) -> bool:
    """Spares most texts a slow search."""
    return any(map(folded.__contains__, ("share", "units", "options", "awards"))) and bool(_IN_SCALE.search(folded))


def _is_declaration(folded: str) -> bool:
    """A bare currency declares whole units only in a caption, or in a sentence about the amounts."""
    return len(folded) < 40 or bool(_COUNTS_AMOUNTS.search(folded))


def find_currencies(text: str) -> Iterator[tuple[int, int]]:
    """The span of each sign, code or name of a currency."""
    return (match.span() for match in _FIND_CURRENCY.finditer(_fold(text)))


def main_currency(text: str) -> str | None:
    """The currency that a text names most often."""
    named = Counter(_MEANINGS[word].unit for word in _FIND_UNIT.findall(_fold(text)))
    return next((unit for unit, _ in named.most_common() if unit in CURRENCIES), None)
