"""The workbench, in a real browser."""

import csv
import threading
from contextlib import contextmanager
from email.message import EmailMessage
from zipfile import ZipFile

import pytest
from example_inbox import CONFLICT, QUESTION, WRONG_SUM, statement
from model_server import ModelServer
from playwright.sync_api import expect
from saved_as import docx
from servers import until
from web_server import TOKENS, inline, report, serving

MARKUP = "<img src=x onerror=alert()>"
MAY_ANSWER = threading.Event()


def synthesis(asked):
    MAY_ANSWER.wait(100)
    return {"briefing": f"Net sales were $1,234 million in 2024. {MARKUP}"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Without tokens, as on one's own machine. Only the panel's last step is a model's."""
    with ModelServer(synthesis) as model:
        flags = "--reviewer", "carla", "--model", "synthesis=openai:any", "--model-url", model.url, "--no-model-cache"
        db = tmp_path_factory.mktemp("workbench") / "tieout.db"
        with serving(db, *flags, tokens={}, variables={"OPENAI_API_KEY": "none"}) as client:
            yield client


@contextmanager
def visiting(browser, url):
    """No script may fail, break the policy or open a dialog, and nothing may be asked of another server."""
    expect.set_options(timeout=90_000)
    faults, page = [], browser.new_context(base_url=url, viewport={"width": 1400, "height": 900}).new_page()
    page.set_default_timeout(90_000)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: "status of 4" in message.text or faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    yield page
    page.context.close()
    assert faults == []


@pytest.fixture
def page(browser, server):
    with visiting(browser, server.url) as page:
        yield page


def lit(page):
    return page.locator(".lit:visible")


def test_upload_then_evidence_then_export(page):
    page.goto("/?about=dropped")
    expect(page.locator(".empty")).to_contain_text("No document matches")
    files = {"dropped.pdf": report() + b"\n", "dropped empty.pdf": b"", "dropped cut.pdf": b"%PDF-1.7 cut"}
    page.set_input_files("#files", [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])
    expect(page.locator("#uploads")).to_contain_text("dropped empty.pdf is empty")
    expect(page.locator("tr", has_text="dropped cut.pdf")).to_contain_text("Failed")
    expect(page.locator("tr", has_text="dropped.pdf")).to_contain_text("1 234 000 000 USD")

    page.click(".filters >> text=Done")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.click("button:text('Export')")
    with page.expect_download() as download:
        page.click("#exports >> text=CSV")
    [row] = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["source"], row["revenue"]) == ("dropped.pdf", "1234000000")

    page.keyboard.press("Escape")
    page.click("text=dropped.pdf")
    page.click('[data-field="total_assets"] summary')
    expect(page.locator("figcaption:visible").first).to_have_text("dropped.pdf, page 3")
    assert "2,350" in lit(page).first.get_attribute("title")
    expect(page.locator('[data-field="total_assets"] .detail')).to_contain_text("total_assets = ")


def test_a_dropped_mail_and_a_sheet_show_their_span_and_cell_and_stay_text(page, server):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "post@falkenried.example", MARKUP
    mail.set_content(f"<p>Gesamtforderung: 77,50 EUR</p>{MARKUP}<p>&lt;b&gt;Gruß</p>", subtype="html")
    page.goto("/")
    dropped = page.evaluate_handle(
        "([text, name]) => { const data = new DataTransfer(); data.items.add(new File([text], name)); return data; }",
        [mail.as_bytes().decode(), f"{MARKUP}.eml"],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    page.get_by_role("link", name=f"{MARKUP}.eml").click()
    page.click('[data-field="total_claim"] summary')
    expect(lit(page).first).to_contain_text("77,50")
    expect(page.locator(".wording")).to_contain_text(f"Subject: {MARKUP}")
    expect(page.locator(".wording")).to_contain_text("<b>Gruß")
    assert page.locator("img").count() == 0

    sheet = server.stored(b"Invoice number,INV-7\nVAT,10.00 EUR\nTotal,410.00 EUR\n", "bill.csv", schema="invoice")
    page.goto(f"/documents/{sheet['id']}")
    page.click('[data-field="total"] summary')
    expect(lit(page).first).to_contain_text("410.00")
    expect(page.locator("figcaption:visible")).to_contain_text("B3")


def test_a_queue_is_worked_through_from_the_keyboard(page, server):
    until(lambda: not server.get("/api/status").json()["pending"])
    for waiting in server.get("/api/review").json()["items"]:
        server.post(f"/api/review/{waiting['id']}/reject")
    mails = CONFLICT, WRONG_SUM, QUESTION, QUESTION + b"Danke.\n", QUESTION + b"Bitte.\n"
    picked, typed, skipped, rejected, passed = (server.stored(mail)["id"] for mail in mails)

    def at(id, *keys):
        page.wait_for_url(f"/review/{id}")
        expect(page.locator("#reject")).to_be_enabled()
        for key in keys:
            page.keyboard.press(key)

    page.goto("/review")
    expect(page.locator("#figures dd").first).to_have_text("5")
    page.keyboard.press("Enter")
    at(picked, "2")
    expect(page.locator("#decision")).to_contain_text("Two figures disagree")
    expect(page.locator(".candidates strong:visible")).to_have_text(["2 100 EUR", "1 250 EUR"])
    expect(lit(page)).to_contain_text("1.250,00")
    page.keyboard.press("Enter")
    at(typed, "c", *"1.234", "Enter")
    expect(page.locator("#notice")).to_contain_text("1.234 may be")
    at(typed, "Control+a", *"950,00", "Escape", "f", *"intent", "Enter", *"payment_plan", "Enter")
    at(skipped, "s")
    at(rejected, "r", *"Not ours", "Enter")
    at(passed, "Enter")
    page.wait_for_url("/review")
    expect(page.locator("#figures dd").first).to_have_text("1")

    done = [server.document(id) for id in (picked, typed, skipped, rejected, passed)]
    assert [one["review"] for one in done] == ["corrected", "corrected", "open", "rejected", "approved"]
    assert [one["reviewer"] for one in done] == ["carla", "carla", None, "carla", "carla"]
    assert [one["fields"]["total_claim"]["value"] for one in done[:2]] == ["1250", "950"]
    assert (done[1]["intent"], done[3]["note"]) == ("payment_plan", "Not ours")


def checked(page, text):
    page.fill("#text", text)
    page.click("text=Check the numbers")
    expect(page.locator("#checked")).to_be_visible()


def marks(page, *texts):
    expect(page.locator(".number")).to_have_text(texts, use_inner_text=True)


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def test_corrections_are_accepted_one_by_one_and_outlast_a_reload_and_back(page):
    draft = "# 📈 2024\n\nNet sales were **$1,243 million**. Net income fell to $118 million. " + MARKUP
    page.goto("/check")
    page.fill("#text", draft)
    page.click("text=Check the numbers")
    expect(page.locator("#notice")).to_contain_text("at least one source")
    page.set_input_files("#picker [type=file]", {"name": "10-k.pdf", "mimeType": "", "buffer": report()})
    expect(page.locator(".source :checked")).to_have_count(1)
    page.reload()
    expect(page.locator(".source :checked")).to_have_count(1)
    page.click("text=Check the numbers")
    marks(page, "$1,243 million✗", "$118 million✗")
    expect(page.locator(".problem ins")).to_have_text(["$1,234 million", "rose to $118 million"])
    page.click(".problem >> nth=1")
    assert {box.get_attribute("title") for box in lit(page).all()} == {"118", "88"}

    page.click("text=Accept all")
    page.click("text=Undo >> nth=0")
    page.reload()
    expect(page.locator(".draft p")).to_contain_text(
        f"$1,243 million✗. Net income rose to $118 million✗. {MARKUP}", use_inner_text=True
    )
    assert downloaded(page, "#download").read_text("utf-8") == draft.replace("fell", "rose")
    page.click("#copy")
    page.go_back()
    expect(page.locator("#text")).to_have_value(draft.replace("fell", "rose"))
    page.click("#restore")
    expect(page.locator("#text")).to_have_value(draft)
    page.press("#text", "Control+a")
    page.press("#text", "Control+v")
    expect(page.locator("#text")).to_have_value(draft.replace("fell", "rose"))

    page.go_forward()
    page.click("text=Accept all")
    page.click("text=Check again")
    marks(page, "$1,234 million✓", "$118 million✓")


def test_a_word_draft_is_opened_is_never_its_own_source_and_comes_back_with_tracked_changes(page, server):
    lines = "Net sales were $1,243 million in 2024.", "Net income, after tax and interest, was $118 million in 2024."
    memo = docx("".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines))
    page.goto(f"/check?document={server.submit(memo, 'memo.docx')}")
    page.set_input_files("#file", {"name": "memo.docx", "mimeType": "", "buffer": memo})
    expect(page.locator("#text")).to_have_value("\n\n".join(lines) + "\n")
    for text in (" ".join(lines).replace("118", "181"), page.input_value("#text")):
        page.fill("#text", text)
        page.click("text=Check the numbers")
        expect(page.locator("#notice")).to_contain_text("its own source")

    server.stored(report(), "10-k.pdf")
    page.fill("#picker [type=search]", "2024 norvale")
    page.check(".source:has-text('Norvale Instruments'):has-text('10-k.pdf') input")
    page.fill("#question", "What was net income in 2024?")
    page.click("text=Check the numbers")
    marks(page, "$1,243 million✗", "$118 million✓")
    expect(page.locator(".on-answer strong")).to_have_text("✓ Answer $118 million: supported")
    page.reload()
    with ZipFile(downloaded(page, "#word")) as saved:
        assert "1,243</w:delText>" in saved.read("word/document.xml").decode()

    page.click("#edit")
    checked(page, "Net sales were $1,234 million in 2024.")
    expect(page.locator("#word")).to_be_hidden()


def test_on_a_phone_an_uncited_number_is_not_green_and_the_advice_names_the_pages_own_option(page, server):
    page.set_viewport_size({"width": 390, "height": 780})
    costs = server.submit(b"| | 2023 | 2024 |\n| Rent | $900 | $1,250 |\n| Fuel | $40 | $55 |\n", "costs.md")
    page.goto(f"/check?document={costs}")
    checked(page, "Rent was $1,250 million in 2024.")
    expect(page.locator(".finding .advice")).to_contain_text("under Options")
    page.click("#edit")
    page.click("#options summary")
    page.select_option("[name=scale]", "millions")
    page.check("#cited")
    checked(page, "| $ million | 2024 |\n| - | - |\n| Rent | 1,250 |")
    expect(page.locator(".draft td .number.uncited")).to_have_text("1,250!")
    expect(lit(page)).to_have_count(0)
    page.click(".opener:visible")
    expect(lit(page)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_conversation_streams_cites_and_is_there_again(page, server):
    page.goto(f"/ask?document={server.submit(report(), '10-k.pdf')}")
    page.fill("#question", "What was revenue in 2024?")
    page.keyboard.press("Enter")
    for number, question in enumerate(("and the year before?", "How healthy are the finances?"), 1):
        expect(page.locator(f'.current[data-turn="{number}"] .live')).to_be_hidden()
        expect(page.locator(f'.current[data-turn="{number}"] .lit').first).to_be_visible()
        expect(page.locator("#follow-up button")).to_be_enabled()
        page.fill("#question", question)
        page.keyboard.press("Enter")

    expect(page.locator('[data-turn="1"] summary .whose')).to_have_text("Norvale Instruments")

    # The model has not answered yet, so all of this came before the end.
    last = page.locator(".turn").last
    expect(last.locator(".busy")).to_be_visible()
    page.reload()
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#asked h2")).to_have_text("How healthy are the finances?")
    expect(other.locator("#follow-up button")).to_be_disabled()
    expect(last.locator("li.running", has_text="synthesis")).to_be_visible()
    expect(last.locator(".trust")).to_contain_text("trust ")
    expect(last.locator("li.chat").first).to_contain_text("analyst")
    MAY_ANSWER.set()
    expect(last.locator(".briefing")).to_contain_text(MARKUP)
    expect(other.locator('[data-turn="3"] .briefing')).to_be_visible()
    expect(other.locator(".turn")).to_have_count(3)

    page.goto("/ask")
    page.click("text=What was revenue in 2024?")
    expect(page.locator(".current .briefing")).to_be_visible()
    page.locator('[data-turn="2"]').scroll_into_view_if_needed()
    page.locator('[data-turn="2"] .reading').first.click()
    assert "1,102" in lit(page).get_attribute("title")


def test_a_question_that_failed_says_why_after_a_reload_too(page, server):
    body = {"user_id": "carla", "documents": [inline(b"%PDF-1.7 cut off", "cut.pdf")]}
    page.goto(f"/ask/{server.post('/api/sessions', json=body).json()['session_id']}")
    page.fill("#question", "What was revenue?")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_have_value("What was revenue?")
    for _ in range(2):
        expect(page.locator("#asked")).to_contain_text("the PDF is cut off")
        expect(page.locator("#follow-up button")).to_be_enabled()
        page.reload()


def test_signing_in_opens_the_page_that_was_asked_for_and_signing_out_closes_it(browser, api):
    id = api.stored(statement(client="Sig Nin", reference=None))["id"]
    with visiting(browser, api.url) as page:
        page.goto(f"/documents/{id}")
        for token, where, says in (("wrong", "#notice", "not known"), (TOKENS["bo"], ".list", "Sig Nin")):
            expect(page.locator("#sign-in button")).to_be_enabled()
            page.fill("#token", token)
            page.keyboard.press("Enter")
            expect(page.locator(where)).to_contain_text(says)
        expect(page.locator("header > .rest")).to_have_text("bo")
        assert page.evaluate("document.cookie") == ""
        page.goto("/documents/999999")
        expect(page.locator("h1")).to_have_text("Not found")
        page.goto("/check")
        page.fill("#text", "Bo's draft")
        for name, draft in (("anna", ""), ("bo", "Bo's draft")):
            page.click("text=Sign out")
            expect(page.locator("h1")).to_have_text("Sign in")
            page.wait_for_load_state()
            page.fill("#token", TOKENS[name])
            page.keyboard.press("Enter")
            page.click("nav >> text=Check")
            expect(page.locator(".source").first).to_be_visible()
            expect(page.locator("#text")).to_have_value(draft)
