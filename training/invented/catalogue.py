"""Which worlds there are. Each is seeded by its name, and written to a folder of that name."""

from functools import cache, partial
from pathlib import Path
from random import Random

from invented.countries import statistics
from invented.layouts import write
from invented.reports import Report
from invented.sheets import Sheet
from invented.world import DE, EN, SV, World

_WHOLE, _TINY = (".pdf", ".pdf", ".md", ".pdf", ".html"), (".md", ".md", ".html")


def _report(
    spec: str, languages: list[int], interim: float, extent, folder: Path, number: int, chance: Random
) -> World:
    report = Report(spec, languages[number % len(languages)], chance.random() < interim, chance)
    suffixes = _WHOLE if extent is Report.whole else _TINY
    path = folder / f"report{suffixes[number % len(suffixes)]}"
    write(extent(report), path)
    return report.world(path)


def _sheet(layout, folder: Path, number: int, chance: Random) -> World:
    return layout(Sheet(folder, (EN, SV, EN, DE)[number % 4], chance))


_KINDS = {
    "cooperative": (36, partial(_report, "cooperative", [SV], 0, Report.whole)),
    "annual": (12, partial(_report, "company", [EN, SV, DE], 0, Report.whole)),
    "interim": (18, partial(_report, "company", [EN, SV, DE], 1, Report.whole)),
    "table": (9, partial(_report, "company", [EN, SV, EN, DE], 0.4, Report.one_table)),
    "note": (4, partial(_report, "cooperative", [SV], 0, Report.one_table)),
    "release": (8, partial(_report, "company", [EN, SV, EN, DE], 0.5, Report.few_sentences)),
    "letter": (3, partial(_report, "cooperative", [SV], 0, Report.few_sentences)),
    "monthly": (6, partial(_sheet, Sheet.monthly)),
    "ledger": (5, partial(_sheet, Sheet.ledger)),
    "budget": (5, partial(_sheet, Sheet.budget)),
    "statistics": (14, lambda folder, _, chance: statistics(folder, chance)),
}


@cache
def worlds(folder: Path) -> list[World]:
    """Return every world, whose files are written under `folder` on the first call."""
    made = []
    for kind, (count, make) in _KINDS.items():
        for number in range(count):
            home = folder / f"{kind}{number}"
            home.mkdir(parents=True, exist_ok=True)
            made.append(make(home, number, Random(home.name)))
            made[-1].name = home.name
    return made
