"""Forms that pick one printed figure: the subject's own, a row's other column, a table's extreme."""

from collections.abc import Iterable, Iterator

from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.grammar import FILLER
from tieout.facts.terms import terms_of
from tieout.jobs.ask.forms.terms import Terms, as_levels, rest_of, size
from tieout.jobs.ask.operands import DOWN_COLUMN, Draft, Operand, called
from tieout.match.items import STATISTICS
from tieout.match.series import TimeSeries
from tieout.programs.operations import MAX, MIN

_OPERATIONS = ("change", "up", "down", "minus", "divided", "times", "points", "max", "min", "cagr", "portion")
_ASKING = ("what", "how_much", "is")


def as_stated(terms: Terms) -> list[Draft] | None:
    """A question that is just a statement's label asks for that line, so "total liabilities and equity" is no sum."""
    question = terms.question
    if (
        terms.lookup.periods[1:]
        or terms.request.points_back
        or not (question.says("and") or "portion" in question.words)
    ):
        return None
    said = _telling(word for piece in question.pieces if piece.gloss not in _ASKING for word in piece.words)
    lines = [one for one in terms.lookup.meant.nearest if one.item.is_primary and not one.formula]
    lines = [one for one in lines if _telling(words(one.name)) == said and one.at(terms.period)]
    whole = sum(one.probability for one in lines)
    named = (one.with_probability(one.probability / whole) for one in lines)
    return as_levels(terms.among(named).levels()) if whole else None


def _telling(said: Iterable[str]) -> list[str]:
    return [word for word in said if word not in FILLER and word not in ("", "portion", "of")]


def as_labelled(terms: Terms) -> list[Draft] | None:
    """A row's own label may have the words that ask for an operation, as "GDP growth" and "Minimum rent" do."""
    question = terms.question
    said = {word for piece in question.pieces if piece.gloss in _OPERATIONS for word in piece.words if word}
    is_worked_out = terms.lookup.periods[1:] or (question.says("percent") and question.moves) or question.span
    if not said or not terms.request.telling or is_worked_out:
        return None
    rows = (one for one in terms.found if not one.item.mentions and said <= set(words(one.name)))
    drafts = as_levels(terms.among(rows).levels())
    return drafts if rest_of(drafts) < 1 / 2 else None


def level(terms: Terms) -> list[Draft] | None:
    question, last = terms.question, terms.last
    is_over_years = question.periods[1:] or (question.says("span") and not question.says("earlier", "later"))
    asks_again = terms.lookup.periods or question.says("latest", "now")
    is_bare = set(question.glosses) <= {"and", "how_much", "how_many", "is", "that"}
    if last and is_bare and question.says("how_much", "how_many"):
        return as_levels(terms.referred(None))  # "which was highest, and how much?"
    if question.says(*_OPERATIONS) or is_over_years or not (terms.is_named or asks_again):
        return None
    if question.says("plus", "sum") and not terms.request.telling:
        return None
    found = terms.levels()
    if question.is_about_part and last and last.quantity:
        found = [one for one in found if size(one) < abs(last.quantity.amount.value)]
    if question.says("percent"):
        found = [one for one in found if one.series and (one.series.is_rate or "/" in one.series.formula)]
    if "opening" not in terms.request.telling:
        return as_levels(found)
    printed = as_levels(one for one in found if one.series and "opening" in one.series.item.ideas)
    return [*printed, *as_levels(_opening(terms), rest_of(printed))]


def _opening(terms: Terms) -> list[Operand]:
    """A year opens with the balance that the year before closed with."""
    said = (piece for piece in terms.plain.question.pieces if "opening" not in {t.idea for t in terms_of(piece.words)})
    year = terms.period.year if terms.period else terms.lookup.index.latest_year
    found = terms.of(said, period=Period(year - 1)).figures()
    return [one for one in found if one.series and one.series.item.statement == "balance_sheet"]


def same_row(terms: Terms) -> list[Draft] | None:
    """ "The rate on that loan" and "how big is that loan?" stay in the last answer's row of a list."""
    question, focus = terms.question, terms.last and terms.last.focus
    if not focus or focus.formula or question.says(*_OPERATIONS, "percent", "per", "span") or question.periods:
        return None
    refers = (question.says("that") or "its" in question.senses) and not question.is_about_part
    wants_rate = question.says("rate") or "interest" in terms.request.telling
    if not refers or wants_rate == focus.is_rate or not (wants_rate or question.says("how_much")):
        return None
    found = (one for one in _beside(terms, focus, wants_rate) if one.series)
    return (
        as_levels([one for one in found if one.series and terms.request.telling <= one.series.item.ideas][:1]) or None
    )


def extreme_row(terms: Terms) -> list[Draft] | None:
    """ "The highest rate", "the largest cost", or "the rate on the biggest loan"."""
    cut, question = terms.cut("max", "min"), terms.question
    is_over_time = terms.lookup.years[1:] or question.says("span", "from") or terms.request.group
    if not cut or is_over_time or question.says("portion", "change", "versus"):
        return None
    near = [one for one in terms.lookup.meant.nearest[:12] if one.item.table_rows]
    if not near or terms.lookup.meant.nearest[0].item.group == STATISTICS:
        return None
    ranked, asked = terms.of(cut.after), terms.of(cut.before)
    wants_rate = "dear" in question.senses or any(
        side.question.says("rate") or "interest" in side.request.telling for side in (ranked, asked)
    )
    lead = next((one for one in near if one.is_rate == wants_rate and _peers(terms, one)[1:]), None)
    if not lead:
        return []
    in_table = sum(one.own_probability for one in near if one.item.group is lead.item.group)
    chance = max((one.probability for one in terms.found if one.key == lead.key), default=0)  # with its other places
    peers = _peers(terms, lead.with_probability(max(chance, in_table / sum(one.own_probability for one in near))))
    is_by_size = ranked.is_named and not ranked.question.says("rate") and "interest" not in ranked.request.telling
    if wants_rate and is_by_size and asked.is_named and "dear" not in question.senses:
        sizes = [size(one) for rate in peers if rate.series for one in list(_beside(terms, rate.series, False))[:1]]
        pick = max if cut.at.gloss == "max" else min
        return as_levels([peers[sizes.index(pick(sizes))]]) if len(sizes) == len(peers) else []
    return [called(MAX if cut.at.gloss == "max" else MIN, *peers, gathered=DOWN_COLUMN)]


def _beside(terms: Terms, series: TimeSeries, wants_rate: bool) -> Iterator[Operand]:
    """Yield the rates, or else the amounts, in the other columns of a row."""
    for other in terms.lookup.index.row_of(series.item) if series.item.table_rows else ():
        if other is not series.item and (beside := TimeSeries.of(other)).is_rate == wants_rate:
            yield from (terms.operand(beside, one) for one in beside.at(None)[:1])


def _peers(terms: Terms, lead: TimeSeries) -> list[Operand]:
    """Return a total's terms, or else the rows of a list that are no totals. A statement's rows are no list."""
    item, rows = lead.item, terms.lookup.index.group_of(lead.item)
    if not item.terms and (item.is_primary or item.facts[0].is_total):
        return []
    among = item.terms or next((total.terms for total in rows if item.line in total.terms), frozenset())
    peers = [one for one in rows if (one.line in among if among else not one.facts[0].is_total)]
    found = (TimeSeries.of(one).with_probability(lead.probability) for one in peers if one.column == item.column)
    alike = (series for series in found if series.is_rate == lead.is_rate)
    return [terms.operand(series, one) for series in alike for one in series.at(terms.period)[:1] if one.amount.value]
