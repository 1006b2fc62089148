"""Whether check's and ask's confidence means what it says: python benchmarks/reliability.py DATA [PICTURE.svg]

A sentence counts if it has one figure, since a label is for the whole sentence. A turn counts if it got a value.
"""

import sys
from pathlib import Path

from calibration import BANDS, Reliability
from cases import cases, is_same_answer, loaded

import tieout

CHECKED = ("filing-claims", "filing-calls", "interim-claims", "company-prose", "check-reports", "check-statistics")
ASKED = ("filing-questions", "interim-questions", "convfinqa", "ask-reports", "ask-statistics")
_SIDE, _MARGIN = 260, 50  # pixels


def of_check(data: Path) -> Reliability:
    found = Reliability()
    for case in (case for name in CHECKED for case in cases(data, name)):
        claims = [one for one in tieout.check(case["text"], loaded(*case["files"])).claims if one.verdict != "skipped"]
        claims = [one for one in claims if "at" not in case or one.start <= case["at"] + 1 < one.end]
        if len(claims) == 1:
            found.add(claims[0].confidence, (claims[0].verdict in ("supported", "derived")) == case["true"])
    return found


def of_ask(data: Path) -> Reliability:
    found = Reliability()
    for name in ASKED:
        for case in cases(data, name):
            conversation = tieout.Conversation(loaded(*case["files"]))
            for turn in case["turns"]:
                if (answer := conversation.ask(turn["question"])).status != "not_in_data":
                    found.add(answer.confidence, is_same_answer(answer.value, turn, name == "convfinqa"))
    return found


def diagram(title: str, found: Reliability, left: int) -> str:
    """Return SVG with a dot for each tenth of the scale, whose area is its count."""
    ticks = "".join(
        f'<text x="{_SIDE * at / 4}" y="{_SIDE + 16}" text-anchor="middle">{at / 4:g}</text>'
        f'<text x="-6" y="{_SIDE * (1 - at / 4) + 4}" text-anchor="end">{at / 4:g}</text>'
        for at in range(5)
    )
    dots = "".join(
        f'<circle cx="{_SIDE * said:.1f}" cy="{_SIDE * (1 - true):.1f}" r="{2 + count**0.5 / 3:.1f}"/>'
        for said, true, count in found.bands()
    )
    return f"""<g transform="translate({left} {_MARGIN})">
<text y="-22" font-weight="bold">{title}: {len(found.chances)} cases, calibration error {found.error:.3f}</text>
<path d="M0 0V{_SIDE}H{_SIDE}" fill="none" stroke="#555"/><path d="M0 {_SIDE}L{_SIDE} 0" stroke="#bbb"/>{ticks}
<text x="{_SIDE / 2}" y="{_SIDE + 34}" text-anchor="middle">confidence, in {BANDS} bands</text>
<text transform="translate(-38 {_SIDE / 2}) rotate(-90)" text-anchor="middle">share that is right</text>
<g fill="#1f6feb" fill-opacity=".6">{dots}</g></g>"""


def picture(results: dict[str, Reliability]) -> str:
    step = _SIDE + 2 * _MARGIN
    plots = "\n".join(diagram(title, found, 60 + at * step) for at, (title, found) in enumerate(results.items()))
    size = f'width="{len(results) * step}" height="{step}"'
    return f"""<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">
<rect {size} fill="white"/>\n{plots}\n</svg>\n"""


if __name__ == "__main__":
    results = {"check": of_check(Path(sys.argv[1])), "ask": of_ask(Path(sys.argv[1]))}
    for title, found in results.items():
        print(
            f"{title}: {found}",
            *(f"  {said:.2f}: {true:.2f} of {count}" for said, true, count in found.bands()),
            sep="\n",
        )
    for path in sys.argv[2:]:
        Path(path).write_text(picture(results), encoding="utf-8")
