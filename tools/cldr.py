"""Copy what tieout needs of the Unicode CLDR out of Babel, which at 36 MB is too large to depend on.

python tools/cldr.py rewrites src/tieout/core/cldr/.
"""

import json
import re
import textwrap
from collections import defaultdict
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.core import get_cldr_version, get_global, parse_locale
from babel.localedata import locale_identifiers
from babel.numbers import get_decimal_symbol

FOLDER = Path(__file__).parent.parent / "src/tieout/core/cldr"
HEADER = f"# Made by tools/cldr.py from the Unicode CLDR {get_cldr_version()}, under the terms in LICENSE.txt.\n"


def habits(name: str) -> tuple[bool, bool, bool]:
    locale = Locale.parse(name)
    first = re.sub("[^dMy]", "", locale.date_formats["short"].pattern)[0]
    return get_decimal_symbol(locale) == ",", first != "M", first == "y"


def locales() -> str:
    """Every language, and the scripts and countries in which its habits differ."""
    names = {*locale_identifiers(), *filter(str.isalpha, get_global("language_aliases")), "c", "posix", "und", "en_UK"}
    names |= {f"{language}_{country}" for language, country, *_ in map(parse_locale, locale_identifiers()) if country}
    known = {}
    for name in sorted(names):
        with suppress(ValueError, UnknownLocaleError):
            known[name.lower()] = habits(name)
    groups = defaultdict(list)
    for name, own in known.items():
        if name.count("_") > 1 or own != known.get(name.rpartition("_")[0]):
            groups[own].append(name)
    tables = (
        f"\n[[habits]]\ndecimal_comma = {json.dumps(comma)}\nday_first = {json.dumps(day)}\n"
        f"year_first = {json.dumps(year)}\nlocales = '''\n{textwrap.fill(' '.join(members), 120)}\n'''\n"
        for (comma, day, year), members in sorted(groups.items())
    )
    return "".join(tables)


def territories() -> str:
    names = {language: Locale(language).territories for language in ("en", "sv", "de")}
    rows = ("|".join([code, *(named[code] for named in names.values())]) for code in names["en"])
    return f"languages = {json.dumps(list(names))}\nnames = '''\n" + "\n".join(rows) + "\n'''\n"


if __name__ == "__main__":
    (FOLDER / "locales.toml").write_text(HEADER + locales(), "utf-8")
    (FOLDER / "territories.toml").write_text(HEADER + territories(), "utf-8")
    (FOLDER / "LICENSE.txt").write_bytes(files("babel").joinpath("locale-data", "LICENSE.unicode").read_bytes())
