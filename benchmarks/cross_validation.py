"""What cross-validation adds to extract.

Without it, a field takes its most confident reading. Each reading is spoilt with a chance of one in ten, in one of
two ways. An *invented* value keeps evidence that no longer shows it. A *misplaced* one is another figure from the
same page, with that figure's true evidence, so that only arithmetic and other readings can tell.
"""

import random
from dataclasses import replace
from pathlib import Path

from cases import Tally, cases, is_right

from tieout.core.amounts import Amount
from tieout.facts.source import Source
from tieout.jobs.extract.agents import run_agents
from tieout.jobs.extract.extract import weigh
from tieout.jobs.extract.loading import load_schema
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.values import native, same, to_json
from tieout.read import read_file
from tieout.read.options import Options

SHARE, ROUNDS = 0.1, 10


def invented(reading: Reading, source: Source, chance: random.Random) -> Reading:
    value = reading.value
    if isinstance(value, Amount):
        digit = chance.randint(1, 9) * 10 ** chance.randrange(len(str(int(abs(value.value))))) * value.scale
        value = replace(value, value=chance.choice([value.value + digit, value.value * 1000 + 1, -value.value - 1]))
    elif isinstance(value, str):
        value = {"yes": "no", "no": "yes"}.get(value, "Alva Nordmark")
    else:
        value = value[1:] if isinstance(value, tuple) else value.replace(year=value.year - 1, day=28)
    return replace(reading, value=value, footings=())


def misplaced(reading: Reading, source: Source, chance: random.Random) -> Reading:
    value, page = reading.value, reading.evidence[0].page
    if not isinstance(value, Amount):
        return invented(reading, source, chance)
    others = [fact for fact in source.facts if fact.evidence.page == page and not fact.amount.agrees(value)]
    if not (others := [fact for fact in others if fact.amount.unit == value.unit] or others):
        return invented(reading, source, chance)
    fact = chance.choice(others)
    return replace(reading, value=fact.amount, evidence=(fact.evidence,), footings=(), program=None)


def tried(documents: list[tuple], ways: list) -> Tally:
    tally, chance = Tally(), random.Random(0)
    for case, source, schema, sound in documents * (ROUNDS if ways else 1):
        readings = [chance.choice(ways)(r, source, chance) if ways and chance.random() < SHARE else r for r in sound]
        verdicts = weigh(source, schema, readings)
        for name, label in case["fields"].items():
            own = [reading for reading in readings if reading.field == name and reading.role != "confirms"]
            if not own:
                continue
            right = [is_right(name, to_json(native(reading.value)), label) for reading in own]
            best = max(range(len(own)), key=lambda at: (own[at].role == "proposes", own[at].confidence))
            field = verdicts.field(name).to_dict()
            tally.mark("right without", right[best])
            tally.mark("right with", resolved := is_right(name, field["value"], label))
            if field["status"] == "accepted":
                tally.mark("accepted and right", resolved)
            if any(right) and not all(same(own[0].value, other.value, schema.fields[name]) for other in own):
                tally.mark("conflicts resolved rightly", resolved)
    return tally


def measure(data: Path):
    documents = []
    for case in (case for name in ("reports-sv", "reports-en") for case in cases(data, name)):
        source, schema = Source(read_file(case["files"][0], Options())), load_schema(case["schema"])
        documents.append((case, source, schema, run_agents(source, schema)[0]))
    for title, ways in {"as read": [], "some invented": [invented], "some misplaced": [misplaced]}.items():
        yield "cross-validation", {"readings": title} | tried(documents, ways)
