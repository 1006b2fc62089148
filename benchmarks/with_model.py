"""What a model adds to extract, ask and check: python benchmarks/with_model.py DATA [SET...] --model PROVIDER:NAME"""

import logging
from pathlib import Path
from typing import Annotated

import typer
from accuracy import ASK, CHECK, EXTRACT, scored
from cases import Tally, cases

from tieout import Models, TieoutError
from tieout.cli.models import with_models

SETS = ["reports-sv", "reports-en", "invoices", "convfinqa", "financebench", "ask-reports", "ask-statistics"]


def figures(data: Path, name: str, models: Models | None, first: int | None) -> Tally:
    [case, *_] = cases(data, name)
    job = ASK if "turns" in case else CHECK if "text" in case else EXTRACT
    _, row = next(scored(data, [(job, name)], models, first))
    return Tally({column: marks for column, marks in row.items() if isinstance(marks, list)})


@with_models
def main(
    data: Path,
    models: Models | None,
    sets: Annotated[list[str] | None, typer.Argument()] = None,
    first: Annotated[int | None, typer.Option(min=1, help="Take only so many cases of each set.")] = None,
) -> None:
    if not models:
        raise typer.BadParameter("name a model", param_hint="--model")
    log = logging.getLogger("tieout.llm")  # a failed call is scored as the offline answer, so each is shown
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    for name in sets or SETS:
        print(f"{name}, offline: {figures(data, name, None, first)}", flush=True)
        print(f"{name}, with the model: {figures(data, name, models, first)}", flush=True)


if __name__ == "__main__":
    try:
        typer.run(main)
    except TieoutError as error:
        raise SystemExit(error) from None
