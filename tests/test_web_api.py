"""The HTTP API, on a real server."""

import csv
import io
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from example_inbox import QUESTION, mbox, statement
from prometheus_client.parser import text_string_to_metric_families
from starlette.testclient import TestClient
from web_server import TOKENS, Client, inline, report

import tieout
from tieout.web.access import Access
from tieout.web.server import application
from tieout.web.service import Service


def disputed(client):
    return statement(client=client, reference=None, attached="Gesamtforderung: 2.100,00 EUR\n")


def every_page(api, path, **settings):
    pages = [api.get(path, params=settings).json()]
    while pages[-1]["next"]:
        pages.append(api.get(path, params=settings | {"cursor": pages[-1]["next"]}).json())
    return [page["items"] for page in pages]


def test_a_raw_mail_is_stored_at_once_and_its_result_polled_for(api):
    mail = statement("310,00 EUR", client="Raw Mailer", reference=None)
    answer = api.post("/api/documents", content=mail, headers={"Content-Type": "message/rfc822"})
    [receipt] = answer.json()["receipts"]
    assert (answer.status_code, receipt["source"], receipt["new"]) == (202, "mail.eml", True)
    done = api.document(receipt["item"])
    assert (done["intent"], done["fields"]["total_claim"]["value"]) == ("debt_statement", "310")
    assert [event["step"] for event in done["events"]] == ["ingest", "classify", "extract", "consolidate"]
    assert api.get(f"/api/documents/{done['id']}/original").content == mail


def test_a_form_takes_several_files_and_the_same_content_once(api):
    one, other = (statement(client=name, reference=None) for name in ("Form One", "Form Two"))
    files = [("file", ("a.eml", one)), ("file", ("C:\\mail\\inbox", mbox([other, one])))]
    receipts = api.post("/api/documents", files=files).json()["receipts"]
    assert [(r["source"], r["new"]) for r in receipts] == [("a.eml", True), ("inbox#1", True), ("inbox#2", False)]
    disposition = api.get(f"/api/documents/{receipts[1]['item']}/original").headers["content-disposition"]
    assert disposition == "attachment; filename*=UTF-8''inbox%231.eml"


def test_lists_are_paged_and_filtered_and_so_is_the_export(api):
    ids = [api.submit(QUESTION + b"Nr. %d\n" % number, f"100%_paged {number}.eml") for number in range(5)]
    api.stored(QUESTION + b"another\n", "100 paged.eml")
    pages = every_page(api, "/api/documents", named="100%_PAGED", limit=2)
    assert [[item["id"] for item in page] for page in pages] == [ids[:2:-1], ids[2:0:-1], ids[:1]]
    assert api.get("/api/documents", params={"named": "paged", "status": "failed"}).json()["items"] == []
    sheet = api.get("/api/export", params={"format": "csv", "named": "%_paged"}).content.decode("utf-8-sig")
    assert [int(row["item"]) for row in csv.DictReader(io.StringIO(sheet))] == ids

    urgent = api.stored(disputed("Page Turner"))["id"]
    queue = [item["id"] for page in every_page(api, "/api/review", limit=2) for item in page]
    assert [id for id in queue if id in (*ids, urgent)] == [urgent, *ids]


def test_a_review_is_held_for_one_name_and_recorded_under_it(api):
    seen = api.stored(disputed("Held Fast"))
    there, values = f"/api/review/{seen['id']}", {"total_claim": "2100"}
    assert api.post("/api/review/take", json={"document": seen["id"]}).json()["held_by"] == "anna"
    with Client(api.url, TOKENS["bo"]) as bo:
        refused = bo.post(f"{there}/approve")
        assert (refused.status_code, "held by anna" in refused.json()["error"]) == (409, True)
        api.post(f"{there}/release")
        assert bo.post(f"{there}/correct", json={"values": {"total_claim": "2.100"}}).status_code == 422
        done = bo.post(f"{there}/correct", json={"values": values, "revision": seen["revision"]}).json()
    assert (done["review"], done["reviewer"], done["fields"]["total_claim"]["value"]) == ("corrected", "bo", "2100")
    stale = api.post(f"{there}/reject", json={"revision": seen["revision"]})
    assert (stale.status_code, "corrected by bo" in stale.json()["error"]) == (409, True)


def test_a_document_can_be_read_again_as_another_kind(api):
    unknown = api.stored(b"Total: 12.50 EUR\n", "slip.txt")
    assert api.post(f"/api/documents/{unknown['id']}/replay", json={"schema": "invoice"}).status_code == 202
    assert (unknown["fields"], api.document(unknown["id"])["fields"]["total"]["value"]) == ({}, "12.5")


def test_the_jobs_give_what_the_library_gives(api, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "10-k.pdf").write_bytes(report())
    sources, file, before = tieout.load("10-k.pdf"), inline(report(), "10-k.pdf"), api.get("/api/status").json()
    values, text = {"revenue": 1_243_000_000}, "Net sales were $1,243 million in 2024."

    def given(job, **body):
        return api.post(f"/api/{job}", json=body).json()

    assert given("extract", document=file, schema="annual-report") == tieout.extract(sources, "annual-report").to_dict()
    audited = given("audit", document=file, schema="annual-report", values=values)
    assert audited == tieout.audit(values, sources, "annual-report").to_dict()
    checked = given("check", documents=[file], text=text)
    assert checked == tieout.check(text, sources).to_dict() | {"corrected_text": text.replace("1,243", "1,234")}
    assert (audited["fields"]["revenue"]["status"], checked["ok"]) == ("review", False)
    assert api.get("/api/status").json()["items"] == before["items"]


def test_two_sources_with_one_name_are_told_apart(api):
    files = [inline(f"Item,2024\n{row}\n".encode(), "figures.csv") for row in ("Revenue,410", "Payroll,275")]
    text = "Revenue was 410 in 2024. Payroll was 275 in 2024."
    claims = api.post("/api/check", json={"text": text, "documents": files}).json()["claims"]
    assert [one["source"] for claim in claims for one in claim["evidence"]] == ["figures.csv", "figures (2).csv"]


@pytest.mark.parametrize(
    ("path", "body", "status", "says"),
    [
        ("/api/extract", {"document": 10**9}, 404, "no item 1000000000"),
        ("/api/extract", {"document": inline(b"%PDF-1.7 and no more", "cut.pdf")}, 422, "cut.pdf: the PDF is cut off"),
        ("/api/extract", {"document": {"name": "a.pdf", "base64": "%PDF"}}, 422, "not Base64"),
        ("/api/extract", {"document": 1, "locale": "xx"}, 422, "not a known locale"),
        ("/api/audit", {"document": 1, "values": {"revenue": json.loads("[" * 30 + "]" * 30)}}, 422, "too deeply"),
        ("/api/check", {"text": "It was 5.", "documents": []}, 422, "documents: "),
        ("/api/sessions/start", {"user_id": "u", "input": " "}, 422, "input: "),
        ("/api/sessions/nowhere/stream", {"input": "Why?"}, 404, "no conversation"),
        ("/api/documents", None, 422, "is empty"),
    ],
)
def test_a_mistake_is_named(api, path, body, status, says):
    answer = api.post(path, json=body)
    assert (answer.status_code, says in answer.json()["error"]) == (status, True), answer.text


def test_metrics_count_documents_and_requests(api):
    api.stored(statement(client="Metric Mike", reference=None))
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}
    assert samples["tieout_documents", "done"] >= 1
    assert samples["tieout_requests_total", "submit_documents", "202"] >= 1
    assert Client(api.url).get("/healthz").json() == {"status": "ok"}


def test_schemathesis_finds_no_server_error_and_no_answer_of_another_shape(api, tmp_path):
    ids = [api.stored(disputed("Fuzz Buzz"))["id"], api.stored(b"Item,2024\nRevenue,411\n", "fuzz.csv")["id"]]
    session = api.post("/api/sessions", json={"user_id": "u", "documents": ids[1:]}).json()["session_id"]
    # Half of the requests are for what exists, so that they get past the 404.
    (tmp_path / "schemathesis.toml").write_text(
        f"[dictionaries.ids]\nvalues = {ids}\n[dictionaries.sessions]\nvalues = {json.dumps([session])}\n"
        '[parameters]\n"path.id" = { dictionary = "ids", probability = 0.5 }\n'
        '"path.session_id" = { dictionary = "sessions", probability = 0.5 }\n'
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    line = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"]
    line += [f"{api.url}/openapi.json", "--header", f"Authorization: Bearer {TOKENS['anna']}", "--checks", checks]
    # For a longer search: SCHEMATHESIS="--max-examples 100"
    line += os.environ.get("SCHEMATHESIS", "--phases fuzzing --max-examples 8 --seed 1").split()
    line += ["--suppress-health-check", "all", "--request-timeout", "120", "--no-color"]
    run = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    print(run.stdout[-6000:], run.stderr)
    assert run.returncode == 0


def test_health_fails_when_the_workers_have_stopped_or_the_store_is_away(postgres):
    def stopped(seconds):
        raise tieout.TieoutError("a worker process cannot work")

    with tieout.Intake(postgres.new_schema()) as intake:
        access = Access("127.0.0.1", (), {}, "anna", 1, 1)
        well, idle = (
            TestClient(application(Service(intake, None, access, workers)), "http://localhost")
            for workers in (None, SimpleNamespace(wait=stopped))
        )
        assert (well.get("/healthz").status_code, idle.get("/healthz").status_code) == (200, 503)
        postgres.stop()
        try:
            assert well.get("/healthz").json() == {"error": "the store cannot be reached; try again shortly"}
        finally:
            postgres.start()
        assert well.get("/healthz").status_code == 200
