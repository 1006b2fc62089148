"""The pages for review, debts and erasing, and signing in, in a real browser."""

import pytest
from example_inbox import statement
from playwright.sync_api import expect
from servers import until
from test_workbench import visiting
from web_server import TOKENS, Client


@pytest.fixture
def page(browser, api):
    """Bo, signed in by the form."""
    with visiting(browser, api.url) as page:
        page.goto("/sign-in")
        page.fill("#token", TOKENS["bo"])
        page.keyboard.press("Enter")
        page.wait_for_url("/")
        yield page


def disputed(client, reference):
    return statement(client=client, reference=reference, attached="Gesamtforderung: 2.100,00 EUR\n")


def tabs_closed(api):
    return [line for line in api.get("/metrics").text.splitlines() if 'total{route="close_tab"' in line]


def reviewing(page, id):
    page.goto(f"/review/{id}")
    expect(page.locator("#reject")).to_be_enabled()


def test_a_slip_is_asked_about_and_a_rejection_is_not_approved_by_a_stray_key(page, api):
    id = api.stored(disputed("Ulla Tasten", "UT-3001"))["id"]
    reviewing(page, id)
    for key in ("c", *"125000", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#doubt")).to_contain_text("would be 125 000 EUR, but was read as")
    page.keyboard.press("Enter")
    expect(page.locator("#doubt")).to_be_hidden()
    page.click("#save")
    expect(page.locator("#doubt")).to_be_visible()
    with page.expect_navigation():
        page.keyboard.press("y")

    reviewing(page, id)
    expect(page.locator("#standing")).to_contain_text("Corrected by bo")
    expect(page.locator("[data-name=total_claim] .candidates strong")).to_have_count(3)
    page.keyboard.press("r")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.go_back()
    expect(page.locator("#decision")).to_contain_text("It was rejected")
    page.keyboard.press("Enter")
    expect(page.locator("#save")).to_be_disabled()
    assert api.document(id)["review"] == "rejected"
    page.click("#undo")
    expect(page.locator(".toolbar .state")).to_contain_text("Corrected")


def test_a_hold_lasts_while_a_tab_is_open_and_ends_with_signing_out(page, api):
    id, cookies = api.stored(disputed("Tabea Zwei", "TZ-3002"))["id"], page.context.cookies()
    with page.expect_response("**/open?tab=*"):
        reviewing(page, id)
    with page.context.expect_page() as opened, page.context.expect_event("response", lambda one: "/open?" in one.url):
        page.evaluate("Object.assign(document.createElement('a'), { href: location.href, target: '_blank' }).click()")
    expect(opened.value.locator("#reject")).to_be_enabled()
    before = tabs_closed(api)
    opened.value.goto("/review")
    until(lambda: tabs_closed(api) != before)
    assert api.document(id)["held_by"] == "bo"
    assert api.post(f"/api/documents/{id}/replay").status_code == 409

    opened.value.click("text=Sign out")
    expect(opened.value.locator("h1")).to_have_text("Sign in")
    assert api.document(id)["held_by"] is None
    with Client(api.url) as copy:
        assert copy.get("/api/status", headers={"Cookie": f"tieout={cookies[0]['value']}"}).status_code == 401


def test_a_clients_debts_are_summed_sorted_out_and_erased(page, api):
    cases = [("1.250,00", "DS-410", 3), ("1.260,00", "DS-410", 4), ("480,00", "DS-77300", 3), ("490,00", None, 5)]
    first, _, _, unsure = (
        api.stored(statement(f"{total} EUR", "Dora Summe", day, reference=number))["id"] for total, number, day in cases
    )
    page.goto(f"/documents/{first}")
    expect(page.locator("#standing")).to_contain_text("Superseded")
    page.click("text=this debt")
    expect(page.locator("#owed strong")).to_have_text("1 740 EUR")
    expect(page.locator("#owed .rest")).to_contain_text("490 EUR")

    reviewing(page, unsure)
    expect(page.locator("#save")).to_be_disabled()
    page.click(".candidate >> text=DS-77300")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.goto("/debts?about=summe")
    expect(page.locator("tbody tr")).to_contain_text("1 750 EUR")
    page.click("text=Dora Summe")
    page.click(f".split[data-item='{unsure}']")
    expect(page.locator("#owed strong")).to_have_text("2 230 EUR")
    page.click(f".debt[data-id='{unsure}'] summary")
    page.select_option(f".debt[data-id='{unsure}'] select", index=1)
    page.click(f".debt[data-id='{unsure}'] .merge button")
    expect(page.locator("#owed strong")).to_have_text("1 750 EUR")

    page.click("text=Erase…")
    page.click("text=Erase these 4 documents")
    expect(page.locator("#notice")).to_contain_text("Erased 4 documents")
    page.click(".filters >> text=Erased")
    expect(page.locator("tbody tr").first).to_contain_text(f"{unsure}bo")
