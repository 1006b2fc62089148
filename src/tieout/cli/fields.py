"""The commands that give fields: `extract`, `audit` and `triage`."""

import json
import sys
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tieout.cli.models import with_models
from tieout.cli.options import AsJson, Hidden, Locale, Out, Password, Processes, Schema, Strict
from tieout.cli.output import verify_targets
from tieout.core.errors import UnreadableError, UsageError
from tieout.core.paths import STDIN

if TYPE_CHECKING:
    from tieout.llm import Models


@with_models
def extract(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")],
    schema: Schema = None,
    as_json: AsJson = False,
    out: Out = None,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
    hidden: Hidden = False,
    processes: Processes = None,
    models: "Models | None" = None,
) -> None:
    """Read the fields of each document, and check them against each other."""
    from tieout.api.batch import Extracting
    from tieout.cli.batch import run_batch

    job = Extracting(schema=schema, password=password, locale=locale, hidden=hidden, models=models)
    records = run_batch(job, files, as_json, out or [], processes)
    raise typer.Exit(int(strict and any(record["needs_review"] for record in records)))


def audit(
    values: Annotated[str, typer.Argument(metavar="VALUES.json", help="Field names and values; - is standard input.")],
    file: Annotated[str, typer.Argument(metavar="FILE", help="The document that they should come from.")],
    schema: Schema = None,
    as_json: AsJson = False,
    out: Out = None,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
) -> None:
    """Judge values from somewhere else, such as a model, against a document."""
    from tieout.api.batch import Auditing
    from tieout.cli.batch import run_batch

    if Path(file).is_dir():
        raise UsageError(f"{file}: is a folder; give the one document that the values come from")
    verify_targets(out or [], [values])
    job = Auditing(values=_read_values(values), schema=schema, password=password, locale=locale)
    [record] = run_batch(job, [file], as_json, out or [])
    failed = any(field["status"] == "review" for field in record["fields"].values())
    raise typer.Exit(int(failed or (strict and record["needs_review"])))


@with_models
def triage(
    files: Annotated[
        list[str], typer.Argument(metavar="MAIL...", help="Saved mail, letters or folders; - is standard input.")
    ],
    schema: Schema = None,
    as_json: AsJson = False,
    out: Out = None,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
    processes: Processes = None,
    models: "Models | None" = None,
) -> None:
    """Tell what each creditor's mail is, what it claims, and whether a person must look. Nothing is stored."""
    from tieout.api.batch import Triaging
    from tieout.cli.batch import run_batch

    job = Triaging(schema=schema, password=password, locale=locale, models=models)
    records = run_batch(job, files, as_json, out or [], processes)
    raise typer.Exit(int(strict and any(record["needs_review"] for record in records)))


def _read_values(name: str) -> Any:
    """JSON in any Unicode encoding, also inside the code fence that models like to add."""
    try:
        data = sys.stdin.buffer.read() if name == STDIN else Path(name).read_bytes()
        text = data.decode(json.detect_encoding(data)).strip()
        fenced = text.startswith("```") and text.endswith("```")
        values = json.loads(text[3:-3].removeprefix("json") if fenced else text, parse_float=Decimal)
    except OSError as error:
        raise UnreadableError(f"{name}: {(error.strerror or '').lower()}; give a JSON file of values") from error
    except (ValueError, RecursionError) as error:
        raise UnreadableError(
            f"{name}: not valid JSON ({error}); give UTF-8 JSON with the values first, then the document"
        ) from error
    if not isinstance(values, dict) or not values:
        raise UsageError(f'{name}: holds no values; give an object such as {{"revenue": 3241000}}')
    return values
