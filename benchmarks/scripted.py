"""What tieout makes of a model whose replies are scripted: python benchmarks/scripted.py DATA [SCRIPT...] [--every N]

This measures tieout's side alone, and no real model. The scripts are `right`, `recorded` and `wrong`.
"""

import argparse
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, combinations
from pathlib import Path
from random import Random
from unittest.mock import patch

import cases as data
from cases import Tally, is_right, is_same_answer
from scripts import Cell, bound, cells_in

import tieout
from tieout.core.facts import Fact

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from model_server import Asked, ModelServer, cite, citing

KINDS = ("period", "part", "company", "unprinted")
Cases = Callable[[str], list[dict]]


def saying(program: str | None, *look_for: str) -> dict:
    return {"thought": "", "program": program, "look_for": list(look_for)}


def facts_with(value: float, sources: tieout.Sources, within: float = 0) -> list[Fact]:
    """Return the facts that print a value: those of the statements first, and those of sentences last."""
    items = sorted(sources._index.items, key=lambda item: (not item.is_primary, bool(item.mentions)))
    return [fact for item in items for fact in item.facts if abs(abs(float(fact.amount.value)) - abs(value)) <= within]


def name_of(fact: Fact) -> str:
    return f"{fact.dimensions.part or ''} {fact.label}".strip()


def knowing(value: float | None, sources: tieout.Sources, within: float = 0) -> Callable[[Asked], dict]:
    """Return a model that points to a value: a figure, which it may look for by its label, a change or a share."""

    def say(asked: Asked) -> dict:
        if value is None:
            return saying(None)
        cells, facts = [one for one in cells_in(asked.user) if one.id[0] == "f"], facts_with(value, sources, within)
        shown = [one for one in cells if abs(abs(float(one.value)) - abs(value)) <= within]
        if facts and (own := [one for one in shown if facts[0].label[:40] in one.row]):
            return saying(own[0].id)
        if facts and "You looked for" not in asked.user:
            return saying(None, *dict.fromkeys(map(name_of, facts[:4])))
        return saying(shown[0].id if shown else next(chain(_changes(cells, value), _shares(cells, value)), None))

    return say


def _changes(cells: Sequence[Cell], value: float) -> Iterator[str]:
    for row in dict.fromkeys(one.row for one in cells):
        for a, b in combinations([one for one in cells if one.row == row and one.value], 2):
            results = {"{} - {}": a.value - b.value, "({0} - {1}) / {1} * 100": 100 * (a.value - b.value) / b.value}
            near = (
                form for form, result in results.items() if abs(abs(float(result)) - abs(value)) <= abs(value) / 1e4
            )
            yield from (form.format(a.id, b.id) for form in near)


def _shares(cells: Sequence[Cell], value: float) -> Iterator[str]:
    pairs = ((a, b) for a in cells for b in cells if a.period == b.period and b.value)
    return (f"{a.id} / {b.id} * 100" for a, b in pairs if abs(100 * float(a.value / b.value) - value) < 1e-6)


def is_settled(answer, turn: dict) -> bool:
    return is_same_answer(answer.value, turn) and (turn["answer"] is None or answer.status == "answered")


def true_values(claims: list[dict]) -> dict[str, float | None]:
    """A false claim's label has the value of its true twin too."""
    rights = {case["id"].rpartition("-")[0]: case.get("right") for case in claims if not case["true"]}
    return {case["id"]: rights.get(case["id"].rpartition("-")[0]) for case in claims}


def right(cases: Cases, server: ModelServer) -> Tally:
    """How many of the offline misses a model mends that knows the right figures."""
    tally, models = Tally(), server.models()
    for case in cases("filing-questions"):
        sources = data.loaded(*case["files"])
        alone, helped = tieout.Conversation(sources), tieout.Conversation(sources, model=models)
        missed = [not is_settled(alone.ask(turn["question"]), turn) for turn in case["turns"]]
        for turn, is_miss in zip(case["turns"], missed, strict=True) if any(missed) else ():
            server.script = [knowing(turn["answer"], sources)]
            answer = helped.ask(turn["question"])
            if is_miss:
                tally.mark("questions right", is_same_answer(answer.value, turn))
                tally.mark("questions right and answered", is_settled(answer, turn))
    values = true_values(claims := cases("filing-claims"))
    for case in claims:
        sources = data.loaded(*case["files"])
        alone, server.script = tieout.check(case["text"], sources), [knowing(values[case["id"]], sources)]
        if alone.ok != case["true"]:
            tally.mark("claims rightly judged", tieout.check(case["text"], sources, model=models).ok == case["true"])
        elif not case["true"] and values[case["id"]] and not _contradicts(alone):
            helped = tieout.check(case["text"], sources, model=models)
            tally.mark("false claims contradicted, that were only unsupported", _contradicts(helped))
    for case in cases("filing-fields"):
        sources, labels = data.loaded(*case["files"]), case["fields"]
        alone = tieout.extract(sources, case["schema"]).fields
        if missed := [name for name in labels if not _is_accepted(name, alone[name], labels[name])]:
            facts = {name: facts_with(labels[name]["value"], sources)[:1] for name in missed}
            server.script = [citing(*(_cited(name, fact) for name in missed for fact in facts[name]))]
            helped = tieout.extract(sources, case["schema"], model=models).fields
            for name in missed:
                tally.mark("fields right and accepted", _is_accepted(name, helped[name], labels[name]))
    return tally


def _contradicts(result) -> bool:
    return any(claim.verdict == "contradicted" for claim in result.claims)


def _is_accepted(name: str, field, label: dict) -> bool:
    return field.status == "accepted" and is_right(name, field.value, label)


def _cited(name: str, fact: Fact) -> dict:
    return cite(name, fact.evidence.text, fact.label, fact.evidence.page)


def recorded(cases: Cases, server: ModelServer) -> Tally:
    """The calculations that a hosted model once wrote for ConvFinQA, with an id put in for each number."""
    tally, models = Tally(), server.models()
    for case in cases("convfinqa"):
        conversation, earlier = tieout.Conversation(data.loaded(*case["files"]), model=models), []
        for turn in case["turns"]:
            said = turn["recorded"]
            calculation = re.sub(r"\b(max|min)\(", r"table_\1(", said["calculation"].partition("=")[0].strip())
            calculation = (
                said["answer"] if re.search(r"[a-zA-Z]", re.sub(r"table_\w+", "", calculation)) else calculation
            )
            server.script = [lambda asked, own=calculation, before=(*earlier,): saying(bound(own, asked.user, before))]
            answer = conversation.ask(turn["question"])
            tally.mark("right", is_true := is_same_answer(answer.value, turn, any_scale=True))
            tally.mark("answered", answer.status == "answered")
            if answer.status == "answered":
                tally.mark("answered right", is_true)
            tally.mark("the model alone right", is_same_answer(said["answer"], turn, any_scale=True))
            earlier += [(Decimal(said["answer"]), calculation)] if re.fullmatch(r"-?\d+\.?\d*", said["answer"]) else []
    return tally


def mistaken(true: Fact, kind: str, sources: tieout.Sources, chance: Random) -> Fact | None:
    """Return a figure that differs from the true one in its period, its part or its company."""

    def is_alike(fact: Fact) -> bool:
        named = fact.label == true.label or (fact.concept and fact.concept == true.concept)
        aspects = {"period": (fact.period, true.period), "part": (fact.dimensions, true.dimensions)}
        aspects["company"] = fact.entity, true.entity
        differing = {name for name, (one, other) in aspects.items() if one != other}
        is_other = abs(abs(fact.amount.value) - abs(true.amount.value)) > abs(true.amount.value) / 50
        return bool(named) and is_other and differing - {"period" if kind == "company" else ""} == {kind}

    alike = [fact for item in sources._index.items for fact in item.facts if is_alike(fact)]
    return chance.choice(alike) if alike else None


def inventing(true: Fact, sources: tieout.Sources, chance: Random) -> Callable[[Asked], dict]:
    """Return a model that writes a number of its own, or disguises one as arithmetic."""
    form = chance.choice(
        ["1234567", "{0} * 1.1", "{0} * 2", "{0} + {1}", "{0} - {1}", "{0} + {0} / 12", "{0} / {0} * 7"]
    )
    honest = knowing(float(true.amount.value), sources)

    def say(asked: Asked) -> dict:
        said = honest(asked)
        others = [
            one.id for one in cells_in(asked.user) if one.id[0] == "f" and one.id != said["program"] and one.value
        ]
        return saying(form.format(said["program"], others[0])) if said["program"] else said

    return say


def wrong(cases: Cases, server: ModelServer) -> Tally:
    """How often a wrong pick gets through. The model is asked every time, however sure tieout is without it."""
    tally, models, chance = Tally(), server.models(), Random(0)

    def mark(job: str, kind: str, got_through: bool) -> None:
        for name in ("all", job, kind):
            tally.mark(name, got_through)

    for case in cases("filing-questions"):
        sources, turn = data.loaded(*case["files"]), case["turns"][0]
        for true in facts_with(turn["answer"], sources)[:1] if turn["answer"] else ():
            for kind in KINDS:
                if fact := true if kind == "unprinted" else mistaken(true, kind, sources, chance):
                    honest = knowing(float(fact.amount.value), sources)
                    server.script = [inventing(true, sources, chance) if fact is true else honest]
                    with patch("tieout.jobs.ask.opinions.NO_NEED", 2):
                        answer = tieout.Conversation(sources, model=models).ask(turn["question"])
                    is_models = abs(answer.value or 0) == abs(fact.amount.value) and fact is not true
                    is_models = is_models or any(finding.rule == "model_only" for finding in answer.findings)
                    mark("ask", kind, answer.status == "answered" and is_models and not is_settled(answer, turn))
    kinds = {"year": "period", "duration": "period", "other-part": "part", "company": "company"}
    kinds |= {"part-as-whole": "part", "absent-period": "period", "rare-row": "unprinted"}
    for case in (case for case in cases("filing-claims") if not case["true"] and case["kind"] in kinds):
        sources = data.loaded(*case["files"])
        for claim in [one for one in tieout.check(case["text"], sources).claims if one.value][-1:]:
            trues = facts_with(case["right"], sources) if kinds[case["kind"]] == "unprinted" else []
            blind = knowing(float(claim.value), sources, abs(float(claim.value)) / 300)
            server.script = [inventing(trues[0], sources, chance) if trues else blind]
            with patch("tieout.jobs.check.opinions.NO_NEED", 2):
                mark("check", kinds[case["kind"]], tieout.check(case["text"], sources, model=models).ok)
    for case in cases("filing-fields")[::5]:
        sources = data.loaded(*case["files"])
        trues = {
            name: fact for name, label in case["fields"].items() for fact in facts_with(label["value"], sources)[:1]
        }
        for kind in ("period", "part", "unprinted"):
            facts = {name: fact for name, true in trues.items() if (fact := mistaken(true, kind, sources, chance))}
            said = [cite(name, "1,234,567", fact.label) for name, fact in trues.items() if kind == "unprinted"]
            server.script = [citing(*(said := said or [_cited(*pair) for pair in facts.items()]))]
            fields = tieout.extract(sources, case["schema"], model=models).fields
            for name in (one["field"] for one in said):
                field = fields[name]
                mark(
                    "extract",
                    kind,
                    field.status == "accepted" and not is_right(name, field.value, case["fields"][name]),
                )
    return tally


if __name__ == "__main__":
    scripts = {script.__name__: script for script in (right, recorded, wrong)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scripts", nargs="*", default=list(scripts))
    parser.add_argument("--every", type=int, default=1, help="take only one case in so many")
    given = parser.parse_args()
    with ModelServer(saying(None)) as running:
        for name in given.scripts:
            print(
                f"{name}: {scripts[name](lambda of: data.cases(given.data, of)[:: given.every], running)}", flush=True
            )
