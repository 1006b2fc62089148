"""Whether probabilities mean what they say."""

from dataclasses import dataclass, field

import numpy as np

BANDS = 10
_SIDE, _MARGIN = 260, 50  # pixels


@dataclass
class Reliability:
    """Probabilities, each with whether the thing came true."""

    chances: list[float] = field(default_factory=list)
    outcomes: list[bool] = field(default_factory=list)

    def add(self, chance: float, outcome: bool) -> None:
        self.chances.append(chance)
        self.outcomes.append(outcome)

    def bands(self) -> list[tuple[float, float, int]]:
        """Return for each tenth of the scale its mean probability, the share that came true, and its count."""
        chances, outcomes = np.array(self.chances), np.array(self.outcomes)
        places = np.minimum(chances * BANDS, BANDS - 1).astype(int)
        return [
            (chances[places == at].mean(), outcomes[places == at].mean(), (places == at).sum())
            for at in np.unique(places)
        ]

    @property
    def error(self) -> float:
        """The expected calibration error: the mean distance between the two, over all cases."""
        return sum(abs(said - true) * count for said, true, count in self.bands()) / len(self.chances)

    def row(self) -> dict:
        return {"right": list(map(bool, self.outcomes)), "calibration error": f"{self.error:.3f}"}

    def __str__(self) -> str:
        return f"right {100 * np.mean(self.outcomes):.1f}% of {len(self.outcomes)}, calibration error {self.error:.3f}"


def _diagram(title: str, found: Reliability, left: int) -> str:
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
<text y="-22" font-weight="bold">{title}: {len(found.chances):,} cases, calibration error {found.error:.3f}</text>
<path d="M0 0V{_SIDE}H{_SIDE}" fill="none" stroke="#555"/><path d="M0 {_SIDE}L{_SIDE} 0" stroke="#bbb"/>{ticks}
<text x="{_SIDE / 2}" y="{_SIDE + 34}" text-anchor="middle">confidence, in {BANDS} bands</text>
<text transform="translate(-38 {_SIDE / 2}) rotate(-90)" text-anchor="middle">share that is right</text>
<g fill="#1f6feb" fill-opacity=".6">{dots}</g></g>"""


def picture(results: dict[str, Reliability]) -> str:
    """Return an SVG file with a reliability diagram for each title."""
    step = _SIDE + 2 * _MARGIN
    plots = "\n".join(_diagram(title, found, 60 + at * step) for at, (title, found) in enumerate(results.items()))
    size = f'width="{len(results) * step}" height="{step}"'
    return f"""<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">
<rect {size} fill="white"/>\n{plots}\n</svg>\n"""
