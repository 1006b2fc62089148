"""The sender's own file number, among the other numbers that a letter cites."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.text import bare
from tieout.jobs.debts.papers import Paper
from tieout.jobs.debts.spots import Named, Spot, spots_of

_TOKEN = r"(?=[\w/.-]*\d)[A-Za-z\d]+(?:[/._-][A-Za-z\d]+)*"
_NOT_A_PART = r"(?!(?:EUR|SEK|GBP|CHF|USD|NR|NO|AZ|ID|RE|AW|REF|OCR|IBAN|BIC|HR[AB]|VAT)\b)"
_REFERENCE = re.compile(
    rf"(?<![\w/@-])(?<!\d[.,])(?:{_NOT_A_PART}[A-Z]{{1,4}} )?{_TOKEN}"
    rf"(?:(?: / | (?:[A-Z]{{1,2}} )?)(?=\d\d)(?!\d\d?\.\d\d?\.|\d{{4}}-\d\d-)[\d/-]*\d(?![\w]|[.,]\d))*"
    rf"(?: {_NOT_A_PART}[A-Z]{{2,3}}\d{{0,2}}(?![\w-]| [A-Z]))?(?![\w@])"
)
_NO_REFERENCE = re.compile(
    r"\d\d-\d{7}-\d-\d"  # a German court's
    r"|\d\d?[./]\d\d?[./]\d*|\d{4}-\d\d-\d\d|\d\d?[./]\d{4}|(?:19|20)\d\d(?:/\d+)?|[A-Z]{2}\d\d(?: ?\d{4}){3}.*|.{,3}"
)
_STANDS_OUT = re.compile(r"[A-Z].*\d{3}|[A-Z]{2,}[-/]\d|.*\d{3}.*[A-Z]|\d+/\d\d\b|\d[\d./-]{5,}$")
_TO_NUMBER = re.compile(
    r"(?:[\s:.#(\"-]|\b(?:nr|no|nummer|number|id|ist|lautet|is|ar|unter|hier|here|bei uns|with us)\b)*"
)
_CONFIDENCE = {"our_number": 0.9, "file_number": 0.85, "account_number": 0.78, "invoice_number": 0.71}
_PLAIN, _IN_SUBJECT, _ONE_OF_MANY, _IN_TEXT, _REPEATED = 0.8, 0.76, 0.74, 0.72, 0.02
_FILES = ("our_number", "file_number", "account_number")
_TURNED = {"our_number": "their_number", "their_number": "our_number"}


def reference_of(paper: Paper) -> Named | None:
    return paper.once(_reference)


def two_numbers_in(papers: Sequence[Paper]) -> tuple[Named, ...]:
    """Return the sender's file number and another of its kind and shape, or else nothing. Invoices are no files."""
    best = max(filter(None, map(reference_of, papers)), key=lambda named: named.confidence, default=None)
    mentions = [mention for paper in papers for mention in paper.once(_keyed)]
    own = {(key, lead) for key, lead, named in mentions if best and named.value == best.value}
    files = {(key, lead) for key, lead in own if lead in _FILES}
    others = (named for key, lead, named in mentions for one in files if _is_another(key, lead, *one))
    return next(((best, named) for named in others if best), ())


def _is_another(key: str, lead: str | None, first: str, its_lead: str | None) -> bool:
    """A customer's number and a contract's may be alike in length, but they seldom start alike."""
    is_alike = re.sub(r"\d+", "#", key) == re.sub(r"\d+", "#", first) and abs(len(key) - len(first)) < 2
    return key != first and lead == its_lead and is_alike and (lead != "account_number" or key[:2] == first[:2])


def _keyed(paper: Paper) -> list[tuple[str, str | None, Named]]:
    return [(re.sub(r"\W", "", named.value), lead, named) for lead, named in _mentions(paper)]


def _reference(paper: Paper) -> Named | None:
    mentions = paper.once(_keyed)
    theirs = {key for key, lead, _ in mentions if lead == "their_number"}
    has_accounts = len({key for key, lead, _ in mentions if lead == "account_number"}) > 1
    found: dict[str, Named] = {}
    for key, lead, named in mentions:
        if key in theirs or not named.confidence:
            continue
        named = named._replace(confidence=_ONE_OF_MANY) if has_accounts and lead == "account_number" else named
        best = max(found.get(key, named), named, key=lambda one: one.confidence)
        is_repeated = key in found and best.confidence < _PLAIN
        found[key] = best._replace(confidence=best.confidence + _REPEATED * is_repeated)
    return max(found.values(), key=lambda named: named.confidence, default=None)


def _mentions(paper: Paper) -> Iterator[tuple[str | None, Named]]:
    """Each with the kind of words that lead to it. In mail that is only quoted, "our" and "your" change places."""
    is_quoted = paper.document.is_history
    for spot in paper.once(spots_of):
        text = spot.piece.text.text
        for match in _REFERENCE.finditer(bare(text)) if any(map(str.isdigit, text)) else ():
            if _NO_REFERENCE.fullmatch(match[0]) or _is_money(spot, match.start()):
                continue
            lead = spot.lead(match.start(), _TO_NUMBER)
            lead = _TURNED.get(lead or "") if is_quoted else lead
            unled = 0 if is_quoted else _by_its_look(match[0], spot.piece is paper.subject)
            evidence = spot.piece.evidence(*match.span())
            yield lead, Named(text[match.start() : match.end()], (evidence,), _CONFIDENCE.get(lead or "", unled))


def _by_its_look(number: str, in_subject: bool) -> float:
    if not _STANDS_OUT.match(number):
        return 0
    return _IN_SUBJECT if in_subject else _IN_TEXT if number[0].isalpha() else 0


def _is_money(spot: Spot, start: int) -> bool:
    return any(money.start <= start < money.end for money in spot.piece.money)
