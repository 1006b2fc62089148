"""Country statistics, one indicator to a file. A world lacks some neighbours of the indicators that it has."""

from pathlib import Path
from random import Random

from babel import Locale

from invented.books import Books, accounts_of
from invented.layouts import write_csv
from invented.world import EN, Figure, Line, Names, When, World, data, names_in, records_in, twists_in

_BLANK = 0.03  # the share of cells with no figure


def statistics(folder: Path, chance: Random) -> World:
    spec, now = data("countries"), When(chance.randint(2018, 2024))
    group, members = chance.choice(records_in(spec["groups"]))
    others = chance.sample([code for code in spec["countries"].split() if code not in members], chance.randint(5, 8))
    codes, missing = sorted(members.split() + others[2:]), others[:2]
    years = [now.years_back(back) for back in range(chance.randint(5, 10))][::-1]
    books = {code: Books("countries", now, 2 ** chance.uniform(-3, 3), 1, [], chance) for code in codes + missing}
    families = [family.split() for family in spec["families"]]
    families = families[:1] * (chance.random() < 0.8) + chance.sample(families[1:], chance.randint(2, 4))
    printed = [key for family in families for key in chance.sample(family, chance.randint(1, len(family) - 1))]
    follows = {key for key, terms in records_in(spec["follows"]) if set(terms.split()) <= set(printed)}
    lines, files, is_long = [], [], chance.random() < 0.25
    for family in families:
        for key in (key for key in family if key in printed or key not in follows):
            series = {code: _line(key, family[0], code, books[code]) for code in codes + missing * (key in printed)}
            lines += series.values()
            if key in printed:
                for code in codes:
                    held = [when for when in years if chance.random() > _BLANK]
                    series[code].figures = {when: _figure(series[code], books[code], when) for when in held}
                files.append(folder / f"series{len(files)}.csv")
                title = accounts_of("countries")[key].labels[EN][0]
                write_csv(_rows(title, {code: series[code] for code in codes}, years, is_long), files[-1])
    groups = [(names_in(group), [_country(code)[EN][0] for code in members.split()])]
    return World(files, now, lines, EN, "USD", [[], [], []], groups=groups, twists=twists_in("countries"))


def _country(code: str) -> Names:
    return [[Locale(language).territories[code]] for language in ("en", "sv", "de")]


def _line(key: str, family: str, code: str, books: Books) -> Line:
    account, typical = books.accounts[key], books.value(key, books.now)
    return Line(key, account.names, account.unit, {}, typical, False, "country", _country(code), family)


def _figure(line: Line, books: Books, when: When) -> Figure:
    is_whole = line.unit in ("money", "count")
    value = round(books.value(line.key, when), None if is_whole else 3)
    return Figure(value, (abs(value),), 1 if is_whole else 0.001)


def _rows(title: str, series: dict[str, Line], years: list[When], is_long: bool) -> list[list]:
    header, rows = ["Country Name", "Country Code", "Indicator Name"], []
    for code, line in series.items():
        names = [line.part[EN][0], code, title]
        if is_long:
            rows += [[*names, when.year, figure.value] for when, figure in line.figures.items()]
        else:
            rows.append(names + [line.figures[when].value if when in line.figures else "" for when in years])
    if is_long:
        return [[*header, "Year", "Value"], *rows]
    return [["Data Source", "Invented Indicators"], [], header + [when.year for when in years], *rows]
