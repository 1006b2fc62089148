"""`tieout cache`."""

import typer

from tieout.cli.output import one_line
from tieout.core import cache as kept

cache = typer.Typer(no_args_is_help=True, help="Manage what is kept on disk of documents, OCR and model replies.")


@cache.command()
def clear() -> None:
    """Delete everything in the cache. It holds the text of documents that were read."""
    print(one_line(f"Deleted {kept.clear() / 1e6:,.1f} MB from {kept.folder()}"))
