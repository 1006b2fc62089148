"""Measure tieout, and write the tables of docs/benchmarks.md. It needs Linux.

A section's old figures leave the page when its run starts, so one that fails shows none. Each runs in a process of its
own, and several of these commands may run at once.
"""

import argparse
import multiprocessing
import os
import signal
import sys
from pathlib import Path
from pkgutil import resolve_name

import page

# Each names a function that takes the data folder, and yields rows with the names of their tables.
SECTIONS = {
    "filings": "accuracy:filings",
    "reports": "accuracy:reports",
    "pages": "accuracy:pages",
    "invoices": "accuracy:invoices",
    "scans": "accuracy:scans",
    "mail": "accuracy:mail",
    "tags": "accuracy:tags",
    "cross-validation": "cross_validation:measure",
    "peers": "peers:measure",
    "scripted": "scripted:measure",
    "panel": "panel:bad_replies",
    "panel-time": "panel:in_parallel",
    "commands": "commands:on_one_core",
    "cores": "commands:on_two_cores",
    "reading": "reading:measure",
    "statements": "statements:measure",
    "queries": "queries:measure",
    "hundred": "queries:hundred",
    "guard": "guard:measure",
    "growth": "growth:measure",
    "limits": "limits:measure",
    "intake": "intake_speed:measure",
    "recovery": "intake_recovery:measure",
    "endurance": "intake_endurance:measure",
    "lists": "intake_lists:measure",
    "web": "web:measure",
}


def run(section: str, data: Path, path: Path) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a section stops the servers that it started
    rows = list(resolve_name(SECTIONS[section])(data))
    page.record(section, rows, path, minutes=sum(os.times()[:4]) / 60)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled cases")
    parser.add_argument("sections", nargs="*", metavar="section", help=f"all if left out: {', '.join(SECTIONS)}")
    parser.add_argument("--page", type=Path, default=page.PAGE, help="a copy of the page, to write in its place")
    given, failed = parser.parse_args(), []
    if unknown := set(given.sections) - SECTIONS.keys():
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    if not any(given.data.glob("*.jsonl")):
        parser.error(f"{given.data} has no SET.jsonl; docs/benchmarks.md describes the folder")
    for section in given.sections or SECTIONS:
        page.forget(section, given.page)
        process = multiprocessing.get_context("spawn").Process(target=run, args=(section, given.data, given.page))
        process.start()
        process.join()
        failed += [section] * bool(process.exitcode)
        print(f"{section}: {'failed' if process.exitcode else 'written'}", flush=True)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
