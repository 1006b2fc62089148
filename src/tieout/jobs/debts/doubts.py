"""What sends a total to review."""

from collections.abc import Iterable

from tieout.core.ambiguity import guesses
from tieout.core.text import words
from tieout.jobs.debts.candidates import Candidate, sentences_around, unexplained_by
from tieout.jobs.debts.mails import Mail
from tieout.jobs.debts.names import is_given
from tieout.jobs.debts.pieces import Sentence
from tieout.jobs.debts.wording import unsettles

SURE, _SURE_IF_BORNE_OUT = 0.9, 0.8
_MAY_WELL, _HARMLESS = 1 / 3, 0.06  # probabilities that a sentence unsettles a total
_WARNINGS = {"incomplete", "time_bar", "credit", "contrast"}
_NOT_THE_TOTAL = ("part", "rough", "foreign", "offer")


def needed_confidence(total: Candidate, mail: Mail) -> float:
    """Return the confidence from which a total passes. It is lower if items add up to it, or only routine follows."""
    is_quiet = all(unsettles(acts) < _HARMLESS for acts in sentences_around(total, mail)["after"].values())
    return _SURE_IF_BORNE_OUT if total.terms or is_quiet else SURE


def objection_to(total: Candidate, mail: Mail) -> Sentence | None:
    """Return the first sentence, from a total's own onwards, that may well doubt it, correct it or do away with it."""
    around = sentences_around(total, mail)
    for sentence, acts in (around["own"] | around["after"]).items():
        cues, chance, is_own = _cues_in([sentence]), unsettles(acts), sentence in around["own"]
        is_paid = is_own and total.amount.value and cues & {"settled", "past"} and not cues & {"unpaid", "rest"}
        is_warning = cues & _WARNINGS and "no_more" not in cues
        is_likely = not is_own and chance > (0.5 if "no_more" in cues else _MAY_WELL)
        if is_likely or (chance > _HARMLESS and (is_warning or is_paid)):
            return sentence
    return None


def is_open(total: Candidate, mail: Mail) -> bool:
    """Return whether a person must confirm a total for what it is, or for the amounts around it."""
    is_unread = any(unread.severity != "low" for paper in mail.papers for unread in paper.document.unread)
    is_bare_yes = total.paper is mail.history and not mail.stances & {"confirmation", "acceptance"}
    is_loose = _is_loosely_stated(total, mail) if total.places else _is_loosely_summed(total, mail)
    is_odd = is_loose or total.amount.value < 0 or _joins_accounts(total)
    return is_unread or is_bare_yes or is_odd or _is_contested(total, mail)


def _joins_accounts(total: Candidate) -> bool:
    """Its terms are rows with balances of their own, or with the names of different people."""
    rows = [item for item, _ in total.terms if item.entry.is_listed]
    people = {tuple(filter(is_given, words(item.entry.sentence.text))) for item in rows} - {()}
    return len(people) > 1 or sum(item.role == "total" and bool(item.entry.column) for item in rows) > 1


def _cues_in(sentences: Iterable[Sentence]) -> set[str]:
    return {cue.name for sentence in sentences for cue in sentence.cues}


def _is_loosely_stated(total: Candidate, mail: Mail) -> bool:
    """It is a nil in words, digits that may be read two ways, a part, a unit price or only the sum of instalments."""
    entries, convention = [item.entry for item in total.places], total.paper.document.convention
    if all("nil" in entry.marks or any(guesses(entry.evidence.text, convention)) for entry in entries):
        return True
    cues = _cues_in(entry.sentence for entry in entries)
    has_instalment = any(item.role == "instalment" for item in mail.items[total.paper])
    is_unnamed = not cues & {"total", "owed", "principal"} if has_instalment else "each" in cues
    return not total.terms and (is_unnamed or any(item.role in _NOT_THE_TOTAL for item in total.places))


def _is_loosely_summed(total: Candidate, mail: Mail) -> bool:
    """An item may be in another already, a bill may have been paid, or interest is given only as a rate."""
    said = _cues_in(item.entry.sentence for item in total.own if not item.entry.is_listed)
    roles = {item.role for item in total.own}
    is_paid = "past" in said and "unpaid" not in said and "payments" not in roles
    lacks_interest = "rate" in _cues_in(total.paper.sentences) and "interest" not in roles
    return is_paid or lacks_interest or bool(said & {"already", "including"})


def _is_contested(total: Candidate, mail: Mail) -> bool:
    """An amount changes it, a covering note names a larger one, or another total is not set right further down."""
    here, own = mail.items[total.paper], set(total.own)
    above = set(here[: max((at for at, item in enumerate(here) if item in own), default=0)])
    left = unexplained_by(total, mail)
    is_rivalled = any(item.role == "total" and item.value and item not in above for item in left)
    note = set(mail.items[mail.body])
    is_exceeded = not own & note and any(item in note and item.value > total.amount.value for item in left)
    return is_rivalled or is_exceeded or any(item.role in ("added", "paid_since") for item in (*left, *own))
