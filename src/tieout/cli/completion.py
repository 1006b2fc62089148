"""What a shell offers as an option's value. It goes by files' names, so that nothing slow is imported."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def schemas(incomplete: str) -> list[str]:
    return _shipped_or_own("jobs/extract/schemas", incomplete)


def panels(incomplete: str) -> list[str]:
    return _shipped_or_own("panel/panels", incomplete)


def stages() -> list[str]:
    return ["classify", "extract", "consolidate"]


def _shipped_or_own(folder: str, incomplete: str) -> list[str]:
    """Where none fits, the shell goes on to complete any path."""
    names = [path.stem for path in (_PACKAGE / folder).glob("*.toml")] + [path.name for path in Path().glob("*.toml")]
    return sorted(name for name in names if name.startswith(incomplete) and name != "tieout.toml")
