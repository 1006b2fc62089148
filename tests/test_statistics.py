"""Statistics in the formats of the agencies. The figures are invented."""

import json
from random import Random

import pytest
from saved_as import findings_of, source_of, xlsx

import tieout

FIGURES = [("SE", "Sweden", 2022, "561.5"), ("SE", "Sweden", 2023, "548.125"), ("DE", "Germany", 2023, "4121.5")]


def lines(header, row, separator=","):
    rows = (row.format(code=code, name=name, year=year, value=value) for code, name, year, value in FIGURES)
    return "\n".join([header, *rows]).replace(",", separator)


def json_stat(wrap):
    dimension = {
        "what": {"category": {"label": {"X": "Exports"}, "unit": {"X": {"label": "million euro"}}}},
        "where": {"category": {"index": {"DE": 1, "SE": 0}, "label": {"DE": "Germany", "SE": "Sweden"}}},
        "when": {"category": {"index": ["2022", "2023"]}},
    }
    role = {"time": ["when"], "geo": ["where"], "metric": ["what"]}
    return json.dumps(wrap(dimension, {"id": list(dimension), "size": [1, 2, 2], "role": role}))


SDMX = "DATAFLOW,FREQ,REF_AREA,INDICATOR,TIME_PERIOD,OBS_VALUE,UNIT_MEASURE,UNIT_MULT,DECIMALS"
EXPORTS = {
    "sdmx 1": lines(SDMX, "A:B(1.0),A,{code},Exports,{year},{value},EUR,6,1"),
    "sdmx 1, saved again": lines(SDMX, "A:B,A,{code},Exports,{year},{value},EUR,6,1", ";").replace(".", ","),
    "sdmx 1, as a workbook": xlsx(
        [SDMX.split(","), *(["A:B", "A", c, "Exports", y, float(v), "EUR", 6, 1] for c, _, y, v in FIGURES)]
    ),
    "sdmx 2 with both": lines(
        "STRUCTURE,ACTION,REF_AREA: Area,MEASURE: Measure,UNIT_MEASURE: Unit,"
        "TIME_PERIOD: Time,OBS_VALUE,UNIT_MULT: Power",
        "dataflow,I,{code}: {name},X: Exports,EUR: Euro,{year},{value},6: Millions",
    ),
    "oecd": lines(
        "STRUCTURE,STRUCTURE_ID,STRUCTURE_NAME,ACTION,REF_AREA,Reference area,MEASURE,Measure,ADJUSTMENT,Adjustment,"
        "UNIT_MEASURE,Unit of measure,TIME_PERIOD,Time period,OBS_VALUE,Observation value,"
        "OBS_STATUS,Observation status,UNIT_MULT,Unit multiplier,CURRENCY,Currency",
        "DATAFLOW,A:B,Trade,I,{code}X,{name},X,Exports,Y,Calendar and seasonally adjusted,XDC,National currency,"
        "{year},,{value},,A,Normal value,6,Millions,EUR,Euro",
    ),
    "oecd until 2023": lines(
        "LOCATION,Country,SUBJECT,Subject,TIME,Time,Unit Code,Unit,PowerCode Code,PowerCode,Value,Flag Codes,Flags",
        "{code}X,{name},X,Exports,{year},{year},EUR,Euro,6,Millions,{value},,",
    ),
    "eurostat": "freq,unit,na_item,geo\\TIME_PERIOD\t2022 \t2023 \nA,CP_MEUR,P6,SE\t561.5 \t548.125 p\n"
    "A,CP_MEUR,P6,DE\t: c\t4121.5 \n",
    "json-stat 2": json_stat(lambda dims, cube: {"dimension": dims, **cube, "value": [561.5, 548.125, None, 4121.5]}),
    "json-stat 1": json_stat(
        lambda dims, cube: {"trade": {"dimension": dims | cube, "value": {"0": 561.5, "1": 548.125, "3": 4121.5}}}
    ),
}


@pytest.mark.parametrize("form", EXPORTS)
def test_every_form_gives_the_same_figures(form, saved):
    facts = [(f.label, f.period.year, str(f.amount)) for f in source_of(EXPORTS[form]).facts]
    assert facts == [
        ("Sweden", 2022, "561 500 000 EUR"),
        ("Sweden", 2023, "548 125 000 EUR"),
        ("Germany", 2023, "4 121 500 000 EUR"),
    ]
    assert (
        tieout.Conversation(saved(EXPORTS[form], "data")).ask("What were Sweden's exports in 2023?").value
        == 548_125_000
    )


def test_figures_are_cited_where_they_stand_and_flags_are_told():
    assert [fact.evidence.cell for fact in source_of(EXPORTS["eurostat"]).facts] == ["B2", "C2", "C3"]
    assert [fact.evidence.cell for fact in source_of(EXPORTS["json-stat 1"]).facts][-1] == "/trade/value/3"
    assert "C2 is provisional" in findings_of(EXPORTS["eurostat"])["flagged_value"]


def test_breakdowns_units_and_half_years(saved):
    rows = ["T,PC_ACT,2023,7.5,0", "F,PC_ACT,2023,7.9,0", "T,THS_PER,2023,410,0", "T,PS,2022-S2,39,4"]
    content = "geo,indic,sex,unit,TIME_PERIOD,OBS_VALUE,UNIT_MULT\n" + "\n".join(
        f"SE,Unemployment,{row}" for row in rows
    )
    assert [(f.series.indicator, str(f.period), str(f.amount)) for f in source_of(content).facts] == [
        ("Unemployment (% of labour force)", "2023", "7.5 %"),
        ("Unemployment, Females (% of labour force)", "2023", "7.9 %"),
        ("Unemployment (thousand persons)", "2023", "410 000"),
        ("Unemployment (persons)", "H2 2022", "390 000"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines(SDMX, "A:B,A,{code},Exports,{year},{value},EUR,lots,1"), "no power of ten"),
        (json_stat(lambda dims, cube: {"dimension": dims, **cube, "value": [1, 2, 3]}), "not valid JSON-stat"),
    ],
)
def test_what_cannot_be_meant_is_refused(content, cause):
    with pytest.raises(tieout.TieoutError, match=cause):
        source_of(content)


def wide_file(odd_cell=""):
    """Forty countries over sixty years, with blanks, losses, zeros and figures that look like years."""
    random, years = Random(3), range(1965, 2025)
    kinds = ["", "", "0", "2019", "19850312", "-3.25", "8.291", "1234567.5", "17"]
    header = ["Country Name", "Country Code", "Indicator Name", "Indicator Code", *map(str, years)]
    names = ["Sweden", "Euro area", *(f"Land of {a}{b}ia" for a in "BCDFG" for b in "aeiouyrl")]
    rows = [[name, "XYZ", "Exports (current US$)", "EX.CD", *random.choices(kinds, k=len(years))] for name in names]
    rows[0][-3:], rows[5][4:] = ["100.5", "", "120.6"], [""] * len(years)
    rows[-1][-1] = odd_cell
    return "\n".join(",".join(row) for row in [["Data Source", "Norvale Institute"], [], header, *rows])


def test_rows_that_are_kept_as_text_give_the_facts_that_the_whole_file_has(saved):
    sources = tieout.load(saved(wide_file().encode(), "exports.csv"))
    [source] = sources._sources
    assert source.sketch
    assert [fact for item in sources._index.items for fact in item.facts] == list(source.facts)


@pytest.mark.parametrize("odd_cell", ["", "tbd"])
def test_a_long_file_of_statistics_answers_for_any_year(saved, odd_cell):
    conversation = tieout.Conversation(saved(wide_file(odd_cell).encode(), "exports.csv"))
    answer = conversation.ask("By what percent did Sweden's exports grow from 2022 to 2024?")
    assert (answer.value, {one.cell for one in answer.evidence}) == (20, {"BJ4", "BL4"})
