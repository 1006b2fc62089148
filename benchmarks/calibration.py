"""Whether probabilities mean what they say."""

from dataclasses import dataclass, field

import numpy as np

BANDS = 10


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

    def __str__(self) -> str:
        return f"right {100 * np.mean(self.outcomes):.1f}% of {len(self.outcomes)}, calibration error {self.error:.3f}"
