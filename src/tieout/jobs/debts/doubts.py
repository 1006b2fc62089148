"""What sends a total to review."""

from collections.abc import Iterable
from itertools import chain

from tieout.core.ambiguity import guesses
from tieout.core.text import words
from tieout.jobs.debts.candidates import Candidate, age_of, sentences_around, unexplained_by
from tieout.jobs.debts.mails import Mail
from tieout.jobs.debts.names import is_given
from tieout.jobs.debts.pieces import Entry, Sentence
from tieout.jobs.debts.sums import Item
from tieout.jobs.debts.terms import counts_in
from tieout.jobs.debts.weights import Chances
from tieout.jobs.debts.wording import CHANGES, COMPONENTS, unsettles

SURE, _SURE_IF_BORNE_OUT, _SURE_IF_PLAIN = 0.9, 0.8, 0.7  # the last is what any field needs
_ALL_BUT, _MAY_WELL, _CALM, _HARMLESS = 0.75, 0.5, 0.3, 0.1  # probabilities that a sentence unsettles a total
_CLOSE = 20  # characters
_WARNINGS = {"incomplete", "time_bar", "credit", "contrast", "doubt", "runs_on"}
_VETOES = {"credit", "doubt", "unsaid", "one_period", "if"}  # in the total's own sentence
_LIMITS_A_NIL = {"sold", "another", "product", "arrears", "condition", "contrast", "doubt", "runs_on", "only"}
_DISOWNS = {"claim_sold", "not_our_client"}
_ANSWERS = {"refusal", "too_low", "acceptance"}  # to a plan, whose figures they may cite
_NOT_THE_TOTAL = ("part", "rough", "foreign", "offer")


def needed_confidence(total: Candidate, mail: Mail) -> float:
    """Return the confidence from which a total passes. It is lower if items add up to it, or only routine follows."""
    is_quiet = all(unsettles(acts) < _HARMLESS for acts in sentences_around(total, mail)["after"].values())
    is_plain = _is_a_lone_line(mail) if total.amount.value else _is_plainly_nil(total, mail)
    if _is_a_plain_list(total, mail) or _closes_plainly(total, mail) or (is_quiet and is_plain):
        return _SURE_IF_PLAIN
    return _SURE_IF_BORNE_OUT if total.terms or is_quiet else SURE


def _is_a_plain_list(total: Candidate, mail: Mail) -> bool:
    """Return whether it is the sum of a list of plain components, in a mail with no other amount and no doubt."""
    is_list = all(item.entry.is_listed for item in total.own) or len({item.entry.sentence for item in total.own}) == 1
    is_plain = is_list and all(
        item.chances[item.role] > (_ALL_BUT if item.entry.is_listed else SURE) for item in total.own
    )
    is_calm = all(unsettles(acts) < 2 * _HARMLESS for said in mail.said.values() for acts in said.values())
    is_all = {item for items in mail.items.values() for item in items} == set(total.own)
    return not total.places and is_plain and is_calm and is_all


def _is_a_lone_line(mail: Mail) -> bool:
    """Return whether a mail has no doubt and one amount, in a line that calls it the total and no more."""
    items = [item for items in mail.items.values() for item in items]
    is_line = len(items) == 1 and items[0].entry.is_listed and _cues_in([items[0].entry.sentence]) == {"total"}
    return is_line and items[0].role == "total" and _is_calm(mail)


def _is_calm(mail: Mail) -> bool:
    return all(unsettles(acts) < _CALM for said in mail.said.values() for acts in said.values())


def _closes_plainly(total: Candidate, mail: Mail) -> bool:
    """Return whether it is a printed total that its items add up to, with no other debt or doubt in the mail."""
    if not (total.places and total.terms and total.places[0].role == "total"):
        return False
    is_whole = any(item.role not in ("costs", "interest", "part") for item, _ in total.terms)
    is_all = all(item.role in ("other", "former") for item in unexplained_by(total, mail))
    return is_whole and is_all and _is_calm(mail)


def objection_to(total: Candidate, mail: Mail) -> Sentence | None:
    """Return the first sentence, from a total's own onwards, that may well doubt it, correct it or do away with it."""
    around = sentences_around(total, mail)
    own = (one for one, acts in around["own"].items() if total.amount.value and _qualifies_itself(one, acts))
    later = (one for one, acts in around["after"].items() if _objects(one, acts))
    unnamed = (one for said in around.values() for one in said if "unnamed" in _cues_in([one]))
    return next(chain(own, later, unnamed), None)


def _qualifies_itself(sentence: Sentence, acts: Chances) -> bool:
    """Return whether the sentence that states a total also doubts it, or calls it paid or somebody else's."""
    cues = _cues_in([sentence])
    is_paid = cues & {"settled", "past"} and not cues & {"unpaid", "rest"}
    is_warning = "somebody" in cues or (cues & _WARNINGS and "no_more" not in cues)
    is_likely = acts["doubts"] + acts["voids"] > (_ALL_BUT if "no_more" in cues else _MAY_WELL)
    return is_likely or bool(cues & _VETOES) or (unsettles(acts) > _HARMLESS and bool(is_warning or is_paid))


def _objects(sentence: Sentence, acts: Chances) -> bool:
    cues = _cues_in([sentence])
    is_warning = cues & _WARNINGS or "deduction" in cues
    return unsettles(acts) > (_ALL_BUT if "no_more" in cues else _HARMLESS if is_warning else _MAY_WELL)


def is_a_dividend(total: Candidate, mail: Mail) -> bool:
    """Return whether it is what the instalments come to, in a paper that gives a larger total."""
    items, counts = mail.items[total.paper], total.paper.once(counts_in)
    plans = {item.value * count.value for item in items if item.role == "instalment" for count in counts}
    return total.amount.value in plans and any(one.role == "total" and one.value > total.amount.value for one in items)


def is_ruled_out(total: Candidate, mail: Mail) -> bool:
    """Return whether nothing calls an amount the total, and a later sentence all but surely says that it is not."""
    if not total.places or total.terms or total.places[0].chances["total"] > _MAY_WELL:
        return False
    return any(unsettles(acts) > _ALL_BUT for acts in sentences_around(total, mail)["after"].values())


def is_open(total: Candidate, mail: Mail) -> bool:
    """Return whether a person must confirm a total for what it is, or for the amounts around it."""
    is_unread = any(unread.severity != "low" for paper in mail.papers for unread in paper.document.unread)
    is_bare_yes = total.paper is mail.history and not mail.stances & {"confirmation", "acceptance"}
    is_loose = _is_loosely_stated(total, mail) if total.places else _is_loosely_summed(total, mail)
    is_odd = is_loose or total.amount.value < 0 or age_of(total, mail) > 1 or _joins_accounts(total)
    is_odd |= _is_under_way(total, mail) or _is_one_of_several(total, mail) or _has_stray_amount(total, mail)
    has_two_cases = bool(mail.two_clients or mail.two_numbers)
    return is_unread or is_bare_yes or is_odd or has_two_cases or _is_contested(total, mail)


def _has_stray_amount(total: Candidate, mail: Mail) -> bool:
    """Return whether a smaller amount, of which no reading is likely, may add to a bare total or come off it."""
    if total.terms or "including" in _cues_in(item.entry.sentence for item in total.places):
        return False
    smaller = (item for item in unexplained_by(total, mail) if 0 < abs(item.value) < total.amount.value)
    unclear = (item for item in smaller if item.chances[item.role] < _MAY_WELL)
    return any("instalment" not in _cues_in([item.entry.sentence]) for item in unclear)


def _is_under_way(total: Candidate, mail: Mail) -> bool:
    """Return whether it is a whole number of instalments, of which a later sentence says that some are paid or left."""
    after = sentences_around(total, mail)["after"]
    rates = (item for item in mail.items[total.paper] if item.role == "instalment" and item.entry.sentence in after)
    whole = (item.entry.sentence for item in rates if item.value and not float(total.amount.value / item.value) % 1)
    return bool(_cues_in(whole) & {"rest", "past"})


def _is_one_of_several(total: Candidate, mail: Mail) -> bool:
    """Return whether the mail tells of other debts, and neither a sum nor a word says that it takes them in."""
    around = sentences_around(total, mail)
    cues = [_cues_in([sentence]) for said in around.values() for sentence in said]
    has_others = any("another" in one and not one & {"no_more", "settled", "past"} for one in cues)
    return has_others and not total.terms and not _cues_in(around["own"]) & {"whole", "sum"}


def _joins_accounts(total: Candidate) -> bool:
    """Its terms are rows with balances of their own that are no bills, or with the names of different people."""
    rows = [item for item, _ in total.terms if item.entry.is_listed]
    people = {tuple(filter(is_given, words(item.entry.sentence.text))) for item in rows} - {()}
    balances = [item for item in rows if item.role == "total" and item.entry.column]
    return len(people) > 1 or sum("principal" not in _cues_in([item.entry.sentence]) for item in balances) > 1


def _cues_in(sentences: Iterable[Sentence]) -> set[str]:
    return {cue.name for sentence in sentences for cue in sentence.cues}


def _is_loosely_stated(total: Candidate, mail: Mail) -> bool:
    """It is a vague nil, outdated, readable in two ways, a gap, a part, a unit price or what a plan pays."""
    entries, convention = [item.entry for item in total.places], total.paper.document.convention
    if all("nil" in entry.marks for entry in entries):
        return not _is_plainly_nil(total, mail)
    if all(entry.is_difference or any(guesses(entry.evidence.text, convention)) for entry in entries):
        return True
    if {mark for entry in entries for mark in entry.marks} & {"outdated", "latest"} == {"outdated"}:
        return True
    if total.places[0].role in ("costs", "interest") or {item.role for item, _ in total.terms} == {"part"}:
        return True
    cues = _cues_in(entry.sentence for entry in entries)
    is_cited = mail.stances & _ANSWERS and "now" not in cues
    is_of_a_plan = is_cited or any(item.role == "instalment" for item in mail.items[total.paper])
    is_unnamed = not cues & {"total", "owed", "principal"} if is_of_a_plan else "each" in cues
    is_otherwise = any(item.role in _NOT_THE_TOTAL for item in total.places) or total.places[0].role == "former"
    is_weak = total.paper is not mail.history and all(_is_weakly_a_debt(item) for item in total.places)
    return not total.terms and (is_unnamed or is_otherwise or is_weak)


def _is_weakly_a_debt(item: Item) -> bool:
    """Return whether it stands in a question, is likelier no debt than one, or is only called some other money."""
    cues, chance = _cues_in([item.entry.sentence]), item.chances["total"] + item.chances["principal"]
    is_other = "other" in cues and "total" not in cues and chance < SURE
    return item.entry.sentence.text.endswith("?") or chance < _MAY_WELL or is_other


def _is_plainly_nil(total: Candidate, mail: Mail) -> bool:
    """Return whether words say that nothing is owed, not just that something is waived, and no debt is left over."""
    said = (_cues_in([item.entry.sentence]) for item in total.places if item.chances["total"] > _ALL_BUT)
    says_nothing = any("owes_nothing" in one and not one & {"interest", "costs", "instalment"} for one in said)
    cues = _cues_in(sentence for paper in mail.telling for sentence in paper.sentences)
    is_left = any(item.role in ("total", "principal", "part", "rough") for item in unexplained_by(total, mail))
    return says_nothing and not is_left and not cues & _LIMITS_A_NIL and not mail.stances & _DISOWNS


def _is_loosely_summed(total: Candidate, mail: Mail) -> bool:
    """Return whether a sum that is not printed may count too much or too little.

    It joins balances, skips an amount beside its items or takes two bills from one row; an item may be in another; a
    bill may have been paid; or interest is given only as a rate.
    """
    said = _cues_in(item.entry.sentence for item in total.own if not item.entry.is_listed)
    roles, left = {item.role for item in total.own}, unexplained_by(total, mail)
    is_paid = "past" in said and "unpaid" not in said and "payments" not in roles
    lacks_interest = "rate" in _cues_in(total.paper.sentences) and "interest" not in roles
    sentences = {item.entry.sentence for item in total.own if not item.entry.column}
    is_left_out = any(item.role != "other" and item.entry.sentence in sentences for item in left)
    bills = [item.entry.sentence for item in total.own if item.role == "principal" and item.entry.column]
    is_odd = bool(total.base) or "total" in roles or is_left_out or len(set(bills)) < len(bills)
    return is_odd or is_paid or lacks_interest or bool(said & {"already", "including"})


def _spells_out(worded: Entry, digits: Entry) -> bool:
    """Return whether an amount in words follows one in digits closely, as it does to repeat it."""
    is_after = worded.sentence is digits.sentence and 0 <= worded.start - digits.end < _CLOSE
    return is_after and "worded" in worded.marks and "worded" not in digits.marks


def _is_contested(total: Candidate, mail: Mail) -> bool:
    """An amount changes it, a covering note names a larger one, or another total or a list of items disagrees."""
    here, own = mail.items[total.paper], set(total.own)
    above = set(here[: max((at for at, item in enumerate(here) if item in own), default=0)])
    left, around = unexplained_by(total, mail), sentences_around(total, mail)
    overtaken = _overtaken(total, above, mail)
    is_rivalled = any(_rivals(item, total, mail) for item in left if item not in overtaken)
    is_misspelt = any(_spells_out(item.entry, place.entry) for item in left for place in total.places)
    note = set(mail.items[mail.body])
    larger = (item for item in left if item in note and item.value > total.amount.value)
    is_exceeded = not own & note and any("footer" not in _cues_in([item.entry.sentence]) for item in larger)
    is_changed = any(item.role in CHANGES for item in (*own, *(item for item in left if item not in above)))
    is_paid = any(_is_a_new_payment(item) for item in left if item.entry.sentence in around["after"])
    is_off = sum(item in here and item.entry.is_listed and item.role in COMPONENTS for item in left) > 1
    return is_rivalled or is_misspelt or is_exceeded or is_changed or is_paid or is_off


def _overtaken(total: Candidate, above: set[Item], mail: Mail) -> set[Item]:
    """Return the earlier and quoted amounts that it replaces, as a correction or as the whole or current debt does."""
    around = sentences_around(total, mail)
    if any(acts["corrects"] > _MAY_WELL for acts in (around["before"] | around["own"]).values()):
        return above.union(*(items for paper, items in mail.items.items() if paper is mail.history))
    if _cues_in(around["own"]) & {"now", "whole"}:
        return {item for item in above if not _is_of_another_product(item, total)}
    lesser = (item for item in above if item.chances["total"] < _MAY_WELL or _is_arrears_of(item, total))
    return {item for item in lesser if not _is_of_another_product(item, total)}


def _is_arrears_of(item: Item, total: Candidate) -> bool:
    return "arrears" in _cues_in([item.entry.sentence]) and item.value < total.amount.value


def _is_of_another_product(item: Item, total: Candidate) -> bool:
    """Return whether its sentence and the total's name different products, such as a card and a loan."""
    sentences = {one.entry.sentence for one in (item, *total.own)}
    named = {one.text[cue.start : cue.end] for one in sentences for cue in one.cues if cue.name == "product"}
    return len(named) > 1


def _rivals(item: Item, total: Candidate, mail: Mail) -> bool:
    """Return whether it is another debt or total. What only the arrears come to is none beside the whole debt."""
    is_debt = item.role == "total" or (item.role == "principal" and _is_of_another_product(item, total))
    parts = [one.value for one in mail.items[total.paper] if one.role == "part"]
    is_whole = "whole" in _cues_in(one.entry.sentence for one in total.places) and item.value < total.amount.value
    return is_debt and bool(item.value) and not (is_whole and len(parts) > 1 and sum(parts) == item.value)


def _is_a_new_payment(item: Item) -> bool:
    """Return whether it is a payment of which nothing says that the total allows for it."""
    cues = _cues_in([item.entry.sentence])
    is_payment = item.role == "payments" or ("payments" in cues and bool(cues & {"since", "meanwhile"}))
    return is_payment and not cues & {"already", "including"}
