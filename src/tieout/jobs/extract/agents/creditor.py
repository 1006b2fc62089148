"""Who holds the debt that a letter or a mail is about."""

import re
from collections.abc import Sequence

from tieout.core.evidence import Evidence
from tieout.core.text import bare, words
from tieout.jobs.debts.clients import client_of
from tieout.jobs.debts.names import TO_NAME
from tieout.jobs.debts.papers import Paper
from tieout.jobs.debts.spots import Named, Spot, is_common, spots_of
from tieout.jobs.extract.agents.sender import FIRM

_PROPER_NAME = re.compile(r"[A-Z][\w&'-]*(?: (?:& |and |und )?[A-Z][\w&'-]*){0,5}")
_ADDRESS = re.compile(r'\s*"?(?P<name>[^<"]*?)"?\s*<?(?P<address>[^\s<>]*@(?P<domain>[^\s<>]*))?>?\s*(?:\(.*\))?')
_DEPARTMENT = re.compile(r" [-–|/] |, ")
_COLON = re.compile(r"(?:/in|\(in\))? ?:\s*(?:(?:firma|fa\.|herrn?|frau|mrs?|ms) )?")
# As far as an address, a remark, the next label or the end of the sentence.
_VALUE = re.compile(
    r"\w[^,;(|\t\n:]{1,70}?(?=\s*(?:[,;(|\t\n]|$)|(?<=\w{5})\.(?!\S)| [-–] | \S+:| (?:vertreten|represented|c/o) )"
)
_STATED = 0.85
_MOST_SMALL = 2  # words without a capital, in a name that is no sentence


def creditor_of(paper: Paper) -> Named | None:
    """Return who holds the claim now: whom a paper labels so, or says that it acts for, or else its sender."""
    spots, client = paper.once(spots_of), client_of(paper)
    return _labelled(spots, client) or _principal(spots, client) or _mailer(paper)


def _labelled(spots: Sequence[Spot], client: Named | None) -> Named | None:
    """What follows "Creditor:", or stands beside or below that label, is a name however it is spelt."""
    for spot in spots:
        text = spot.piece.text.text
        colons = (_COLON.match(spot.piece.folded, cue.end) for cue in spot.cues if cue.name == "creditor")
        for start in [colon.end() for colon in colons if colon] or [0] * (spot.lead(0, TO_NAME) == "creditor"):
            name = _VALUE.match(text, start)
            if name and _is_a_name(name[0]) and not (client and name[0] == client.value):
                return _named(spot, name)
    return None


def _is_a_name(text: str) -> bool:
    is_proper = any(word != word.lower() and not is_common(word) for word in text.split())
    return bool(FIRM.fullmatch(bare(text))) or (is_proper and sum(map(str.islower, text.split())) <= _MOST_SMALL)


def _named(spot: Spot, name: re.Match[str]) -> Named:
    evidence = spot.piece.evidence(*name.span())
    return Named(evidence.text, (evidence,), _STATED)


def _principal(spots: Sequence[Spot], client: Named | None) -> Named | None:
    """The one that a collector or a lawyer says that it acts for."""
    for spot in spots:
        text = bare(spot.piece.text.text)
        starts = [
            to.end()
            for cue in spot.cues
            if cue.name == "creditor" and (to := TO_NAME.match(spot.piece.folded, cue.end))
        ]
        for start in starts:
            name = FIRM.match(text, start) or _PROPER_NAME.match(text, start)
            if (
                name
                and name[0][0].isupper()
                and not all(map(is_common, name[0].split()))
                and not is_common(name[0].split()[0])
                and not (client and name[0].endswith(client.value.split()[-1]))
            ):
                return _named(spot, name)
    return None


def _mailer(paper: Paper) -> Named | None:
    """The firm whose domain a mail comes from, as the mail spells it; or else whoever its From header names."""
    sender = _ADDRESS.fullmatch(paper.headers.get("from", ""))
    if not sender or not (name := sender["name"] or sender["domain"]):
        return None
    domain = "".join(words((sender["domain"] or "").rpartition(".")[0]))
    mailbox = set(words(sender["address"] or "")) - set(words(sender["domain"] or ""))

    def is_firm(text: str) -> bool:
        return any(len(word) > 3 and word in domain and word not in mailbox for word in words(text))

    stated = Named(name, (Evidence(paper.document.source, name, cell="From"),), 0.75)
    if sender["name"] and is_firm(name):
        return stated
    for piece in reversed(paper.pieces[-6:]):
        for part in _DEPARTMENT.split(piece.text.text) if len(piece.folded) < 100 else ():
            if " " in part and is_firm(part) and _PROPER_NAME.fullmatch(bare(part).rstrip(".")) and part not in name:
                start = piece.text.text.index(part)
                return Named(part, (piece.evidence(start, start + len(part)),), 0.75)
    return stated
