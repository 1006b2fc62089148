"""docs/benchmarks.md, whose tables are written from the rows that each section measured last."""

import fcntl
import json
import os
import platform
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from calibration import Reliability, picture
from cases import share

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "benchmarks.md"
Row = dict[str, object]  # by column; a cell is a text, a number, a list of whether things held, or None
_TABLE = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def timing(what: str, measured: float, aim: str, behind: str) -> Row:
    """Return a row for any table of speed."""
    return {"what": what, "measured": measured, "aim": aim, "behind it": behind}


def file_of(section: str, page: Path = PAGE) -> Path:
    return page.parent / "measured" / f"{section}.jsonl"


def forget(section: str, page: Path = PAGE) -> None:
    """Take a section's figures off the page."""
    file_of(section, page).unlink(missing_ok=True)
    rewrite(page)


def record(section: str, rows: Iterable[tuple[str, Row]], page: Path = PAGE, minutes: float | None = None) -> None:
    """Keep a section's rows, each with its table's name, and put them on the page."""
    run = {"section": section, "code": _commit(), "processor minutes": minutes, "machine": _machine()}
    lines = [[table, {column: _cell(value) for column, value in row.items()}] for table, row in (*rows, ("runs", run))]
    (file := file_of(section, page)).parent.mkdir(exist_ok=True)
    file.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), "utf-8")
    rewrite(page)


def rewrite(page: Path = PAGE) -> None:
    """Write the page's tables and its picture anew. Several processes may do so at once."""
    with page.open("r+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        text, svg = rendered(file.read(), page.parent / "measured")
        file.seek(0)
        file.write(text)
        file.truncate()
        if svg:
            page.with_name("reliability.svg").write_text(svg, "utf-8")
        else:
            page.with_name("reliability.svg").unlink(missing_ok=True)


def rendered(text: str, measured: Path) -> tuple[str, str | None]:
    """Return a page's text with the tables of the rows in a folder, and its picture if it has one."""
    tables = defaultdict(list)
    for file in sorted(measured.glob("*.jsonl")):
        for table, row in map(json.loads, file.read_text("utf-8").splitlines()):
            tables[table].append(row)
    jobs = defaultdict(Reliability)
    for row in tables.pop("confidences", ()):
        for chance, outcome in row["judged"]:
            jobs[row["job"]].add(chance, outcome)
    written = {name: _markdown(rows) for name, rows in tables.items()}
    if jobs:
        written["calibration"] = _markdown([{"job": job} | found.row() for job, found in sorted(jobs.items())])
        written["calibration"] += "\n\n![Confidence against the share that is right](reliability.svg)"
    if homeless := written.keys() - {found[2] for found in _TABLE.finditer(text)}:
        raise LookupError(f"the page has no <!-- table: {min(homeless)} -->")
    text = _TABLE.sub(lambda found: f"{found[1]}\n{written.get(found[2], 'Not measured.')}\n\n{found[3]}", text)
    return text, picture(dict(sorted(jobs.items()))) if jobs else None


def _markdown(rows: Sequence[Row]) -> str:
    names = dict.fromkeys(column for row in rows for column in row)
    columns = [column for column in names if any(row.get(column) for row in rows)]
    lines = [columns, ["---"] * len(columns), *([_cell(row.get(column)) for column in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value):
    match value:
        case None:
            return ""
        case list():
            return share(value)
        case float() if abs(value) < 99.95:
            return f"{value:.{1 if abs(value) >= 9.995 else 2}f}"
        case int() | float():
            return f"{value:,.0f}"
    return value


def _commit() -> str:
    """Return the last commit that changed the package."""
    commit, edits = (
        subprocess.run(["git", *words, "--", "src"], cwd=ROOT, capture_output=True, text=True).stdout.strip()
        for words in (["log", "-1", "--format=%h"], ["status", "--porcelain"])
    )
    return f"{commit}, edited" if edits else commit


def _machine() -> str:
    [processor, *_] = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    cores, load = len(os.sched_getaffinity(0)), os.getloadavg()[0]
    return f"{processor}, {cores} cores at load {load:.1f}, Python {platform.python_version()}"
