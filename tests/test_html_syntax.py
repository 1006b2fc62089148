"""HTML and XHTML as programs really write them."""

import pytest
from saved_as import source_of

FEE = "<p>The fee was EUR 120.</p>"


@pytest.mark.parametrize(
    "page",
    [
        *(f"<html><head><{tag}/></head>{FEE}" for tag in ("title", "style", 'script src="a/b.js" ', "iframe")),
        f"<html><head><title>Fees 7</head><body>{FEE}",
        f"<html><NOSCRIPT>{FEE}</NOSCRIPT>",
        f"<html><script>show('<p>7</p>')</script><!-- <p>8</p> -->{FEE}",
        f"<html><div style='display:none'/>{FEE}",
        f"<html><s><p>It was EUR 7.</p></s><a hidden><table><tr><td>8</table></a>{FEE}",
        "<html>" + "<div>" * 5000 + FEE,
        "<html><p>The fee was EUR 120.",
    ],
    ids=lambda page: page[6:40],
)
def test_only_what_shows_is_read(page):
    assert [block.text for block in source_of(page.encode()).document.blocks] == ["The fee was EUR 120."]
