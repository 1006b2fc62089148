"""The agents at work: reporting, being checked, repairing, debating, and giving one answer."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import replace
from pathlib import PurePath

from tieout.core.findings import Finding
from tieout.jobs.check.results import Check
from tieout.llm import Models
from tieout.llm.messages import Output, Reply, Usage
from tieout.panel import faults, synthesis
from tieout.panel.dossier import Dossier, Indicator
from tieout.panel.events import Timeline
from tieout.panel.faults import Fault
from tieout.panel.guard import Guard, adjustment, fabrications
from tieout.panel.library import Library
from tieout.panel.prompts import WORDS, AgentReport, Challenge, Prompter, Synthesis, as_report
from tieout.panel.quotations import gives, quotations
from tieout.panel.results import Lookup, Message, Report
from tieout.panel.specialist import Seat, offline_report
from tieout.panel.trust import ENOUGH, Standing, key_of

_MOST_TOLD = 8  # faults in one request
_log = logging.getLogger("tieout.panel")


class Team:
    def __init__(
        self, seats: Sequence[Seat], dossier: Dossier, library: Library, models: Models | None, timeline: Timeline
    ) -> None:
        self.seats, self.dossier, self.models, self.timeline = seats, dossier, models, timeline
        keys = dict.fromkeys(key for seat in seats for key in seat.keys)
        self.in_play = [dossier.indicators[key] for key in keys if key in dossier.indicators]
        self.prompter = Prompter(dossier, any(source.document.options.password for source in library.sources))
        labels = (series.name for one in self.in_play for series in one.series.values())
        self.guard = Guard(library, (*labels, *(PurePath(source.name).name for source in library.sources)))
        self.quoted = quotations(dossier, self.in_play, self.guard)
        self.missing = [dossier.missing[key] for key in keys if key not in dossier.indicators]
        self.missing = [name for name in self.missing if not gives(self.quoted, name)]
        self.chat, self.findings, self.usage = list[Message](), list[Finding](), Usage()
        self._reports, self._unproven = dict[Seat, Report](), set[str]()

    @property
    def reports(self) -> list[Report]:
        return [self._reports[seat] for seat in self.seats]

    @property
    def reported(self) -> list[Indicator]:
        return [one for one in self.in_play if one.name not in self._unproven]

    @property
    def has_fabricated(self) -> bool:
        return any(fabrications(self.guard.check(report._text)) for report in self.reports)

    def say(self, agent: str, step: str, text: str) -> None:
        if text:
            self.chat.append(Message(agent, step, text))
            self.timeline.said("chat", agent, text)

    def noted(self, reply: Reply[Output]) -> Reply[Output]:
        self.usage += reply.usage
        self.findings += reply.findings
        return reply

    def report(self, meanwhile: Callable[[], None]) -> None:
        self._round("report", {seat: [] for seat in self.seats}, meanwhile=meanwhile)

    def repair(self, standing: Standing) -> bool:
        """Run one round for the agents that have something to put right, and return whether there were any."""
        tasks: dict[Seat, list[Fault]] = {}
        for seat, report in zip(self.seats, self.reports, strict=True):
            found = [*faults.in_check(self.guard.check(report._text)), *faults.in_disputes(report, standing)]
            if report.model and not found and report.confidence < ENOUGH:
                found = [Fault(WORDS["unsure"], WORDS["unsure"])]
            tasks |= {seat: found} if found else {}
        self._round("repair", tasks, standing.disputes)
        return bool(tasks)

    def debate(self, standing: Standing) -> str:
        """Run one round among those who disagree, and return the critic's challenge."""
        points = {
            seat: found
            for seat, report in zip(self.seats, self.reports, strict=True)
            if (found := [*faults.in_conflicts(report, standing), *faults.in_disputes(report, standing)])
        }
        self._round("debate", points, standing.disputes)
        metrics = (*(one.metric for one in standing.disputes), *(m for one in standing.conflicts for m in one.values()))
        names = "; ".join({key_of(metric): faults.without_figures(metric.name) for metric in metrics}.values())
        with self.timeline.step("critic") as step:
            told = list(dict.fromkeys(point.told for found in points.values() for point in found))
            said = self._ask("critic", Challenge, [report._text for report in self.reports], told)
            by_rule = f"Any conclusion is weakest where the figures were in dispute: {names}."
            challenge = self._cleaned(said.challenge if said else by_rule, "critic").text
            self.say("critic", "critic", challenge)
            step.end("by a model" if said else "by rule")
        return challenge

    def synthesise(self, standing: Standing, challenge: str) -> tuple[Check, tuple[Report, ...]]:
        """Return the answer, and the reports as they may be shown. A model's answer that cites nothing is dropped."""
        with self.timeline.step("synthesis") as step:
            delivered = tuple(synthesis.fit_to_deliver(report, self.guard) for report in self.reports)
            reports = [report for report in delivered if not report.skipped]
            remarks = [*synthesis.verified(standing), *filter(None, [challenge and f"critic: {challenge}"])]
            material = [*remarks, *(f"{report.agent}: {report._text}" for report in reports)]
            said = self._ask("synthesis", Synthesis, material) if reports else None
            answer = self._cleaned(said.briefing, "synthesis") if said else None
            if answer and answer.text.strip() and (not self.reported or any(c.evidence for c in answer.claims)):
                text, author = answer.text, "a model"
            else:
                text, author = synthesis.composed(reports, self.dossier, self.reported, self.quoted, challenge), "rule"
            answer = self.guard.cleaned(synthesis.completed(text, self.missing, standing.lookups))
            step.end(f"by {author}: {answer.summary}")
        return answer, delivered

    def _round(
        self,
        name: str,
        tasks: Mapping[Seat, Sequence[Fault]],
        disputes: Sequence[Lookup] = (),
        meanwhile: Callable[[], None] = lambda: None,
    ) -> None:
        """Get reports, from all models at once. An agent whose model fails keeps its last one, or works offline."""
        steps, running, written = {}, {}, dict[Seat, Report]()
        for seat, found in tasks.items():
            agent, last = seat.agent, self._reports.get(seat)
            shown = " ".join(dict.fromkeys(fault.shown for fault in found))
            self.say("checker", name, shown and f"To {agent.name}: {shown}")
            if self.models and self.models._serves(agent.name) and (not last or last.model):
                material = [*([last._text] if last else []), *self._material(seat)]
                told = [fault.told for fault in found[:_MOST_TOLD]]
                request = self.prompter.request(agent.name, agent.role, name, AgentReport, material, told)
                steps[seat], running[self.models._start(request)] = self.timeline.start(name, agent.name), seat
        for seat in (seat for seat in tasks if seat not in steps):
            with self.timeline.step(name, seat.agent.name) as step:
                written[seat] = self._offline(seat, disputes)
                step.end("skipped: it needs a model" if written[seat].skipped else "offline")
        meanwhile()
        for future in as_completed(running):
            seat, reply = running[future], future.result()
            steps[seat].end(reply.model or "no model answered", "complete" if reply.output else "error")
        for future, seat in running.items():  # in the panel's order, whichever was quickest
            if output := self.noted(future.result()).output:
                written[seat] = as_report(seat.agent.name, output, future.result().model)
            elif seat not in self._reports:
                written[seat] = self._offline(seat, disputes)
        for seat in (seat for seat in tasks if seat in written):
            self._verify(seat, written[seat], name)

    def _material(self, seat: Seat) -> Iterator[str]:
        """Yield what an agent's model is given. One with no measures of its own gets all, with what was computed."""
        keys = (*seat.keys, *(key for pair in seat.gaps for key in pair))
        own = [self.dossier.indicators[key] for key in dict.fromkeys(keys) if key in self.dossier.indicators]
        missing = [name for key in seat.keys if (name := self.dossier.missing.get(key, "")) in self.missing]
        if worked_out := offline_report(replace(seat, keys=()), self.dossier, self.in_play, self.guard)[0].analysis:
            yield worked_out
        yield from self.prompter.facts(own if keys else self.in_play, missing if keys else self.missing)

    def _offline(self, seat: Seat, disputes: Sequence[Lookup]) -> Report:
        report, unproven = offline_report(seat, self.dossier, self.in_play, self.guard, self.missing, disputes)
        self._unproven.update(unproven)
        for name in unproven:
            message = f"The sources seem to give {name}, but the check did not bear it out, so it was left out."
            self.findings.append(Finding("left_out", "low", message, agents=(seat.agent.name,)))
        return report

    def _verify(self, seat: Seat, report: Report, after: str) -> None:
        with self.timeline.step("verify", report.agent) as step:
            check = self.guard.check(report._text)
            earlier = self._reports[seat].adjustments if seat in self._reports else ()
            self._reports[seat] = replace(report, adjustments=(*earlier, adjustment(check)))
            self._log_fabrications(check, report.agent)
            self.say(report.agent, after, self.guard.cleaned(report.summary).text)
            detail = f"adjustment {adjustment(check):.2f}: {check.summary}"
            step.end(detail, "error" if fabrications(check) else "complete")

    def _log_fabrications(self, check: Check, agent: str) -> None:
        for claim in fabrications(check):
            _log.error("fabricated number from %s: %s. %s", agent, claim.text, claim.reason)
            message = f"From {agent}, and kept out of the briefing: {faults.described(claim)}"
            self.findings.append(Finding("fabrication", "high", message, (), (agent,), None, claim.evidence, True))

    def _cleaned(self, text: str, agent: str) -> Check:
        self._log_fabrications(self.guard.check(text), agent)
        return self.guard.cleaned(text)

    def _ask(self, role: str, output: type[Output], material: Sequence[str], told: Sequence[str] = ()) -> Output | None:
        if not self.models or not self.models._serves(role):
            return None
        request = self.prompter.request(role, WORDS[f"{role}_role"], role, output, material, told[:_MOST_TOLD])
        return self.noted(self.models._ask(request)).output
