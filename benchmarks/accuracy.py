"""How often each job is right. A section takes all the sets about some documents, so that each is read once."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import marks
from cases import Tally, cases, unpacked
from marks import Trial
from seeded_errors import KINDS

import tieout
from tieout.core.machine import collect_garbage_rarely


class Job(NamedTuple):
    table: str
    mark: Callable[[Trial], None]
    columns: Sequence[str]
    variant: str = ""  # what follows the name of the set in its row


_VERDICTS = ("true accepted", "false caught", "true not contradicted", "false contradicted")
_TOTALS = ("intent", "total", "doubts reviewed", "straight through", "unreviewed totals right")
EXTRACT = Job("extract", marks.extract, ("right", "accepted", "accepted and right", "with evidence"))
AUDIT = Job("audit", marks.audit, ("true accepted", "false caught"))
FACTS = Job("facts", marks.facts, ("found", "value", "period", "scope", "all right"))
TAGGED_FACTS = FACTS._replace(mark=marks.tagged_facts, variant=", with their tags")
CHECK = Job("check", marks.check, ("right", *_VERDICTS, "corrections right"))
ASK = Job("ask", marks.ask, ("right", "answered", "answered right", "declined"))
TIE = Job("tie", marks.tie, ("ties that hold", "reports with no failing tie", "figures tied", "typos caught"))
SEEDED = [Job("seeded", partial(marks.seeded_errors, kind), ("caught", "named"), f": {kind}") for kind in KINDS]
TOTALS = Job("totals", marks.totals, _TOTALS)
NOISE = Job("noise", marks.noise, ("real mail kept", "automatic mail set aside", "spam set aside"))


def scored(data: Path, steps: Sequence[tuple[Job, str]], models: tieout.Models | None = None, first: int | None = None):
    """Yield a row for each job on its set, or on so many `first` cases of it, and then what calibration needs."""
    collect_garbage_rarely()
    tallies, judged, work = {step: Tally() for step in steps}, defaultdict(list), defaultdict(list)
    for job, name in steps:
        for case in cases(data, name)[:first]:
            work[tuple(case["files"])].append((job, name, case))
    for files, sources in _each_once(sorted(work)):
        for job, name, case in work[files]:
            try:
                job.mark(Trial(name, case, sources, tallies[job, name], judged[job.table], models))
            except Exception:  # it is a result like any other, and must not cost the rest
                logging.exception("%s crashed on %s", job.table, files[0])
                tallies[job, name].mark("crashed", True)
    for (job, name), tally in tallies.items():
        crashes = {"cases that crashed": len(tally["crashed"])} if "crashed" in tally else {}
        yield job.table, {"set": name + job.variant} | {column: tally.get(column) for column in job.columns} | crashes
    yield from (("confidences", {"job": job, "judged": tuple(pairs)}) for job, pairs in judged.items() if pairs)


def _each_once(groups: Sequence[tuple[Path, ...]]) -> Iterator[tuple[tuple[Path, ...], Callable[[], tieout.Sources]]]:
    """Yield each group of files with what loads it. A file is kept from when it is first read until its last group."""
    uses, kept = Counter(file for files in groups for file in files), {}

    def load(files: Sequence[Path]) -> tieout.Sources:
        kept.update((file, tieout.load([unpacked(file)])) for file in files if file not in kept)
        return tieout.load([kept[file] for file in files])

    for files in groups:
        yield files, cache(partial(load, files))
        uses.subtract(files)
        for file in files:
            if not uses[file]:
                kept.pop(file, None)


def _section(jobs: dict[Job, str]) -> Callable[[Path], Iterator]:
    return partial(scored, steps=[(job, name) for job, names in jobs.items() for name in names.split()])


filings = _section(
    {
        EXTRACT: "filing-fields",
        FACTS: "filing-facts",
        CHECK: "filing-claims filing-calls",
        ASK: "filing-questions",
        TIE: "filing-ties",
    }
)
reports = _section(
    {
        EXTRACT: "reports-sv reports-sv-details reports-en",
        AUDIT: "reports-sv",
        CHECK: "check-reports interim-claims model-answers",
        ASK: "ask-reports interim-questions financebench",
        TIE: "reports-sv",
        **dict.fromkeys(SEEDED, "reports-sv"),
    }
)
pages = _section({CHECK: "company-prose findver check-statistics", ASK: "convfinqa ask-statistics"})
invoices = _section({EXTRACT: "invoices invoices-xml dunning"})
scans = _section({EXTRACT: "reports-sv-scanned receipts"})
mail = _section({TOTALS: "mail-creditor mail-hard", NOISE: "mail-creditor mail-real"})
tags = _section({TAGGED_FACTS: "filing-facts"})
