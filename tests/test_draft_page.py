"""A checked draft as HTML: Markdown is shown as such, every claim is in it, and the user's text stays text."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup

from tieout.render.markdown import Stretch, as_html

OWN_TAGS = "p br h1 h2 h3 h4 h5 h6 ul ol li blockquote hr pre code em strong s table thead tbody tr th td mark"
INCOME = "| $ million | 2023 | 2024 |\n| - | - | - |\n| Net sales | 1,102 | 1,234 |\n| Net income | 88 | 118 |\n"
PIECES = [*"\n\n\t |*_`#>-[]()!\\\"'&<{}$\ue000\ue001", "**", "```", "1. ", "   ", "](", "\\[", "\\]", "\\frac", "x"]
PIECES += ["<img src=x onerror=alert()>", "[a](javascript:alert())", "<http://a.example>", "&#xe000;", "|-|-|", "77"]


def shown(text):
    """With each figure marked."""
    found = re.finditer(r"\$?\d\d+(?:\*\* million)?", text)
    stretches = [Stretch(*one.span(), Markup("<mark>{}</mark>").format(one[0].replace("*", ""))) for one in found]
    return str(as_html(text, stretches)).replace("\n", ""), len(stretches)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("## Sales\n- rose **12** %", "<h2>Sales</h2><ul><li>rose <strong><mark>12</mark></strong> %</li></ul>"),
        ("**12** million and **more**", "<strong><mark>12 million</mark></strong> and <strong>more</strong>"),
        ("Costs:\n| a | b |\n| Rent | 12 | 34 |", "<td>Rent</td><td><mark>12</mark></td><td><mark>34</mark></td>"),
        ("Item\tQ1\nRent\t12", "<td>Rent</td><td><mark>12</mark></td>"),
        ("Item    Q1\nRent    12", "<pre>Item    Q1Rent    <mark>12</mark></pre>"),
        ("2*3*4\n>5%", "<p>2*3*4<br>&gt;5%</p>"),
        ("[rose 12%](https://a.example)", "<p>rose <mark>12</mark>%</p>"),
        ("[hidden](12)", "[hidden](<mark>12</mark>)"),
        (r"\[ \text{Up}=\frac{a-b}{12}\times5\% \]", "<p>Up=((a-b) / <mark>12</mark>) × 5%</p>"),
        ('{"a_b": 12, "*c*": 1}', "&#34;a_b&#34;: <mark>12</mark>, &#34;*c*&#34;"),
        (r"Up \$12", "<p>Up <mark>$12</mark></p>"),
        (r"See \[1\].", "<p>See [1].</p>"),
    ],
)
def test_markdown_is_shown_as_it_was_meant(text, html):
    assert html in shown(text)[0]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_hides_a_figure_or_makes_a_tag_of_its_own(text):
    (html, figures), tags, parser = shown(text), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    assert {tag for tag, _ in tags} <= set(OWN_TAGS.split())
    assert {name for _, attributes in tags for name in attributes} <= {"class", "start", "style"}
    assert [tag for tag, _ in tags].count("mark") == figures


def test_a_later_step_leads_back_to_the_first_wrong_one_in_the_terminal_and_on_the_page(command, saved, browse):
    source = saved(INCOME, "income.md")
    working = "For 2024:\n\nNet income = $181 million\n\nNet sales = $1,234 million\n\nNet margin = 181 / 1,234 = 14.7%"
    flags = saved(working, "answer.md"), "--source", source, "--question", "What was the net margin in 2024?"
    printed = command("check", *flags, "--out", "page.html").stdout
    assert "14.7%  follows from $181 million" in printed
    assert "✗ Answer 14.7%: contradicted" in printed

    page = browse("page.html")
    assert "1 to look at" in page.inner_text(".problems summary")
    page.click(".number.follows >> nth=-1")
    page.click(".verdict:visible >> text=first wrong step")
    assert page.inner_text(".verdict:visible strong") == "✗ $181 million"


def test_a_claim_with_no_digits_is_listed_with_its_subject(command, saved, browse):
    draft = saved("It was a year of change. Net sales fell in 2024.", "memo.md")
    command("check", draft, "--source", saved(INCOME, "income.md"), "--out", "page.html")
    assert "Net sales fell → rose" in browse("page.html").inner_text(".problem")
