"""A model gets a picture of a page that OCR read badly, and what it sees there needs a second witness."""

from importlib.util import find_spec
from io import BytesIO

import pytest
from model_server import Fail, ModelServer, cite, citing
from PIL import Image
from test_scans import as_file, scanned, table

import tieout

SCHEMA = '[fields]\nrents = { labels = ["Hyror"] }\n'


@pytest.fixture
def smudged(require, saved, monkeypatch):
    """A scan whose "412 730" OCR reads as "472 730", and cannot read again."""
    require(find_spec("rapidocr"), "the extra `ocr` is not installed")
    from tieout.read.ocr import closeups, engine

    def slipping(picture, look_at=engine.look_at):
        sight = look_at(picture)
        [strip] = (one for one in sight.strips if "412" in one.text)
        unsure = strip._replace(text=strip.text.replace("412", "472"), certainties=[0.6] * len(strip.certainties))
        return sight._replace(strips=[unsure if one is strip else one for one in sight.strips])

    monkeypatch.setattr(engine, "look_at", slipping)
    monkeypatch.setattr(closeups, "_read", lambda line: "")
    monkeypatch.setenv("PATH", "")
    return tieout.load(saved(as_file(scanned(table(), dpi=110)), "scan.png"))


def test_digits_from_a_picture_count_only_where_a_sum_bears_them_out(smudged, saved):
    def rents(*script):
        server.script, server.requests = list(script), []
        field = tieout.extract(smudged, saved(SCHEMA, "s.toml"), model=server.models()).fields["rents"]
        return field.value, field.status

    with ModelServer(citing()) as server:
        assert rents(citing()) == (472_730, "review")
        assert rents(citing(cite("rents", "412 780", "Hyror", 1))) == (472_730, "review")
        assert rents(citing(cite("rents", "412 730", "Hyror", 1))) == (412_730, "accepted")
        [picture] = server.requests[0].images
        assert Image.open(BytesIO(picture)).height > 1000
        rents(Fail(400, message="This model does not support image input"), citing())
        assert [len(asked.images) for asked in server.requests] == [1, 0]
