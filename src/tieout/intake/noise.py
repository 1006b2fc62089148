"""Mail that nobody wrote to us: reports of delivery, automatic replies and spam. The signs are in noise.toml."""

import re
from collections import Counter
from typing import NamedTuple

from tieout.core.knowledge import load_toml
from tieout.intake.results import CLAIM, Classification, Intent
from tieout.jobs.debts.clients import client_of
from tieout.jobs.debts.papers import Paper
from tieout.jobs.debts.references import reference_of
from tieout.jobs.debts.spots import Named
from tieout.jobs.extract.results import REVIEW_BELOW
from tieout.language.cues import Cues, folded

_DATA = load_toml("tieout.intake", "noise.toml")
_VOCABULARY = Cues(_DATA.pop("vocabulary"))
_SIGNS = {(kind, name): sign for kind, signs in _DATA.items() for name, sign in signs.items()}
_PHRASES = Cues({name: sign.get("phrases", ()) for (_, name), sign in _SIGNS.items()})
_HEADERS = [
    (name, header, re.compile(pattern))
    for (_, name), sign in _SIGNS.items()
    for header, pattern in (
        sign.get("headers", {}) | ({"subject": sign["subject"]} if "subject" in sign else {})
    ).items()
]
_ENOUGH = 6_000  # characters from each end of the text
_CERTAIN, _SURE, _LIKELY, _POSSIBLE = 0.99, 0.95, 0.75, 0.6
_LIKELY_POINTS, _SURE_REPLY, _SURE_SPAM = 2, 3, 6
# A long text has more of any word by chance: so many characters ask for one more word, or one more point.
_PER_WORD, _PER_POINT = 400, 4_000
_PLAIN = 0.8  # the confidence of a name or a number that words lead to
_SUBSTANCE = {"total", "components", "enclosed_total", "count"}
_VERDICTS = {"refusal", "acceptance", "too_low", "claim_sold", "not_our_client", "fraud_alleged"}


class Signs(NamedTuple):
    names: tuple[str, ...] = ()
    points: int = 0
    in_headers: int = 0  # how many of the points


def as_noise(mail: Paper, said: set[str]) -> Classification | None:
    """`said` are the signs of what it says. Whatever may bear on a case keeps a mail from being set aside."""
    report, reply, spam = _signs_of(mail).values()
    if _is_report(report, mail, said):
        return Classification("auto_reply", _CERTAIN, CLAIM, report.names)
    if spam.points > max(reply.points, 1) and (confidence := _as_spam(spam, mail, said)):
        return Classification("spam", confidence, CLAIM, spam.names)
    if confidence := _as_reply(reply, mail, said):
        return Classification("auto_reply", confidence, CLAIM, reply.names)
    if "mail_system" in report.names and not said & (_SUBSTANCE | _VERDICTS - {"refusal"}):
        return Classification("auto_reply", _LIKELY, CLAIM, report.names)
    return _by_vocabulary(mail, said, reply, spam)


def names_a_case(mail: Paper) -> bool:
    return bool(_client(mail) or reference_of(mail))


def _by_vocabulary(mail: Paper, said: set[str], reply: Signs, spam: Signs) -> Classification | None:
    """A mail that is about nobody's debt may still sound like noise. That names it, but never sets it aside."""
    if said & {"components", "files", "count", "refusal"} or {"acceptance", "plan_words"} <= said:
        return None
    if _client(mail) and said & {"total", "statement_words", "question", "request", *_VERDICTS}:
        return None
    text = f"{mail.subject.folded}\n{mail.text[:_ENOUGH]}"
    heard = Counter(name for name, _ in {(cue.name, text[cue.start : cue.end]) for cue in _VOCABULARY.find(text)})
    heard.update(auto_reply=reply.points, spam=spam.points)
    heard["spam"] += bool(heard["spam"] and "money" in said)
    intent: Intent = "spam" if heard["spam"] > heard["auto_reply"] else "auto_reply"
    asks = intent != "spam" and bool(said & {"question", "request"})
    needed = _LIKELY_POINTS + len(text) // _PER_WORD + asks + ("total" in said)
    needed += 2 if _client(mail) else bool(reference_of(mail))
    return Classification(intent, _POSSIBLE, CLAIM, ("vocabulary",)) if heard[intent] >= needed else None


def _client(mail: Paper) -> Named | None:
    client = client_of(mail)
    return client if client and client.confidence > REVIEW_BELOW else None


def _is_report(report: Signs, mail: Paper, said: set[str]) -> bool:
    """A report may repeat our mail with its amounts, but a sender's address alone does not make one."""
    if report.points < _SURE_REPLY or report.in_headers < _LIKELY_POINTS:
        return False
    if set(report.names) == {"failure_subject", "failure_text"}:  # a creditor's letters come back too
        return not _client(mail) and "question" not in said
    marks = set(report.names) - {"no_return_path"}
    return "delivery_report" in marks or len(marks) > 1 or not said & {*_SUBSTANCE, "files"}


def _as_spam(spam: Signs, mail: Paper, said: set[str]) -> float | None:
    """Lenders and collectors write much as spammers do, so it takes more points the more a mail looks like a case."""
    client = _client(mail)
    has_case = bool((client and client.confidence >= _PLAIN) or said & {"enclosed_money", "components"})
    is_reply = bool(mail.headers.keys() & {"in-reply-to", "references"})
    reference = reference_of(mail)
    # Neither "nothing to lose" nor a sum in the subject is a balance.
    has_amount = any(entry.amount.value and "subject" not in entry.marks for entry in mail.entries)
    claims = ("total" in said and has_amount) or "unread" in said
    is_possible = bool(is_reply or claims or (reference and reference.confidence > _PLAIN))
    if spam.points < _LIKELY_POINTS + 3 * has_case + (is_possible or bool(client)) or (has_case and "total" in said):
        return None
    is_sure = spam.points >= _SURE_SPAM + min(len(mail.text), 2 * _ENOUGH) // _PER_POINT
    return _SURE if is_sure and not (has_case or is_possible) else _LIKELY


def _as_reply(reply: Signs, mail: Paper, said: set[str]) -> float | None:
    """People also mention their holidays, so only a mail with nothing of its own to say is surely automatic."""
    if reply.points < _LIKELY_POINTS or said & _SUBSTANCE:
        return None
    is_marked, client = reply.in_headers >= _SURE_REPLY, _client(mail)
    in_text = bool(client and not client.evidence[0].cell)
    if said & _VERDICTS and (in_text or {"plan_words", "refusal"} <= said or {"plan_words", "acceptance"} <= said):
        return _LIKELY if is_marked and not in_text else None
    if said & {"enclosed_money", "unread"} or (in_text and "money" in said):
        return _LIKELY if is_marked or (reply.points >= _SURE_REPLY and not said & {"enclosure", "money"}) else None
    if is_marked:
        return _LIKELY if "files" in said else _SURE
    is_personal = in_text or said & {"files", "enclosure", "question", "sole_amount", "confirmation", *_VERDICTS}
    if reply.points >= _SURE_REPLY and not is_personal:
        return _LIKELY if "request" in said and "absent" not in reply.names else _SURE
    asks = in_text and said & {"question", "request"}
    return _LIKELY if not asks and (reply.points > _SURE_REPLY or not is_personal) else None


def _signs_of(paper: Paper) -> dict[str, Signs]:
    """For "report", "auto_reply" and "spam"."""
    headers, text = paper.headers, paper.text
    in_headers = {name for name, key, pattern in _HEADERS if key in headers and pattern.search(folded(headers[key]))}
    text = text if len(text) < 2 * _ENOUGH else f"{text[:_ENOUGH]}\n{text[-_ENOUGH:]}"
    seen = in_headers | {cue.name for cue in _PHRASES.find(f"{paper.subject.folded}.\n{text}")}
    found = dict.fromkeys(("report", "auto_reply", "spam"), Signs())
    for (kind, name), sign in _SIGNS.items():
        if name in seen:
            names, points, headed = found[kind]
            found[kind] = Signs((*names, name), points + sign["points"], headed + sign["points"] * (name in in_headers))
    return found
