"""Hard filters: an item is no candidate if one of its aspects is known to conflict with the query."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from tieout.core.amounts import PERCENT
from tieout.core.units import CURRENCIES
from tieout.facts.terms import WEAK, is_listed, places, terms
from tieout.match.index import Index
from tieout.match.items import STATISTICS, Item, initials_of, side_of, tells_change
from tieout.match.lookalikes import telling_words
from tieout.match.query import COUNT, MONEY, Query
from tieout.taxonomy import concepts

_AS_REPORTED = (None, "", "restated")
_SEXES = frozenset({"male", "female"})
_GROUPS = _SEXES | {"youth", "urban", "rural", "capita", "citizen", "expatriate"}
_DENIED = re.compile(r"\bnot (?:yet )?(\w+ed|paid)\b", re.IGNORECASE)
_CARRIED = frozenset({"deferred", "prepaid", "accrued"})  # from one period to another


def allowed(query: Query, items: Iterable[Item], index: Index) -> Iterator[Item]:
    """Yield the items that a query may mean."""
    entities, names = query.entities(index.rival_entities), _required_names(query, index)
    wants_change = not {"change", "cagr", "gap"}.isdisjoint(query.phrase.operations)
    for item in items:
        if not _has_owner(query, item, index):
            continue
        fact = item.facts[0]
        is_others = entities and fact.entity and not fact.series and fact.entity.key not in entities
        if is_others or (names and names.isdisjoint(item.ideas)) or (not wants_change and _is_change(query, item)):
            continue
        is_alike = _has_unit(query, item) and _has_scenario(query, item) and _has_basis(query, item)
        if is_alike and _has_side(query, item) and _is_not_denied(query, item) and _is_told_apart(query, item, index):
            yield item


def of_the_whole(query: Query, items: Sequence[Item], index: Index) -> list[Item]:
    """Return them without the rows under a region's or a product's unsaid name, where another row has their label."""

    def is_parts(item: Item) -> bool:
        name = item.heading_name and item.heading_name - index.company_ideas
        return bool(name) and name.isdisjoint(query.background) and (name <= places() or name in index.row_names)

    wholes = [item.names[0].keys() for item in items if not is_parts(item) and not item.mentions]
    return [item for item in items if not is_parts(item) or not any(item.names[0].keys() <= one for one in wholes)]


def _required_names(query: Query, index: Index) -> frozenset[str]:
    """Return the products, places and the like that a question names. It may be the owner's name, if no source says."""
    names = frozenset(idea for idea in query.names & query.subject.keys() - index.company_ideas if not is_listed(idea))
    return frozenset(idea for idea in names if query.is_question and (index.says_whose or idea in index.owners))


def _is_change(query: Query, item: Item) -> bool:
    """A row such as "Net increase in cash" may be meant by words for a flow, or by its own."""
    if item.is_change or item.mentions or not tells_change(item.facts[0].label):
        return item.is_change
    if item.concept in query.named_concepts:
        return False
    is_flow = "flow" in query.own | (query.background - query.sentence)  # another clause has its own subject
    return not (query.phrase.sign or is_flow or tells_change(" ".join(query.wording)))


def _has_unit(query: Query, item: Item) -> bool:
    """An amount is no count or rate, where its currency is more than its table's."""
    unit, expected = item.facts[0].amount.unit, query.expected_unit
    if query.phrase.operations[0] != "level" or expected not in (COUNT, PERCENT, MONEY):
        return True
    if unit == PERCENT:
        return expected == PERCENT or (expected == MONEY and query.is_question)  # "how much" may ask for a rate
    is_money = item.mentions or (item.concept and concepts()[item.concept].unit == "money")
    is_money = is_money or (query.is_question and item.side and "number" not in item.ideas)
    return expected == MONEY or unit not in CURRENCIES or not is_money


def _has_scenario(query: Query, item: Item) -> bool:
    """A budget, a forecast and guidance may go by each other's names. A sentence may tell of a later year."""
    fact, own = item.facts[0], item.source.period
    is_ahead = item.mentions and (not fact.period or not own or fact.period.order > own.order)
    if fact.dimensions.scenario:
        is_alike = (fact.dimensions.scenario == "hypothetical") == (query.scenario == "hypothetical")
        is_due = item.mentions and query.is_question and fact.dimensions.scenario != "budget" and is_ahead
        return is_alike if query.scenario else bool(is_due)
    return not query.scenario or (query.scenario != "hypothetical" and bool(fact.due or is_ahead))


def _has_basis(query: Query, item: Item) -> bool:
    """Organic and currency-neutral figures are adjusted ones too. A sentence may leave its basis to one before it."""
    found, wanted = item.facts[0].dimensions.basis, query.basis
    if found == wanted or (found in _AS_REPORTED and wanted in _AS_REPORTED) or (item.mentions and not found):
        return True
    return {found, wanted} <= {"adjusted", "organic", "constant currency"} and "adjusted" in (found, wanted)


def _has_side(query: Query, item: Item) -> bool:
    """The cost of water is not the income from it, and deferred revenue is not the period's revenue."""
    said = query.subject.keys()
    if side_of(said) == "cost" and item.side == "revenue" and said - item.ideas == {"cost"}:
        return False
    is_plain = item.statement == "income_statement" or item.names[0].keys() - WEAK <= said
    return not (is_plain and said & (_CARRIED - item.ideas))


def _is_not_denied(query: Query, item: Item) -> bool:
    """ "Dividends declared and not paid" are not those that were paid."""
    denied = _DENIED.search(item.facts[0].label) if not item.mentions else None
    return not denied or denied[1].lower() not in query.wording or "not" in query.wording


def _is_told_apart(query: Query, item: Item, index: Index) -> bool:
    return telling_words(query, item, index) != frozenset()


def _has_owner(query: Query, item: Item, index: Index) -> bool:
    if query.is_parents and not item.mentions:
        return "parent company" in item.owners
    # A sentence's part is sure where its subject names it, and not where only a heading or an aside does.
    is_guess = item.mentions and not any(part in item.facts[0].label for part in item.owners)
    if not item.owners or is_guess or (index.is_parents and not query.is_whole):
        return True
    if item.group == STATISTICS:
        is_there = is_place_named(query.background, item.owners[0]) or len(index.places) == 1
        return is_there and _has_people(query, item)
    said = query.own if query.is_whole else query.background
    return any(not said.isdisjoint(marks_of(part)) for part in item.owners)


def _has_people(query: Query, item: Item) -> bool:
    """A statistic for women, for the young or for each head is not the one for all, nor the reverse."""
    own, said = _GROUPS.intersection(item.names[0]), _GROUPS.intersection(query.subject)
    required = said - {"youth"} - (_SEXES if said >= _SEXES else set())  # a label may give the ages instead
    return own <= query.background and required <= item.ideas and not (required & _SEXES and own & _SEXES - required)


@lru_cache(maxsize=4096)
def marks_of(part: str) -> frozenset[str]:
    """Return the ideas by which a part may be named: any telling one of its own, or its initials."""
    ideas = {term.idea for term in terms(part)}
    telling = ideas - WEAK - {"revenue"} or ideas - WEAK or ideas  # "sales" does not name "Product sales"
    return frozenset(telling).union(term.idea for term in terms(initials_of(part)))


def is_place_named(said: frozenset[str], place: str) -> bool:
    ideas = place_ideas(place)
    return 2 * len(said & ideas) > len(ideas) or not ideas


@lru_cache(maxsize=1024)
def place_ideas(place: str) -> frozenset[str]:
    """Return the ideas that a country goes by. "Egypt, Arab Rep." goes by its first word."""
    whole, first = ([term.idea for term in terms(re.split(mark, place)[0])] for mark in (r"\(", "[,(]"))
    return frozenset(whole if all(map(is_listed, whole)) else first)
