"""The steps that led to an answer."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Step:
    role: str
    text: str
    milliseconds: float

    def to_dict(self) -> dict[str, Any]:
        return {"role": self.role, "text": self.text, "milliseconds": self.milliseconds}


class Chain:
    """A step's time is what has passed since the one before."""

    def __init__(self, tell: Callable[[str, str], object] = lambda role, text: None) -> None:
        self._tell = tell
        self.steps: list[Step] = []
        self._since = time.perf_counter()

    def add(self, role: str, text: str) -> None:
        now = time.perf_counter()
        self.steps.append(Step(role, text, round(1000 * (now - self._since), 1)))
        self._since = now
        self._tell(role, text)
