"""What a model adds to extract and ask: python benchmarks/with_model.py DATA [SET...] --model PROVIDER:NAME"""

import logging
from pathlib import Path
from typing import Annotated

import typer
from accuracy import extraction
from asking import accuracy
from cases import Tally, cases

from tieout import Models, TieoutError
from tieout.cli.models import with_models
from tieout.jobs.ask.planner import ROUNDS

SETS = ["reports-sv", "reports-en", "invoices", "convfinqa", "financebench", "ask-reports", "ask-statistics"]


def scored(name: str, labelled: list[dict], models: Models | None) -> Tally:
    return accuracy(name, labelled, ROUNDS, [], models) if "turns" in labelled[0] else extraction(labelled, models)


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
        labelled = cases(data, name)[:first]
        print(f"{name}, offline: {scored(name, labelled, None)}", flush=True)
        print(f"{name}, with the model: {scored(name, labelled, models)}", flush=True)


if __name__ == "__main__":
    try:
        typer.run(main)
    except TieoutError as error:
        raise SystemExit(error) from None
