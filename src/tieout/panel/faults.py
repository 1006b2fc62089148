"""What an agent is told to put right."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.jobs.check.results import FAILING, Check, Claim
from tieout.panel.guard import failures
from tieout.panel.results import Report
from tieout.panel.trust import Standing, key_of
from tieout.panel.wording import rounded


class Fault(NamedTuple):
    """A fault in a report. The model is `told` the false figure; what is `shown` in the result never repeats it."""

    told: str
    shown: str


def in_check(check: Check) -> Iterator[Fault]:
    for claim in failures(check):
        reason = claim.reason if claim.verdict in FAILING else "It has no citation."
        yield Fault(f"{claim.text}: {reason}", described(claim))


def described(claim: Claim) -> str:
    if claim.verdict not in FAILING:
        return "A number has no citation."
    if claim.verdict == "unsupported" or not claim.evidence:
        return "A number is in no source."
    return f"A number is contradicted at {claim.evidence[0].place}{f' (wrong {claim.error})' if claim.error else ''}."


def in_disputes(report: Report, standing: Standing) -> Iterator[Fault]:
    own = set(map(key_of, report.metrics))
    for lookup in (lookup for lookup in standing.disputes if key_of(lookup.metric) in own):
        name, found = lookup.metric.name, f"another figure on the web, at {lookup.url}" if lookup.url else lookup._cited
        told = f"For {name} in {lookup.metric.period}, the verifier found {found} ."
        yield Fault(told, f"The verifier disputes {without_figures(name)}.")


def in_conflicts(report: Report, standing: Standing) -> Iterator[Fault]:
    for conflict in (conflict for conflict in standing.conflicts if report.agent in conflict):
        name = conflict[report.agent].name
        sides = ", ".join(f"{agent} has {rounded(metric.amount)}" for agent, metric in conflict.items())
        yield Fault(f"For {name}, {sides}.", f"The agents differ on {without_figures(name)}.")


def without_figures(name: str) -> str:
    """Return a name with its figures taken out, since a model chose it and nothing has checked it."""
    return " ".join(re.sub(r"\S*\d\S*", " ", name).split())
