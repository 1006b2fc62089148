"""The web server with 20 clients at once, who upload mails and correct what the queue gives them."""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

sys.path += [str(Path(__file__).parent.parent / folder) for folder in ("tests", "examples")]
from example_inbox import QUESTION, amount_of, numbered
from servers import Postgres
from web_server import Client, serving

CLIENTS, EACH = 20, 10
TOKENS = {f"reviewer{number}": f"secret-of-reviewer-{number}" for number in range(CLIENTS)}


def work(url, number, answers):
    """Upload mails, every other one doubtful, and correct what the queue gives. Gives what should then be stored."""
    name, sent, decided = f"reviewer{number}", {}, {}
    with Client(url, TOKENS[name]) as client:
        client.event_hooks["response"] = [answers.append]

        def review():
            taken = client.post("/api/review/take")
            if taken.status_code == 200:
                id, revision = taken.json()["id"], taken.json()["revision"]
                client.get(f"/review/{id}")
                body = {"values": {"total_claim": f"{id}.25"}, "revision": revision, "confirm": True}
                client.post(f"/api/review/{id}/correct", json=body).raise_for_status()
                decided[id] = name
            return taken.status_code == 200

        for at in range(number * EACH, (number + 1) * EACH):
            mail = QUESTION + b"%d\n" % at if at % 2 else numbered(at)
            sent[client.submit(mail)] = mail, None if at % 2 else amount_of(at)
            client.get("/")
            review()
        for id in sent:
            client.document(id)
        while review():
            pass
    return sent, decided


def crowd(db):
    answers = []
    with serving(db, tokens=TOKENS) as api, ThreadPoolExecutor(CLIENTS) as threads:
        done = list(threads.map(lambda number: work(api.url, number, answers), range(CLIENTS)))
        stored = {record["id"]: record for record in map(json.loads, api.get("/api/export").text.splitlines())}
        sent = {id: one for its, _ in done for id, one in its.items()}
        reviewers = {id: name for _, its in done for id, name in its.items()}

        def is_right(id):
            (mail, amount), record = sent[id], stored[id]
            total, wanted = record["fields"]["total_claim"]["value"], float(amount) if amount else id + 0.25
            is_kept = api.get(f"/api/documents/{id}/original").content == mail
            return is_kept and float(total or 0) == wanted and record["reviewer"] == reviewers.get(id)

        lost = CLIENTS * EACH - sum(map(is_right, sent.keys() & stored.keys()))
    twice = sum(len(its) for _, its in done) - len(reviewers)
    times = [answer.elapsed.total_seconds() for answer in answers]
    return {
        "uploads": len(sent),
        "reviews": len(reviewers),
        "lost": lost,
        "decided twice": twice,
        "answers that are errors": [answer.is_error for answer in answers],
        "median seconds": median(times),
        "95% within": quantiles(times, n=20)[-1],
    }


def measure(data: Path):
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        for name, db in {"SQLite": Path(folder, "crowd"), "PostgreSQL": postgres.new_database()}.items():
            yield "web", {"store": name} | crowd(db)
