"""What the Unicode CLDR says of locales and countries."""

import re
from functools import cache
from typing import NamedTuple

from tieout.core.errors import UsageError
from tieout.core.knowledge import load_toml

_LOCALE = re.compile(r"([a-z]+)(_[a-z]{4})?(?:_([a-z]{2}|\d{3}))?(?:_\w{4,})?(?:[.@].*)?")


class Habits(NamedTuple):
    decimal_comma: bool
    day_first: bool
    year_first: bool


@cache
def habits_of(locale: str) -> Habits:
    """Of a locale that is named as in "de-CH", "en_IN", "sv" or "sv_SE.UTF-8"."""
    parts = _LOCALE.fullmatch(locale.strip().replace("-", "_").lower())
    language, script, country = parts.groups("") if parts else ("", "", "")
    names = f"{language}{script}_{country}", f"{language}_{country}", f"{language}{script}", language
    is_country = country in ("", "uk") or country.upper() in territories("en")
    if is_country and (known := next((name for name in names if name in _habits()), None)):
        return _habits()[known]
    raise UsageError(
        f"{locale!r} is not a known locale; give --locale a language and perhaps a country, such as de or en-GB"
    )


@cache
def territories(language: str) -> dict[str, str]:
    """By its code, the name of each country and region in "en", "sv" or "de". A region's code is a number."""
    table = load_toml(__name__, "territories.toml")
    column = 1 + table["languages"].index(language)
    return {row[0]: row[column] for row in (line.split("|") for line in table["names"].splitlines())}


@cache
def _habits() -> dict[str, Habits]:
    groups = load_toml(__name__, "locales.toml")["habits"]
    return {name: Habits(*map(group.get, Habits._fields)) for group in groups for name in group["locales"].split()}
