"""What the words of a working mean: the row that a name stands for, and whether two names are of one thing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations

from tieout.calc import parse
from tieout.core.amounts import PERCENT
from tieout.core.facts import Fact
from tieout.core.numbers import Convention
from tieout.core.periods import Period
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Mention, mentions_in
from tieout.facts.prose.phrase import Words
from tieout.facts.prose.token import Token
from tieout.facts.prose.tokens import tokens_of
from tieout.facts.terms import WEAK, terms_of
from tieout.jobs.check.agreement import SCALES, Stated
from tieout.jobs.check.corrections import is_correctable
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement
from tieout.jobs.check.sentence import judge_together
from tieout.jobs.check.steps.arithmetic import base_of, nearest_factor
from tieout.jobs.check.steps.ledger import HUNDREDTH, SAME, Entry, Fault, currency_of
from tieout.match import Index, Query, TimeSeries
from tieout.match.items import ideas_in, title_of
from tieout.match.metrics import SHIPPED
from tieout.match.periods import mismatch
from tieout.match.quantities import Quantity
from tieout.taxonomy import concepts

_BOTTOM_LINES = {"net_result", "net_result_to_parent", "net_result_to_common"}
_OPENING = frozenset(("beginning", "opening", "start", "starting", "ingaende"))


@dataclass(frozen=True)
class Rules:
    """What a draft is judged against, and how."""

    index: Index
    convention: Convention
    tolerance: Decimal
    is_working: bool  # it answers a question, or writes out arithmetic
    scale: int | None = None  # in which the question wants its answer

    def ideas(self, *runs: Words) -> frozenset[str]:
        """Return the ideas of some words, less the name of the one company that the sources are about."""
        found = frozenset(term.idea for run in runs for term in terms_of(run) if not term.idea.isdigit())
        return found if self.index.rival_entities else found - self.index.company_ideas

    def said(self, mention: Mention) -> frozenset[str]:
        return self.ideas(*mention.phrase.subject, mention.phrase.other)

    def named(self, name: str, figure: Figure, statement: Statement) -> Mention:
        """Return a figure as if a sentence of its own gave it under a name."""
        said = [t for t in tokens_of(name, self.convention, calendar=self.index.calendar) if not t.figure]
        tokens = [*(replace(token, start=0, end=0) for token in said), Token("is", 0, 0)]
        own = next((token.period for token in statement.tokens if token.period), None)
        carried = replace(statement.carried, subject=(), label="", period=own or statement.carried.period)
        [mention] = mentions_in("", [*tokens, Token("figure", figure.start, figure.end, figure=figure)], carried)
        return replace(mention, label=name)

    def judge(self, mention: Mention, statement: Statement) -> Judgement:
        return judge_together(replace(statement, mentions=[mention], citations=()), self.index, self.tolerance)[mention]

    def spelt_out(
        self, mention: Mention, judgement: Judgement, statement: Statement, entry: Entry, factor: Decimal
    ) -> tuple[Mention, Judgement]:
        """Return a bare figure with the scale and unit of the entry that it is, if its words then contradict it."""
        amount = mention.figure.amount
        if judgement.verdict != "unsupported" or amount.unit:
            return mention, judgement
        unit = PERCENT if entry.is_quotient else entry.unit
        full = replace(amount.times(factor / HUNDREDTH if unit == PERCENT else factor), unit=unit)
        full = replace(full, scale=1) if unit == PERCENT else full
        other = replace(mention, figure=replace(mention.figure, amount=full), phrase=replace(mention.phrase, unit=unit))
        found = self.judge(other, statement)
        return (other, found) if found.verdict == "contradicted" else (mention, judgement)

    def governed(
        self, mention: Mention, judgement: Judgement, statement: Statement, is_operand: bool
    ) -> tuple[Mention, Judgement] | None:
        """Return a figure as the lines above it would have it, if that changes its verdict."""
        declared, meant = statement.carried.scale, judgement.meant
        fact = meant.quantity.fact if meant else None
        if judgement.holds:
            is_bare = mention.figure.amount.scale == 1 and judgement.amount and judgement.amount.scale == 1
            if not (declared and fact and is_bare and currency_of(fact.amount.unit)):
                return None
            wrong = replace(judgement, verdict="contradicted", amount=fact.amount, error="scale")
            return None if fact.amount.scale in (1, declared) else (_in_scale(mention, declared), wrong)
        if not self.is_working and not declared:
            return None
        is_copied = is_operand or (fact and fact.amount.scale == declared)
        held = self.reread(mention, statement, is_operand)
        return held or (self.in_tables_scale(mention, judgement, statement) if is_copied else None)

    def in_tables_scale(
        self, mention: Mention, judgement: Judgement, statement: Statement
    ) -> tuple[Mention, Judgement] | None:
        """Return a figure that is miscopied from a table in that table's scale, so that it is corrected in it."""
        fact = judgement.meant.quantity.fact if judgement.meant else None
        if not fact or nearest_factor(mention.figure.amount, fact.amount.value, False) != fact.amount.scale:
            return None
        scaled = _in_scale(mention, fact.amount.scale)
        return None if scaled == mention else (scaled, self.judge(scaled, statement))

    def reread(self, mention: Mention, statement: Statement, is_operand: bool) -> tuple[Mention, Judgement] | None:
        """Return a figure that failed in the scale or the period that a working leaves unsaid, if it then holds."""
        scales = (1, statement.carried.scale or self.scale or 1, *map(int, SCALES if is_operand else ()))
        scaled = dict.fromkeys(_in_scale(mention, scale) for scale in scales)
        readings = (dated for one in scaled for dated in self._dated(one, statement))
        judged = ((one, self.judge(one, statement)) for one in readings)
        return next((pair for pair in judged if pair[1].holds), None)

    def _dated(self, mention: Mention, statement: Statement) -> Iterator[Mention]:
        phrase = mention.phrase
        yield mention
        if mention.is_undated and phrase.period != statement.carried.heading_period:  # it had that of the line before
            yield replace(mention, phrase=replace(phrase, period=statement.carried.heading_period))
        if any(_OPENING.intersection(run) for run in (*phrase.subject, *phrase.near)):
            subject = tuple(tuple(word for word in run if word not in _OPENING) for run in phrase.subject)
            period = statement.carried.heading_period if mention.is_undated else phrase.period
            yield replace(mention, phrase=replace(phrase, subject=subject, period=period, earlier=True))

    def entry(self, mention: Mention, judgement: Judgement, statement: Statement) -> Entry:
        """Return a figure that its words were judged by. One that fails is its own fault."""
        figure, meant = mention.figure, judgement.meant if judgement.verdict != "unsupported" else None
        start, ideas = statement.content.places[figure.start], self.ideas(*mention.phrase.near) | self.said(mention)
        entry = Entry(base_of(figure.amount), None, None, figure.amount.unit, ideas, mention.phrase.period)
        fault = None if judgement.holds else Fault.at(figure, statement.content)
        entry = replace(entry, fault=fault, confidence=judgement.confidence, mention=mention, start=start)
        entry = replace(entry, concludes=statement.concludes)
        if not meant or not judgement.amount:
            return entry
        is_unscaled = meant.series.item.scale_unsaid
        found = judgement.amount if is_unscaled or judgement.amount.unit == PERCENT else meant.quantity.amount
        right = abs(base_of(found)).copy_sign(entry.value or 1)
        right = -right if judgement.error == "sign" else right
        is_known = judgement.holds or is_correctable(Stated.of(mention, self.tolerance), judgement)
        return replace(
            entry,
            value=figure.amount.value * nearest_factor(figure.amount, right, found.unit == PERCENT),
            right=right if is_known else None,
            quantity=meant.quantity,
            unit=figure.amount.unit or found.unit,
            ideas=ideas | names_of(meant.series),
            period=meant.quantity.period or entry.period,
            made_of=meant.series.ideas,
            is_quotient=not meant.quantity.fact and found.unit in (None, PERCENT),
            is_unscaled=is_unscaled and found.unit != PERCENT and figure.amount.scale == 1,
        )


def _in_scale(mention: Mention, scale: int) -> Mention:
    """Return a figure in a scale, unless it names its own or can have none."""
    amount = mention.figure.amount
    if amount.scale > 1 or amount.unit == PERCENT or "/" in (amount.unit or ""):
        return mention
    return replace(mention, figure=replace(mention.figure, amount=amount.times(Decimal(scale))))


def names_of(series: TimeSeries) -> frozenset[str]:
    """Return the ideas of what a row or a formula is called, in the sources and by people."""
    if series.formula:
        names = (name for metric in SHIPPED if series.name in metric.names for name in metric.names)
        return ideas_in(series.name).union(*map(ideas_in, names))
    return names_of_fact(series.item.facts[0]).union(*series.item.names)


def names_of_fact(fact: Fact) -> frozenset[str]:
    names = concepts()[fact.concept].english_names if fact.concept else ()
    return ideas_in(title_of(fact)).union(*map(ideas_in, names))


def is_same_time(wanted: Period | None, found: Period | None) -> bool:
    return not wanted or not found or mismatch(wanted, found) is not None


def says_negative(mention: Mention) -> bool:
    """Return whether a figure has a minus, or is called a loss or a fall."""
    return mention.figure.amount.value < 0 or mention.phrase.sign < 0 or Stated(mention, Decimal(0)).direction < 0


def objects(mention: Mention, judgement: Judgement, said: frozenset[str], entry: Entry) -> bool:
    """Return whether the sources show that some words mean another figure than the entry whose digits they have."""
    judgement = judgement.withheld or judgement
    meant = judgement.meant
    if judgement.verdict != "contradicted" or not meant:
        return False
    if judgement.error in ("sign", "direction", "currency", "unit"):
        return True
    names = names_of(meant.series)
    names_other = bool((said & names) - entry.ideas)
    if not entry.is_computed:
        return names_other and meant.quantity.facts != entry.facts
    if entry.quantity and is_by_twin(entry.quantity, meant.quantity):
        return False
    if meant.operation != mention.phrase.operations[0] and not meant.series.formula:
        return False  # "the change in stock" may be the row of that name, and may as well be worked out
    if mention.is_change and set(meant.quantity.facts) != set(entry.facts) and said & names <= entry.made_of:
        return False  # its working says which years it is over
    is_exact = said and said - {"total"} <= names and judgement.error != "scale" and _is_of_kind(judgement, entry)
    is_vague = meant.quantity.fact and not _names_in_full(mention, said, meant.series)  # "outflows" are no one line
    return bool(is_exact and not is_vague and (names_other or _is_misdefined(judgement, entry)))


def is_by_twin(own: Quantity, usual: Quantity) -> bool:
    """Return whether a ratio is the usual one but for a line's twin, such as net income less the minorities' share."""
    ours, theirs = (
        {(fact.concept, abs(fact.amount.value)) for fact in one.facts if fact.concept} for one in (own, usual)
    )
    if len(ours - theirs) != 1 or len(theirs - ours) != 1 or not (own.amount.value and usual.amount.value):
        return False
    [(line, figure)], [(twin, other)] = ours - theirs, theirs - ours
    factor = abs(base_of(own.amount) / base_of(usual.amount))
    return concepts()[line].twin == twin and any(
        abs(a - factor * b) <= SAME * a for a, b in permutations((figure, other))
    )


def _names_in_full(mention: Mention, said: frozenset[str], series: TimeSeries) -> bool:
    item = series.item
    return item.concept in Query(mention.phrase).concepts or any(name.keys() - WEAK <= said for name in item.names)


def _is_of_kind(judgement: Judgement, entry: Entry) -> bool:
    """Return whether two figures are of one kind, as "0.68 of assets for each dollar of debt" and assets are not."""
    assert judgement.meant
    return not entry.is_quotient or not judgement.meant.quantity.fact or judgement.meant.series.is_rate


def _is_misdefined(judgement: Judgement, entry: Entry) -> bool:
    """Return whether a result goes by the name of a printed line or a simple ratio, and is worked out otherwise.

    Writers differ on longer formulas, such as the quick ratio's, and may add to a line what they think belongs to it.
    """
    assert judgement.meant
    series, standard = judgement.meant.series, judgement.meant.quantity
    if entry.right is not None and abs(abs(entry.right) - abs(base_of(standard.amount))) <= abs(entry.right) * SAME:
        return False
    if standard.fact:
        is_sum = entry.quantity and set(entry.quantity.formula).isdisjoint("-*/^")
        is_akin = all(names_of_fact(fact) & names_of(series) - WEAK for fact in entry.facts)
        adds_to_it = standard.fact in entry.facts and is_sum and is_akin
        return not adds_to_it and (series.item.is_primary or not series.item.source.is_report)
    lines, usual = ({fact.concept for fact in facts} for facts in (entry.facts, standard.facts))
    twins = {concepts()[id].twin for id in lines if id}  # as net income is with and without minority interests
    twins |= _BOTTOM_LINES if lines & _BOTTOM_LINES else set()
    variants = [{*parse(metric.formula).names} for metric in SHIPPED if series.name in metric.names]
    is_variant = lines != usual and (any(lines == one for one in variants) or usual <= lines | twins)
    return len(standard.facts) <= 2 and len(entry.facts) <= 2 and not is_variant
