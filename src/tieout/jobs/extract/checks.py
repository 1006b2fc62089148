"""A schema's identities and derivations, run by the calculator over whichever values are being tried."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any, Literal

from tieout.calc import Run, execute, parse
from tieout.calc.execute import Input
from tieout.core.amounts import PERCENT, Amount, grouped
from tieout.core.errors import CalculationError
from tieout.core.findings import Finding
from tieout.jobs.extract.schema import REPORT_YEAR, FieldSpec, Schema
from tieout.jobs.extract.values import Value

_CIRCULAR = "one term is derived from the others"


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one check went. `ties` are the fields that an identity pins down when it holds."""

    name: str
    status: Literal["held", "failed", "skipped"]
    expression: str
    detail: str
    fields: tuple[str, ...] = ()
    ties: tuple[str, ...] = ()
    is_exact: bool = False  # an identity that holds with nothing put down to rounding

    def to_dict(self) -> dict[str, Any]:
        described = {"name": self.name, "status": self.status, "expression": self.expression, "detail": self.detail}
        return described | {"fields": list(self.fields)}


class Arithmetic:
    """One set of values, completed by the schema's derivations."""

    def __init__(self, schema: Schema, values: Mapping[str, Value], year: int | None) -> None:
        self.schema, self.values = schema, dict(values)
        self.derived: dict[str, Run] = {}
        self._year = year
        for name, spec in schema.fields.items():
            for expression in spec.derive:
                if name not in self.values:
                    self._derive(name, expression)

    def _derive(self, name: str, expression: str) -> None:
        try:
            run = self._run(expression)
        except CalculationError:
            return  # the field stays missing, and checks that need it say so
        if isinstance(run.value, Amount) and self.operands(run):
            self.values[name], self.derived[name] = _as_field(run.value, self.schema.fields[name]), run

    def operands(self, run: Run) -> tuple[str, ...]:
        """The fields with a value that a run used."""
        fields = (name.partition(".")[0] for name in run.program.names)
        return tuple(dict.fromkeys(name for name in fields if name in self.values))

    def outcomes(self) -> list[Outcome]:
        return [self.outcome(name) for name, check in self.schema.checks.items() if check.holds]

    def outcome(self, name: str) -> Outcome:
        """A check with several expressions holds if any does, unless one of them is true by derivation."""
        check = self.schema.checks[name]
        if check.given and not any(field in self.values for field in check.given):
            return Outcome(name, "skipped", check.holds[0], f"no {', '.join(check.given)}")
        tried = (self._outcome(name, expression) for expression in check.holds)
        return min(tried, key=lambda one: (one.detail != _CIRCULAR, one.status != "held", one.status != "failed"))

    def result(self, expression: str) -> Amount | bool | None:
        try:
            return self._run(expression).value
        except CalculationError:
            return None

    def _outcome(self, name: str, expression: str) -> Outcome:
        if absent := [term for term in parse(expression).names if self._input(term) is None]:
            return Outcome(name, "skipped", expression, f"no {', '.join(absent)}")
        try:
            run = self._run(expression)
        except CalculationError as error:
            fields = tuple(term for term in parse(expression).names if term in self.values)
            return Outcome(name, "failed", expression, str(error), fields)
        fields = self.operands(run)
        inputs = {term for field in fields if field in self.derived for term in self.operands(self.derived[field])}
        # What a term was derived from cancels out if it stands in the identity too, so nothing tests it.
        circular = {f for f in fields if f in self.derived and set(self.operands(self.derived[f])) & set(fields)}
        untested = circular | {term for f in circular for term in self.operands(self.derived[f]) if term in fields}
        tested = tuple(field for field in (*fields, *sorted(inputs - set(fields))) if field not in untested)
        if not tested:
            return Outcome(name, "skipped", expression, _CIRCULAR)
        is_identity = bool(run.program.steps) and run.program.steps[-1].operation == "equal"
        if run.value is True:
            is_exact = is_identity and len({side.value for side in _sides(run)}) == 1
            return Outcome(name, "held", expression, run.explain(), tested, tested if is_identity else (), is_exact)
        return Outcome(name, "failed", expression, _gap(run) if is_identity else f"{run.explain()} is false", tested)

    def _run(self, expression: str) -> Run:
        program = parse(expression)
        return execute(program, {name: value for name in program.names if (value := self._input(name)) is not None})

    def _input(self, name: str) -> Input | None:
        if name == REPORT_YEAR:
            return None if self._year is None else Amount(Decimal(self._year))
        field, _, column = name.partition(".")
        value = self.values.get(field)
        if isinstance(value, tuple):
            cells = (item.get(column) for item in value if not isinstance(item, str))
            return tuple(cell for cell in cells if isinstance(cell, Amount)) or None
        if value is None and self.schema.fields[field].zero_if_absent:
            return Amount(Decimal(0))
        return value if isinstance(value, Amount) else None


def footing_gaps(findings: Iterable[Finding]) -> tuple[Outcome, ...]:
    """Return a failed check for each subtotal that its rows do not add up to."""
    gaps = (finding for finding in findings if finding.rule == "subtotal")
    return tuple(Outcome(gap.rule, "failed", "a subtotal = the sum of its rows", gap.message) for gap in gaps)


def _as_field(result: Amount, spec: FieldSpec) -> Amount:
    if spec.decimals is None:
        return result
    unit = result.unit or (PERCENT if spec.type == "percent" else None)
    rounded = Amount.printed(result.value.quantize(Decimal(1).scaleb(-spec.decimals), ROUND_HALF_UP), unit)
    return replace(rounded, slack=rounded.slack + result.slack)


def checks_on(schema: Schema, fields: Iterable[str]) -> list[str]:
    """The checks by expression that these fields' values can sway, directly or through what is derived from them."""
    swayed = set(fields)
    for name, spec in schema.fields.items():
        if spec.derive and not swayed.isdisjoint(fields_in(spec.derive)):
            swayed.add(name)
    return [name for name, check in schema.checks.items() if not swayed.isdisjoint(fields_in(check.holds))]


@lru_cache(maxsize=1024)
def fields_in(expressions: tuple[str, ...]) -> frozenset[str]:
    return frozenset(name.partition(".")[0] for expression in expressions for name in parse(expression).names)


def _sides(run: Run) -> tuple[Amount, Amount]:
    left, right = (run.value_of(side) for side in run.program.steps[-1].operands)
    assert isinstance(left, Amount)  # or the step would have failed
    assert isinstance(right, Amount)
    return left, right


def _gap(run: Run) -> str:
    left, right = _sides(run)
    first, second = (run.program.infix(of=side) for side in run.program.steps[-1].operands)
    return f"{first} is {left}, but {second} is {right}: a gap of {grouped(abs(left.value - right.value))}"
