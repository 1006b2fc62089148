"""A whole report prints one label as a cost, an income, an accrual, a count and a change. The question chooses."""

import re

from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.facts.terms import WEAK, terms, terms_of
from tieout.jobs.ask.sought import Sought, is_per_unit, is_rate
from tieout.match.items import Item
from tieout.match.series import TimeSeries
from tieout.match.subjects import KNOWN_FIT

_WRONG_KIND, _INAPT, _UNLIKELY = 0.45, 0.7, 0.88  # what is left of the fit
_OUTSIDE, _OUTSIDE_NAMED = 0.93, 0.75  # and outside the statements, by whether the question names one
_STATED = 1.12  # and in them, where a row has the very words
_RATES = {"rate", "margin", "return", "ratio", "interest", "sensitivity", "inflation", "share"}
_FLOWS = {"cost", "revenue"}
_ACCRUALS = {"accrued", "prepaid", "deferred", "receivable"}
_NEGATIONS = {"non", "not", "ej"}
_HEADS_PERCENTAGES = {"percent", "percentage", "growth", "mix"}
_OWNERS = re.compile("holder|owner", re.IGNORECASE)
# What a row is about though it does not say so.
_IMPLIED = {
    "loan": {"bank", "liability"},
    "cost": {"payment", "fee"},
    "pay": {"fee"},
    "fee": {"pay"},
    "sublet": {"fee", "rent"},
    "m2": {"area"},
    "parking": {"place"},
    "property": {"building"},
    "transfer": {"home"},
    "home": {"population"},
    "member": {"population"},
    "staff": {"population", "employment"},
    "joining": {"member", "population"},
    "departure": {"member", "population"},
}


def ideas_of(track: TimeSeries) -> frozenset[str]:
    """All that its labels and their headings say."""
    own = {idea for name in track.item.names for idea in name} | track.item.around | track.matched
    named = {term.idea for term in terms(track.name)} if track.formula else set()
    ideas = own.union(named, ["ratio"] if "/" in track.formula else [], *map(ideas_of, track.operands))
    return frozenset(ideas.union(*(implied for idea, implied in _IMPLIED.items() if idea in ideas)))


def aptness(track: TimeSeries, sought: Sought) -> float:
    """The share of its fit that a track keeps. Of a figure that extraction knows, only the kind can be wrong."""
    if track.item.group == "statistics":
        return 1
    kept = _WRONG_KIND if sought.is_wrong_kind(track) else 1
    if track.fit >= KNOWN_FIT:
        return kept
    faults = _unasked_form(track, sought) + _other_line(track, sought)
    return kept * _standing(track, sought) * _INAPT**faults * _UNLIKELY ** _weak_signs(track, sought)


def _standing(track: TimeSeries, sought: Sought) -> float:
    """The statements come first. A metric gives way to the company's own figure for it."""
    item, question = track.item, sought.question
    spellings = {term.spelling for term in terms_of(question.subject) if term.idea not in WEAK}
    if item.is_primary and not track.formula and spellings <= set(item.names[0].values()):
        return _STATED
    standing = 1 if item.is_primary else _OUTSIDE_NAMED if question.names_statement else _OUTSIDE
    return standing * (_OUTSIDE if track.lags and not question.names_statement else 1)


def _unasked_form(track: TimeSeries, sought: Sought) -> int:
    """In how many ways it is a change, a percentage or the like that the question does not ask for."""
    item, question, ideas, name = track.item, sought.question, sought.ideas, track.item.names[0]
    moves = question.says("change", "up", "down")
    wants_percent = moves or question.says("percent", "portion", "points", "rate", "ratio") or bool(ideas & _RATES)
    heading = words(" ".join(item.facts[0].section[-1:])) if not item.mentions and not item.is_primary else ()
    is_percent = not track.formula and (track.unit == PERCENT or not _HEADS_PERCENTAGES.isdisjoint(heading))
    is_change_of_balance = name.get("flow") == "" and "tax" not in name
    changes = (item.is_change or item.label_is_change) + is_change_of_balance
    faults = (
        is_percent and not wants_percent,
        track.unit == "shares" and not sought.wants_count and (question.says("how_much") or "repurchase" in ideas),
        track.unit == "years" and not question.says("year", "span"),
        "/" in track.unit and not ideas & {"per", "m2", "price"},
        "per" in ideas and not is_per_unit(track),
        name.keys() >= {"per", "share"} and item.facts[0].amount.scale > 1,  # that scale is only its table's
    )
    return sum(faults) + (0 if moves or "flow" in ideas else changes)


def _other_line(track: TimeSeries, sought: Sought) -> int:
    """How many signs there are that it is another line with the same words."""
    item, question, ideas, nature = track.item, sought.question, sought.ideas, _nature(track.item)
    is_sum = track.formula.startswith("table_sum")
    signs = (
        not track.formula and not question.periods and not any(one.amount.value for one in track.at(None)),
        _is_bare_total(item),
        is_sum and not question.says("and", "plus") and not _is_one_thing(track, ideas),
        is_sum and not track.periods,
        not item.mentions and bool(_NEGATIONS.intersection(words(item.title)).difference(question.words)),
        nature == "accrual" and not ideas & (_ACCRUALS | {"liability", "asset"}),
        nature == "income" and sought.is_cost and "fee" not in ideas,
        nature == "cost" and sought.is_income and not sought.is_cost,
    )
    return sum(signs)


def _weak_signs(track: TimeSeries, sought: Sought) -> int:
    """How many things would make another row, if there is one, the likelier."""
    item, ideas, name = track.item, sought.ideas, track.item.names[0]
    is_in_note = not item.is_primary and not item.mentions
    is_named_in_full = len(ideas) > 1 and ideas <= name.keys()
    is_one_of_column = item.column and not (track.formula or item.facts[0].is_total or is_rate(track))
    signs = (
        sought.is_cost and not item.is_primary and _nature(item) != "cost" and "cost" not in name,
        (sought.is_cost or sought.is_income) and is_in_note and not track.periods,
        item.mentions and not (sought.wants_count or item.is_change or is_named_in_full),
        is_one_of_column and ideas.isdisjoint(term.idea for term in terms(item.facts[0].label)),
        "equity" in ideas and "owners" in sought.question.senses and not _OWNERS.search(item.title),
        item.scope and item.scope.isdisjoint(ideas),
        "opening" in name and "opening" not in ideas,
    )
    return sum(map(bool, signs))


def _is_one_thing(total: TimeSeries, ideas: set[str]) -> bool:
    """ "Fees, flats" and "Fees, shops" are all the fees. "Transfer fees" and "Social fees" add up to nothing."""
    if len({term.name for term in total.operands}) == 1:
        return total.item.is_primary or len({term.item.facts[0].section for term in total.operands}) == 1
    firsts = (next((idea for idea in term.item.names[0] if idea not in WEAK), "") for term in total.operands)
    return total.item.statement != "cash_flow" and ideas.issuperset(firsts)


def _is_bare_total(item: Item) -> bool:
    """A total with no label is named after its note, and a note of a long filing has many tables."""
    fact = item.facts[0]
    is_named_after = fact.section and fact.section[-1].endswith(fact.label.partition(" ")[2] or "?")
    return bool(fact.is_total and is_named_after and fact.section[-1].lower().startswith("note "))


def _nature(item: Item) -> str:
    """What its label and headings make of a row: an accrual, a cost, an income, or nothing."""
    if item.mentions:
        return ""
    above = {term.idea for heading in item.facts[0].section[-2:] for term in terms(heading)}
    said = set(item.names[0]) & _FLOWS
    if item.is_primary:  # where only "Cost of revenue:" says more than the label
        said = said or ({"cost"} if "goods" in above else set())
    elif above & _ACCRUALS:
        return "accrual"
    else:
        said = said | (above & _FLOWS) or _FLOWS.intersection(item.around)
    return "cost" if "cost" in said else "income" if said else ""
