"""The panel against a local server that plays the model.

First, how many generated bad replies it stops. The model repeats each in its report, its repair and the synthesis.
Then, with a fixed delay on every call, how much sooner a factual question is answered than with one call at a time.
"""

import csv
import logging
import os
import sys
import tempfile
import time
from pathlib import Path

from cases import Tally

import tieout

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from bad_replies import KINDS, ONE_AGENT, Figure, cases, report
from model_server import ModelServer, Say

MEASURES = {
    "SL.UEM.TOTL.ZS": "unemployment",
    "SL.UEM.1524.ZS": "youth unemployment",
    "SL.TLF.CACT.ZS": "labour force participation",
    "SL.TLF.CACT.FE.ZS": "female labour force participation",
    "NY.GDP.PCAP.CD": "GDP per capita",
    "NY.GDP.MKTP.CD": "GDP",
    "SP.POP.TOTL": "population",
}
PLACES = ("Qatar", "Oman", "Kuwait", "Bahrain", "Saudi Arabia", "Sweden", "Norway", "Spain", "India", "Morocco")
AGENT_DELAY, SEARCH_DELAY = 2, 3  # seconds
EACH = 200  # replies of a kind
REPLIES = {
    "digits": "has wrong digits",
    "year": "is another year's",
    "row": "is another country's or measure's",
    "scale": "has the wrong scale",
    "citation": "has a forged citation",
    "true": "is true, and should pass",
}


def figures(folder: Path) -> list[Figure]:
    """Read apart from tieout, so that the truth does not depend on it."""
    found = []
    for path in sorted(folder.glob("*.csv")):
        for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()[4:]):
            code, place = row["Indicator Code"], row["Country Name"]
            unit = next((sign for sign in "%$" if sign in row["Indicator Name"]), "")
            for year in range(2010, 2023) if code in MEASURES and place in PLACES else ():
                value, source = float(row[str(year)]), f"World Development Indicators {code}"
                found.append(Figure(MEASURES[code], place, year, value, unit, source))
    return found


def stopped(sources: tieout.Sources, truth: list[Figure], panel: Path) -> Tally:
    tally = Tally()
    with ModelServer({}) as server:
        conversation = tieout.Conversation(sources, model=server.models(), panel=panel)
        for case in (*cases(truth, KINDS, EACH * len(KINDS), seed=2), *cases(truth, ["true"], EACH, seed=3)):
            server.script = [case.reply]
            tally.mark(case.kind, not case.is_delivered(conversation.ask(case.question)))
    return tally


def seconds(sources: tieout.Sources, true: Figure, panel: str, concurrency: int) -> float:
    said = f"In {true.year}, {true.measure} in {true.place} was {true.written(true.value)} {true.citation(true.value)}."
    replies = {
        "AgentReport": Say(report(said), AGENT_DELAY),
        "Synthesis": Say({"briefing": said}, AGENT_DELAY),
        "WebFindings": Say({"findings": []}, SEARCH_DELAY),
    }
    question = f"How does {true.place}'s labour market compare with its neighbours today?"
    with ModelServer(lambda asked: replies[asked.output]) as server:
        models = server.models("openai:any", "search=xai:any", concurrency=concurrency)
        conversation = tieout.Conversation(sources, model=models, panel=panel)
        conversation.ask(question)  # the first also sets up the client
        start = time.perf_counter()
        conversation.ask(question)
        return time.perf_counter() - start


def bad_replies(data: Path):
    logging.disable(logging.ERROR)  # each fabrication is logged
    with tempfile.TemporaryDirectory() as own:
        os.environ["TIEOUT_DATA_DIR"] = own
        (panel := Path(own) / "one.toml").write_text(ONE_AGENT)
        for kind, marks in stopped(tieout.load(data / "statistics"), figures(data / "statistics"), panel).items():
            yield "panel", {"the reply's figure": REPLIES[kind], "stopped": marks}


def in_parallel(data: Path):
    sources, truth = tieout.load(data / "statistics"), figures(data / "statistics")
    true = next(one for one in reversed(truth) if (one.measure, one.place) == ("unemployment", PLACES[0]))
    with tempfile.TemporaryDirectory() as own:
        os.environ["TIEOUT_DATA_DIR"] = own
        for name in ("general", "labour"):
            together, in_turn = (seconds(sources, true, name, concurrency) for concurrency in (6, 1))
            times = {"seconds in parallel": together, "one call at a time": in_turn}
            yield "panel-time", {"panel": f"`{name}`"} | times | {"saved": f"{1 - together / in_turn:.0%}"}
