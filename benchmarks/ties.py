"""How many seeded errors `tie` catches, how many ties fail in reports as published, and how long it takes.

python benchmarks/ties.py DATA [--sets reports-sv filing-ties] [--every 2] [--misses] [--time FILE]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from cases import cases, loaded

from tieout.facts.source import Source
from tieout.jobs.tie.report import tie_out
from tieout.read.document import Table, Text

STATEMENTS = ("income_statement", "balance_sheet", "cash_flow")
ERRORS = 3  # in one copy of a report


def swapped(digits: str, draw: random.Random) -> str:
    """Two neighbours swapped, but neither the first digit nor the last."""
    at = draw.randrange(1, len(digits) - 2)
    return digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]


def redrawn(digits: str, draw: random.Random) -> str:
    """Another figure with the same first digit, as a stale one would have."""
    return digits[0] + "".join(draw.choices("0123456789", k=len(digits) - 1))


def spoilt(source: Source, in_statements: bool, spoil, draw: random.Random) -> tuple[Source, list[str]]:
    """Return the source with errors in some amounts of four digits or more, and those as they are now printed."""
    cells = [
        cell
        for section in source.sections
        for table in section.tables
        for row, facts in zip(table.table.rows, table.grid, strict=True)
        for cell, fact in zip(row.cells, facts, strict=False)
        if (section.kind in STATEMENTS) == in_statements and fact and (fact.amount.unit or "USD").isupper()
        if sum(map(str.isdigit, cell.text)) > 3
    ]
    changed: dict[int, Text] = {}
    for cell in draw.sample(cells, len(cells)):
        old = "".join(filter(str.isdigit, cell.text))
        if len(changed) < ERRORS and (new := spoil(old, draw))[:-1] != old[:-1]:
            digits = iter(new)
            changed[id(cell)] = replace(cell, text="".join(next(digits) if c.isdigit() else c for c in cell.text))

    def with_errors(table: Table) -> Table:
        rows = (replace(row, cells=tuple(changed.get(id(cell), cell) for cell in row.cells)) for row in table.rows)
        return replace(table, rows=tuple(rows))

    blocks = [with_errors(block) if isinstance(block, Table) else block for block in source.document.blocks]
    return Source(replace(source.document, blocks=blocks, slants={})), [cell.text for cell in changed.values()]


def measure(folder: Path, name: str, every: int, rounds: int, misses: bool) -> None:
    counts: Counter[str] = Counter()
    trials = {"swaps in statements": (True, swapped), "other figures in statements": (True, redrawn)}
    trials["swaps in other tables"] = (False, swapped)
    for case in cases(folder, name)[every - 1 :: every]:
        [source] = loaded(*case["files"])._sources
        clean = tie_out(source)
        counts.update(reports=1, quiet=clean.ok, ties=len(clean.ties), failing=len(clean.failed))
        counts.update(figures=clean.coverage.figures, tied=clean.coverage.tied)
        for tie in clean.failed if misses else ():
            print(case["id"], tie.message, sep="\t")
        for trial, round in ((trial, round) for trial in trials for round in range(rounds)):
            copy, errors = spoilt(source, *trials[trial], random.Random(f"{case['id']} {trial} {round}"))
            result = tie_out(copy)
            cited = {piece.text for tie in result.failed for piece in tie.evidence}
            named = {finding.evidence[0].text for finding in result.findings if finding.rule == "wrong_figure"}
            counts[trial] += len(errors)
            counts[f"{trial} caught"] += sum(error in cited for error in errors)
            counts[f"{trial} named"] += sum(error in named for error in errors)
    print(f"{name}: {counts['quiet']} of {counts['reports']} quiet; {counts['failing']} of {counts['ties']} ties fail")
    print(f"  {counts['tied'] / counts['figures']:.1%} of the figures in tables tied")
    for trial in trials:
        caught, named = (counts[f"{trial} {what}"] / counts[trial] for what in ("caught", "named"))
        print(f"  {trial}: {caught:.1%} caught, {named:.1%} named (n={counts[trial]})")


def timed(report: Path) -> None:
    """Print the CPU time of `tie` and of a first `check`, each in a new process with an empty cache."""
    for line in (["check", "-", "--source", report], ["tie", report]):
        with tempfile.TemporaryDirectory() as cache:
            before = sum(os.times()[2:4])
            command, variables = [sys.executable, "-m", "tieout", *line], os.environ | {"TIEOUT_CACHE_DIR": cache}
            subprocess.run(command, input=b"Revenue was $5 million.", env=variables, capture_output=True, check=False)
            print(f"{report.name}: {line[0]} {sum(os.times()[2:4]) - before:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="*", default=["reports-sv", "filing-ties"])
    parser.add_argument("--every", type=int, default=1, help="take only every nth report")
    parser.add_argument("--rounds", type=int, default=1, help="spoilt copies of a report for each kind of error")
    parser.add_argument("--misses", action="store_true", help="print each tie that fails as published")
    parser.add_argument("--time", type=Path, nargs="*", default=[], help="reports to time")
    given = parser.parse_args()
    for name in given.sets:
        measure(given.data, name, given.every, given.rounds, given.misses)
    for report in given.time:
        timed(report)
