"""The evidence pages, in a real browser."""

import pytest
from example_report import ASSETS, Report, spaced
from typeset import RIGHT, WIDTH


def test_clicking_a_field_lights_its_box_on_the_page(command, saved, browse):
    command("extract", saved(Report(current_last=True).pdf()), "--out", "page.html")
    page = browse("page.html")
    page.click('[data-field="total_assets"] summary')
    figure, box = page.locator("figure:visible"), page.locator(".box:visible")
    assert figure.locator("figcaption").inner_text() == "report.pdf, page 3"
    assert box.get_attribute("title") == spaced(ASSETS[0])
    picture, lit = figure.locator("img").bounding_box(), box.bounding_box()
    assert (lit["x"] + lit["width"] - picture["x"]) / picture["width"] == pytest.approx(RIGHT / WIDTH, abs=0.005)
    assert "total_assets = " in page.locator('[data-field="total_assets"] .detail').inner_text()


def test_a_conflict_shows_both_places(command, saved, browse):
    command("extract", saved(Report().pdf()), "--out", "page.html")
    page = browse("page.html")
    page.click(".list > .finding button")
    assert len(page.locator("figure:visible").all()) == 2


def test_a_documents_text_stays_text(command, saved, browse):
    name = "<img src=x onerror=alert(1)>.pdf"
    command("extract", saved(Report().pdf(), name), "--out", "page.html")
    assert browse("page.html").inner_text("h1") == name


def test_show_draws_every_fact_and_a_box_leads_to_its_fact(command, saved, browse):
    command("show", saved(Report().pdf()), "--page", "2", "--out", "page.html")
    page = browse("page.html")
    assert page.locator(".box:visible").count() == page.locator(".fact").count() == 24
    page.locator('.box[title="24 806"]').click()
    assert page.inner_text(".fact.chosen").split("\n")[0] == "Ränteintäkter"
