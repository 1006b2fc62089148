"""Whose report a document is, from its tags, its cover, its title and its running heads."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath

from tieout.core.entities import Entity
from tieout.core.text import words
from tieout.facts.grammar import FILLER
from tieout.facts.parts import STATEMENTS, Part
from tieout.facts.terms import is_listed, places, terms
from tieout.language.periods import without_periods
from tieout.read.document import Block, Document, Line, Passage

_NAME_TAGS = (
    *("EntityRegistrantName", "EntityCurrentLegalOrRegisteredName"),
    *("NameOfReportingEntityOrOtherMeansOfIdentification", "ForetagetsNamn"),
)
_FORMS = (
    r"Inc|Incorporated|Corp|Corporation|Company|Companies|Co|Ltd|Limited|L\.?L\.?C|L\.?L?\.?P|P\.?L\.?C"
    r"|Public Limited Company"
    r"|AB|Aktiebolag|AG|SE|GmbH|KGaA|N\.?V|B\.?V|S\.?A|S\.?p\.?A|ASA|A/S|Oyj|Group|Holdings?|Bancorp|\(publ\)"
)
_LEGAL_FORM = re.compile(rf"(?:(?:,? (?:& |and )?(?:{_FORMS})\.?)+)$", re.IGNORECASE)
_WORD = r"(?:[A-ZÅÄÖÜÉ0-9][\w&.'’/!-]*|[a-z]+[A-Z][\w.]*)"
_NAME = rf"{_WORD},?(?: (?:{_WORD},?|&|and|of|och|de|i|du|plc)){{0,7}}"
_ASSOCIATION = re.compile(
    r"(?i)(?:(?:HSB:?s?|Riksbyggens?|RB) )?(?:Bostadsrättsföreningen|Bostadsrättsförening|Brf\.?) "
)
_COMPANY = re.compile(
    rf"(?:(?:The|THE) )?(?P<name>{_NAME}? (?i:{_FORMS})(?![\w-])\.?(?: \(publ\))?)(?![,.]? (?i:{_FORMS})\b)"
    r"(?= (?i:and (?:its |consolidated )?subsidiar|form\b|annual\b|reports?\b|announces\b|interim\b|quarterly\b)"
    r"|,?$| [–—|-]| \(| \d| [QH]\d)"
)
_DOCUMENT = (
    r"(?:annual|interim|quarterly|half[ -]year(?:ly)?|year[ -]end|financial) (?:report|accounts|statements|results)"
    r"|form 10-?[kq]"
    r"|reports|announces|earnings release|results|årsredovisning|delårsrapport|bokslutskommuniké|geschäftsbericht"
    r"|jahresabschluss|quartalsmitteilung|halbjahresbericht|zwischenbericht"
)
_BEFORE_KIND = re.compile(rf"(?P<name>{_NAME}?)[ ,:–—|-]+(?i:{_DOCUMENT})\b")
_AFTER_KIND = re.compile(rf"(?i:{_DOCUMENT})[ ,:–—|-]+(?:(?i:for|för|of|der) )?(?P<name>{_NAME})$")
_NOT_A_NAME = re.compile(
    r"(?i)exchange|nasdaq|commission|reporting company|growth company|shell company|\bLLP\b|\bnotes?\b"
    r"|\bitem\b|\bpart\b"
    r"|consolidated|condensed|unaudited|\bfiscal\b|\bparent\b"
    r"|^(?:the|our|total|about the) (?:company|group|corporation)$"
)
_FILE_NUMBER = re.compile(r"(?i)^commission\b|commission file")
_ON_A_FORM = re.compile(
    r"(?i)\d\d|^\d+ |delaware|number|employer|incorporation|\bact\b|report|^or$|^an? |address|offices|registrant"
)
_EXACT_NAME = re.compile(r"(?i)\(exact name of (?:the )?registrant")
_SYMBOL = r"[A-Z]{1,5}(?:\.[A-Z])?"
_LISTED = re.compile(
    rf"(?i:NYSE|Nasdaq(?: Stockholm| GS)?|LSE|TSX|XETRA) ?: ?({_SYMBOL})\b|symbol,? [“\"]({_SYMBOL})[.,]?[”\"]"
)
_REGISTERED = re.compile(rf"(?i:common|ordinary|capital).*?\s({_SYMBOL})\s+(?:The |THE )?(?i:New York|Nasdaq|NYSE)")
_TITLE, _COVER, _OPENING = 6, 80, 600  # blocks
_LONGEST_LINE = 140  # characters
_QUOTES = re.compile("[“\"]|[’'][sS]")


def entity_of(document: Document, parts: Sequence[Part]) -> Entity | None:
    """Return the entity. A file's name only settles which of several printed names it is."""
    cover = [line for block in document.blocks[:_COVER] for line in block.lines[:_COVER]]
    tagged = next(filter(None, map(document.tags.texts.get, _NAME_TAGS)), None)
    name = (tagged and re.sub(r" ?/\w{,3}/?$", "", tagged)) or _registrant(cover) or _most_printed(document, parts)
    if not name:
        return None
    entity = entity_named(name, (document.tags.texts.get("TradingSymbol", ""), *_tickers(cover)))
    return replace(entity, short_names=tuple(dict.fromkeys((*entity.short_names, *_goes_by(entity, document)))))


def _goes_by(entity: Entity, document: Document) -> Iterator[str]:
    """Yield the name's last word if the report uses it alone, in quotes or as owner: "Brant's", of Acme Brant."""
    *others, last = entity.short_name.split()
    if others and _is_distinctive(last):
        alone = re.compile(
            rf"(?i)[“\"]{re.escape(last)},?[”\"]|(?<!{re.escape(others[-1])} )\b{re.escape(last)}[’']s\b"
        )
        texts = (block.text for block in document.blocks[:_OPENING] if isinstance(block, Passage))
        yield from [last] if any(map(alone.search, filter(_QUOTES.search, texts))) else ()


@lru_cache(maxsize=1024)
def entity_named(name: str, tickers: tuple[str, ...] = ()) -> Entity:
    """Return an entity with the shorter names and the initials that people use for it."""
    name = " ".join(name.split()).rstrip(",")
    core = _LEGAL_FORM.sub("", re.sub(r"(?i)^the ", "", _ASSOCIATION.sub("", name))).rstrip(",") or name
    said = core.split()
    shorter = [" ".join(said[:length]) for length in range(len(said) - 1, 0, -1)]
    shorter += [" ".join(word for word in said if not re.fullmatch(r"(?:\w\.)+", word))]  # less a founder's initials
    shorter += [said[0].partition(".")[0], said[0].partition("-")[0]]  # "Acme.com", "Acme-Brant"
    initials = "".join(word[0] for word in re.split(r"[ -]", core) if word and word.lower() not in ("&", "and", "of"))
    symbols = [*tickers, initials.upper(), "&".join(initials.upper()) if "&" in core else ""]
    return Entity(
        name,
        tuple(dict.fromkeys([core, *filter(_is_distinctive, shorter)])),
        tuple(dict.fromkeys(one for one in symbols if re.fullmatch(r"[A-Z][A-Z&.]+", one) or (one and one in tickers))),
    )


def _is_distinctive(name: str) -> bool:
    """Return whether the start of a name can stand for it, as "American" and "General" cannot."""
    said = words(name)
    if not said or said[-1] in ("and", "of", "och", "i") or name.endswith("&") or max(map(len, said)) < 3:
        return False
    is_common = (term.idea in places() or is_listed(term.idea) for term in terms(name))
    return len(said) > 1 or (said[0] not in FILLER and not any(is_common))


def _registrant(cover: Sequence[Line]) -> str | None:
    """Return the name on the cover of an SEC filing: it follows the file number, or stands over "Exact name"."""
    start = next((at for at, line in enumerate(cover) if _FILE_NUMBER.search(" ".join(line.text.split()))), None)
    if start is None:
        return None
    first = next(
        (at - 1 for at, line in enumerate(cover[: max(0, start - 3)]) if _EXACT_NAME.match(line.text)), start - 4
    )
    texts = [" ".join(cell.text.split()) for line in cover[max(0, first) : start + 10] for cell in line.cells]
    exact = next((at for at, text in enumerate(texts) if _EXACT_NAME.match(text)), 0)
    names = [text for text in (*texts[exact - 1 : exact], *texts) if re.fullmatch(_NAME, text)]
    names = [name for name in names if not _NOT_A_NAME.search(name) and not _ON_A_FORM.search(name)]
    above = (name for name in names if not exact or name in texts[:exact])  # under a logo, the address comes next
    return next(filter(_LEGAL_FORM.search, names), None) or next(above, None)


def _most_printed(document: Document, parts: Sequence[Part]) -> str | None:
    title = document.blocks[:_TITLE]
    heads = [block for before, part in pairwise(parts) if part.kind in STATEMENTS for block in _head(before, part)]
    cover = [block for block in document.blocks[_TITLE:_COVER] if block.lines[0].page == 1]
    found = [*_names(title, is_title=True), *_names(document.margins, is_title=True), *_names([*heads, *cover], False)]
    keys = [entity_named(name).key for name in found]
    counts, hint = Counter(keys), "".join(words(PurePath(document.source).stem))
    best = max(keys, key=lambda key: (counts[key], key in hint), default=None)
    return next((name for name, key in zip(found, keys, strict=True) if key == best), None)


def _head(before: Part, statement: Part) -> Sequence[Block]:
    """Return a statement's first blocks, and the one over its title if that is on its page or names a group."""
    pages = {block.lines[0].page for block in statement.blocks[:1]} - {None}
    above = (
        one for one in before.blocks[-1:] if one.lines[0].page in pages or "subsidiar" in one.lines[0].text.lower()
    )
    return [*above, *statement.blocks[:3]]


def _names(blocks: Sequence[Block], is_title: bool) -> Iterator[str]:
    """Yield each name with a legal form that starts a line, and in a title any name beside the kind of document."""
    lines = (line for block in blocks if isinstance(block, Passage) and len(block.lines) < 4 for line in block.lines)
    for text in (
        " ".join(cell.text.split()) for line in lines for cell in line.cells if len(cell.text) < _LONGEST_LINE
    ):
        undated = without_periods(text)
        if association := _ASSOCIATION.search(text):
            named = re.match(rf"{_NAME}", re.sub(r" (?i:org\W|årsredovisning|\d{6}).*", "", text[association.end() :]))
            yield from [association[0] + named[0]] if named else ()
            continue
        tried = (_AFTER_KIND.match(undated), _COMPANY.match(text), _BEFORE_KIND.match(undated))
        found = next(filter(None, tried), None) if is_title else tried[1]
        if found and not _NOT_A_NAME.search(found["name"]):
            core = _LEGAL_FORM.sub("", found["name"])
            if any(not is_listed(term.idea) for term in terms(core)) or (core != found["name"] and " " in core):
                yield found["name"]


def _tickers(cover: Sequence[Line]) -> Iterator[str]:
    for line in cover:
        if found := _REGISTERED.search(line.text):
            yield found[1]
        elif found := _LISTED.search(line.text):
            yield found[1] or found[2]
            return
