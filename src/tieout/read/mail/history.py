"""Which lines of a mail are new, and which repeat earlier mail."""

import re
from collections.abc import Sequence
from itertools import takewhile

_QUOTED = re.compile(r" {0,3}>")
_WROTE = re.compile(
    r"(?:on|am|den|le|op|el|il|\d|(?:mån|tis|ons|tors?|fre|lör|sön)\w*)\b.*\d.*"
    r"\b(?:wrote|schrieb|skrev|a écrit|schreef|escribió|ha scritto)\b.*:"
    r"|.*(?:@.*|\d:\d\d.*)\b(?:wrote|writes|schrieb|skrev|geschrieben)\b[^.]*:",
    re.IGNORECASE,
)
_ORIGINAL = re.compile(
    r"[-_= ]{3,}(?:original[ -]?(?:message|nachricht|meddelande)|ursprüngliche nachricht|ursprungligt meddelande|"
    r"message d'origine|oorspronkelijk bericht|reply message)[-_= ]*",
    re.IGNORECASE,
)
_FORWARDED = re.compile(
    r"[-_= ]*(?:begin |anfang der |början på )?(?:forwarded (?:message|by .*)|weitergeleiteten? nachricht|"
    r"vidarebefordrat (?:meddelande|mejl|brev)|message transféré|doorgestuurd bericht)[-_=: ]*",
    re.IGNORECASE,
)
_FROM, _SENT, _SUBJECT, _TO = (
    re.compile(rf"\*{{0,2}}(?:{names})\s?:", re.IGNORECASE)
    for names in (
        "from|von|från|fra|de|da|van|od|lähettäjä",
        "sent|date|gesendet|datum|skickat|sendt|dato|envoyé|verzonden|enviado(?: el)?|fecha|inviato|data|wysłano",
        "subject|betreff|ämne|emne|objet|onderwerp|asunto|assunto|oggetto|temat|aihe",
        "to|an|till|til|à|aan|para|a|do|cc",
    )
)
_MOMENT = re.compile(r"\b(?:19|20)\d\d\b.*\b\d\d?[:.]\d\d\b")
_HEADER = re.compile(r"\*{0,2}[\w -]{1,16}\s?:")
_FORWARDS = re.compile(r"\s*(?:\[[^\]]*\]\s*)?\[?(?:fwd?|wg|vb|tr|doorst)\s?:", re.IGNORECASE)
_HEADER_LINES = 8


def quoted_lines(lines: Sequence[str], subject: str) -> list[bool]:
    """A forwarded message is new to its reader, though whatever that message quotes is not."""
    quoted = [False] * len(lines)
    forwards, depth, at = bool(_FORWARDS.match(subject)), 0, 0
    while at < len(lines):
        marks, line = _split(lines[at])
        following = [_split(one) for one in lines[at + 1 : at + 1 + _HEADER_LINES]]
        below = next((level for level, text in following if text), marks)
        length = _introduction(line, [text for _, text in following]) or (below > marks and _attributes(line))
        if (_FORWARDED.fullmatch(line) and (marks <= depth or forwards)) or (length and forwards):
            forwards, depth = False, max(marks, below)
            at += 1 + _header_lines([text for _, text in following])
        elif length and marks <= depth and below <= marks and not _is_marked_later(lines, at + length, marks, line):
            return quoted[:at] + [True] * (len(lines) - at)
        elif length and marks <= depth:
            quoted[at : at + length] = [True] * length
            at += length
        else:
            quoted[at] = marks > depth
            at += 1
    return quoted


def _split(line: str) -> tuple[int, str]:
    text = line.lstrip("> \t") if _QUOTED.match(line) else line
    return line[: len(line) - len(text)].count(">"), text.strip()


def _introduction(line: str, following: list[str]) -> int:
    """How many lines here introduce an earlier message, if any do."""
    if len(line) > 300 or not line:
        return 0
    if _ORIGINAL.fullmatch(line) or _WROTE.fullmatch(line):
        return 1
    if _opens_headers(line, following):
        return 1
    wraps = following and len(following[0]) < 80 and line[-1] not in ".!?" and not _WROTE.fullmatch(following[0])
    return 2 if wraps and _WROTE.fullmatch(f"{line} {following[0]}") else 0


def _opens_headers(line: str, following: list[str]) -> bool:
    """Whether a mail's headers start here, in any order. In any language they give two addresses and a time."""
    block = list(takewhile(_HEADER.match, filter(None, [line, *following])))
    keys = (_FROM, _SENT, _SUBJECT)
    if any(key.match(line) for key in (*keys, _TO)):
        lines = [line, *following] if _FROM.match(line) or _SENT.match(line) else block
        known = [key for key in keys if any(map(key.match, lines))]
        is_addressed = any(_FROM.match(one) and "@" in one for one in block) and any(map(_TO.match, block))
        is_timed = any(map(_FROM.match, block)) and any(_SENT.match(one) and _MOMENT.search(one) for one in block)
        if len(known) == len(keys) or (len(known) == 2 and is_addressed) or is_timed:
            return True
    has_parties = "@" in line and (sum("@" in one for one in block) > 1 or len(block) > 3)
    return has_parties and len(block) > 2 and any(map(_MOMENT.search, block))


def _attributes(line: str) -> bool:
    """In any language, a line with an address and a colon leads into the quotation below it."""
    return "@" in line and line.endswith(":")


def _is_marked_later(lines: Sequence[str], start: int, marks: int, line: str) -> bool:
    """Whether the quotation has marks after all, so that new text may follow it."""
    first = next((one for one in lines[start : start + _HEADER_LINES] if one.strip()), "")
    return not _HEADER.match(line) and _split(first)[0] > marks


def _header_lines(following: list[str]) -> int:
    """A forwarded message's own headers, which must not be taken for the start of history."""
    blank = len(list(takewhile(lambda text: not text, following)))
    return blank + len(list(takewhile(_HEADER.match, following[blank:])))
