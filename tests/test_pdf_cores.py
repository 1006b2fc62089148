"""A long PDF is read by several processes, and comes out as if by one."""

import io
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from threading import Event

import pytest
from example_filing import filing
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString
from reportlab.pdfgen.canvas import Canvas

from tieout.core import machine
from tieout.core.pool import Pool
from tieout.read.options import Options
from tieout.read.pdf import ahead, read_pdf, typed


def long_letter():
    canvas = Canvas(file := io.BytesIO())
    for number in range(1, 82):
        canvas.drawString(
            60, 700 - 5 * number, f"Clause {number} sets the rent of the flat at EUR {number * 7} a month."
        )
        if number == 20:
            canvas.drawString(60, 100, "The fee was EUR 900.")
            canvas.line(60, 104, 176, 104)
        if number == 30:
            note = {
                "Subtype": PDFName("FreeText"),
                "Rect": PDFArray([60, 50, 260, 70]),
                "Contents": PDFString("Paid 12"),
            }
            canvas._addAnnotation(PDFDictionary(note))
        if number == 50:  # from here on, these signs are taken for letters
            canvas.drawString(60, 100, 'Styrelsen f"r f"reningen f"resl%r')
        if number == 60:
            canvas.drawString(60, 100, 'f"r styrelsen')
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def read_with(spare, content, monkeypatch):
    monkeypatch.setattr(ahead, "spare_cores", lambda: spare)
    return read_pdf(content, "long.pdf", Options())


def test_pages_that_other_processes_read_are_the_same(monkeypatch):
    alone = read_with(0, content := long_letter(), monkeypatch)
    ask, page, own, finished = Pool.ask, typed._page, [], {80: Event(), 81: Event()}

    def ask_and_tell(pool, numbers, hear):
        try:
            ask(pool, numbers, hear)
        finally:
            finished[numbers[0]].set()

    def slow_page(pdf, number, glyphs):
        assert all(event.wait(120) for event in finished.values())
        own.append(number)
        return page(pdf, number, glyphs)

    monkeypatch.setattr(Pool, "ask", ask_and_tell)
    monkeypatch.setattr(typed, "_page", slow_page)
    assert read_with(2, content, monkeypatch) == alone
    assert [number for number in own if number > 1] == [*range(50, 82)]
    text = "\n".join(line.text for block in alone.blocks for line in block.lines)
    assert ("Paid 12" in text, '"' in text) == (True, False)
    assert "900" in alone.doubts[-1].message


@pytest.mark.parametrize("python", ["no-such-program", "false"])
def test_a_process_that_fails_costs_no_page(python, monkeypatch):
    alone = read_with(0, content := filing(40), monkeypatch)
    monkeypatch.setattr(sys, "executable", python)
    assert read_with(1, content, monkeypatch) == alone


def test_a_worker_of_the_callers_own_pool_starts_no_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(machine.spare_cores).result() == 0
    assert machine.spare_cores() == machine.cores() - 1
