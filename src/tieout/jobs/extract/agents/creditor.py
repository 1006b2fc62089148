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


def creditor_of(paper: Paper) -> Named | None:
    return _principal(paper.once(spots_of), client_of(paper)) or _mailer(paper)


def _principal(spots: Sequence[Spot], client: Named | None) -> Named | None:
    """The one that a collector or a lawyer says that it acts for."""
    for spot in spots:
        text = bare(spot.piece.text.text)
        starts = [
            to.end()
            for cue in spot.cues
            if cue.name == "creditor" and (to := TO_NAME.match(spot.piece.folded, cue.end))
        ]
        for start in starts or [0] * (spot.lead(0, TO_NAME) == "creditor"):
            name = FIRM.match(text, start) or _PROPER_NAME.match(text, start)
            if (
                name
                and name[0][0].isupper()
                and not all(map(is_common, name[0].split()))
                and not is_common(name[0].split()[0])
                and not (client and name[0].endswith(client.value.split()[-1]))
            ):
                evidence = spot.piece.evidence(*name.span())
                return Named(evidence.text, (evidence,), 0.85)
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
