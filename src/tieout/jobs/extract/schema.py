"""Schemas: typed fields, the agents that read them, and the checks that tie them together."""

import re
from collections.abc import Set
from difflib import get_close_matches
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from tieout.calc import parse
from tieout.calc.operations import OVER_LISTS
from tieout.calc.program import Name
from tieout.core.errors import CalculationError
from tieout.core.findings import Severity
from tieout.facts.parts import KINDS
from tieout.taxonomy import concepts

FieldType = Literal[
    "amount", "number", "integer", "percent", "text", "reference", "currency", "name", "names", "date", "yes_no", "list"
]
Way = Literal[
    "row", "terms", "tag", "period", "label", "any", "sum", "pattern", "below", "passage", "list", "items",
    "people", "signatures", "sender", "einvoice", "claim",
]  # fmt: skip
Role = Literal["proposes", "backup", "confirms"]
NUMERIC = ("amount", "number", "integer", "percent")
REPORT_YEAR = "report_year"
MARGINS = "margins"
Place = tuple[str | int, ...]
_SINGLE = (*NUMERIC, "text", "reference", "currency", "name", "date", "yes_no")
_READS = {
    **dict.fromkeys(("row", "terms", "tag", "sum"), NUMERIC),
    **dict.fromkeys(("list", "items"), ("list",)),
    **dict.fromkeys(("people", "signatures"), ("name", "names", "text")),
    **dict.fromkeys(("passage", "sender"), ("text", "name")),
    "period": ("date",),
    "einvoice": (*_SINGLE, "list"),
}
_COMPARISONS = ("equal", "greater", "less", "at_most", "at_least", "both")
_VALUE = re.compile(r"\{value\}|\(\?P<value>")
_Texts = Annotated[tuple[str, ...], BeforeValidator(lambda given: (given,) if isinstance(given, str) else given)]


def _short_for(key: str) -> BeforeValidator:
    """A table with only its main key may be written as that key's value."""
    return BeforeValidator(lambda given: {key: given} if isinstance(given, str | list) else given)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class FieldSpec(_Strict):
    type: FieldType = "amount"
    description: str = ""
    labels: _Texts = ()
    unit: str | None = None
    period: Literal["quarter", "year_to_date", "year"] | None = None  # the report's own, if none is named
    part: str | None = None  # the whole entity, if none is named
    required: bool = False
    positive: bool = False
    zero_if_absent: bool = False
    estimate: bool = False
    derive: _Texts = ()
    decimals: Annotated[int, Field(ge=0, le=12)] | None = None  # to which a derived value is rounded
    replaced_by: _Texts = ()
    confirmed_by: _Texts = ()  # what shows a result of `replaced_by` to be the value, where that is not printed
    negative_if: dict[str, str] = {}  # another field, and the choice of it that makes this one negative
    plausible: str | None = None
    ignore: _Texts = ()
    choices: _Texts = ()
    tolerance: Annotated[float, Field(ge=0)] = 0  # readings no further apart than this agree
    columns: dict[str, Annotated["FieldSpec", _short_for("type")]] = {}

    @property
    def is_numeric(self) -> bool:
        return self.type in NUMERIC


class ExtractionRule(_Strict):
    """One way in which an agent looks for one or more fields."""

    fields: _Texts
    by: Way = "row"
    parts: _Texts = Field(default=(), validation_alias="in")
    under: _Texts = ()
    not_under: _Texts = ()
    labels: _Texts = ()
    patterns: _Texts = ()
    says: str | None = None
    who: Literal["chair", "board", "auditor", "audit_firm"] | None = None
    prefer: Literal["first", "last", "largest", "commonest"] = "first"
    adds: bool = False
    unit: str | None = None
    undated: bool = False
    role: Role = "proposes"
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.8


class Check(_Strict):
    """Expressions of which one should hold, or a built-in rule with the fields that it is given."""

    holds: _Texts = ()
    rule: Literal["among", "checksum", "swedish_address", "in_report_year"] | None = None
    fields: _Texts = ()
    chooses: _Texts = ()  # the only fields for which a failure may bring in a second choice; any, if none are named
    given: _Texts = ()  # it is skipped unless one of these fields has a value
    severity: Severity = "high"
    means: str = ""


class MistakeError(ValueError):
    """What is wrong in a schema, and the keys that lead to it."""

    def __init__(self, place: Place, cause: str) -> None:
        self.place, self.cause = place, cause


def _formulas(name: str, fields: Set[str]) -> list[str]:
    """Return a concept's formulas that need only these fields. A field holds a percentage, and not a fraction."""
    concept = concepts().get(name)
    usable = [formula for formula in (concept.formulas if concept else ()) if fields >= set(parse(formula).names)]
    if not concept or not usable:
        raise MistakeError(("fields", name, "derive"), "tieout has no formula for it over these fields; write one")
    return [f"100 * {formula}" if concept.unit == "percent" else formula for formula in usable]


class Schema(_Strict):
    name: str
    description: str = ""
    detect: _Texts = ()
    fields: Annotated[dict[str, Annotated[FieldSpec, _short_for("type")]], Field(min_length=1)]
    agents: dict[str, tuple[ExtractionRule, ...]] = {}
    checks: dict[str, Annotated[Check, _short_for("holds")]] = {}

    @property
    def looks(self) -> list[ExtractionRule]:
        return [look for looks in self.agents.values() for look in looks]

    @property
    def unassigned(self) -> dict[str, FieldSpec]:
        """The fields that are to be read, and that no agent is given."""
        given = {name for look in self.looks for name in look.fields}
        return {n: spec for n, spec in self.fields.items() if n not in given and (spec.labels or not spec.derive)}

    @field_validator("fields", mode="before")
    @classmethod
    def _with_shared_formulas(cls, given: object) -> object:
        """Replace `derive = true` with the formulas of the concept that has the field's name."""
        if not isinstance(given, dict):
            return given
        asking = [name for name, spec in given.items() if isinstance(spec, dict) and spec.get("derive") is True]
        return given | {name: given[name] | {"derive": _formulas(name, given.keys())} for name in asking}

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        for name, spec in self.fields.items():
            self._verify_field(name, spec, ("fields", name))
        for agent, looks in self.agents.items():
            for index, look in enumerate(looks):
                self._verify_look(look, ("agents", agent, index))
        for name, check in self.checks.items():
            self._verify_check(check, ("checks", name))
        return self

    def _verify_field(self, name: str, spec: FieldSpec, place: Place) -> None:
        for expression in spec.derive:
            self._verify_expression(expression, (*place, "derive"), compares=False)
        for expression in spec.replaced_by:
            self._verify_expression(expression, (*place, "replaced_by"), compares=False)
        if spec.confirmed_by and not spec.replaced_by:
            raise MistakeError((*place, "confirmed_by"), "there is nothing to confirm; give `replaced_by` too")
        for expression in spec.confirmed_by:
            self._verify_expression(expression, (*place, "confirmed_by"), compares=False)
        for other, choice in spec.negative_if.items():
            with_choices = [name for name, one in self.fields.items() if one.choices and not one.negative_if]
            _verify((other,), with_choices, (*place, "negative_if"), "field with choices")
            _verify((choice,), [*self.fields[other].choices], (*place, "negative_if"), f"choice of {other}")
        if spec.plausible:
            self._verify_expression(spec.plausible, (*place, "plausible"), compares=True)
        if (spec.derive or spec.replaced_by) and spec.type not in NUMERIC:
            raise MistakeError(place, "only a number can be computed; leave the expression out")
        if (spec.type == "list") != bool(spec.columns):
            raise MistakeError(place, 'a list, and only a list, has columns; give both type = "list" and `columns`')
        if nested := next((column for column, cell in spec.columns.items() if cell.type in ("list", "names")), None):
            raise MistakeError((*place, "columns", nested), "a column holds one value; give it another type")
        if spec.type == "names" and not any(name in look.fields for looks in self.agents.values() for look in looks):
            raise MistakeError(place, 'no label finds several names; give it a look with by = "people"')

    def _verify_look(self, look: ExtractionRule, place: Place) -> None:
        _verify(look.fields, [*self.fields], (*place, "fields"), "field")
        _verify(look.parts, [*KINDS, MARGINS], (*place, "in"), "part of a report")
        for name in look.fields:
            if (kind := self.fields[name].type) not in _READS.get(look.by, _SINGLE):
                raise MistakeError((*place, "by"), f"{look.by!r} cannot read {name}, whose type is {kind}")
        if look.by in ("people", "signatures") and not look.who:
            raise MistakeError(place, "say `who` is wanted")
        if look.by == "pattern" and not (look.patterns and all(look.says or _VALUE.search(p) for p in look.patterns)):
            raise MistakeError(place, "give `patterns`, each with {value} in it, or say what they mean with `says`")
        for pattern in look.patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise MistakeError((*place, "patterns"), f"{error} in {pattern!r}") from error

    def _verify_check(self, check: Check, place: Place) -> None:
        if bool(check.holds) == bool(check.rule):
            raise MistakeError(place, "give either `holds` or `rule`")
        if check.rule and len(check.fields) != 1 + (check.rule == "among"):
            raise MistakeError((*place, "fields"), "`among` takes two fields and the other rules one")
        _verify(check.fields, [*self.fields], (*place, "fields"), "field")
        _verify(check.given, [*self.fields], (*place, "given"), "field")
        _verify(check.chooses, [*self.fields], (*place, "chooses"), "field")
        for expression in check.holds:
            self._verify_expression(expression, (*place, "holds"), compares=True)

    def _verify_expression(self, expression: str, place: Place, compares: bool) -> None:
        try:
            program = parse(expression)
        except CalculationError as error:
            raise MistakeError(place, str(error)) from error
        numeric = [name for name, spec in self.fields.items() if spec.type in NUMERIC]
        columns = [
            f"{n}.{c}" for n, spec in self.fields.items() for c in spec.columns if spec.columns[c].type in NUMERIC
        ]
        if other := next((name for name in program.names if name in self.fields and name not in numeric), None):
            remedy = "expressions take numbers only, so test it in a rule of your own"
            raise MistakeError(place, f"{other!r} is not a numeric field; {remedy}")
        _verify(program.names, [*numeric, *columns, REPORT_YEAR], place, "numeric field")
        if compares != bool(program.steps and program.steps[-1].operation in _COMPARISONS):
            wanted = "compares nothing; use =, <, <=, > or >=" if compares else "should give a number, not compare"
            raise MistakeError(place, f"{expression!r} {wanted}")
        single = [o for step in program.steps if step.operation not in OVER_LISTS for o in step.operands]
        if column := next(
            (o.text for o in (*single, program.result) if isinstance(o, Name) and o.text in columns), None
        ):
            raise MistakeError(place, f"{column} is a whole column; write table_sum({column})")


def _verify(names: tuple[str, ...], known: list[str], place: Place, what: str) -> None:
    for name in names:
        if name not in known:
            raise MistakeError(place, f"{name!r} is not a {what}; {suggestion(name, known)}")


def suggestion(given: str, known: list[str]) -> str:
    near = get_close_matches(given, known, 1)
    return f"did you mean {near[0]!r}?" if near else f"use one of {', '.join(known)}"
