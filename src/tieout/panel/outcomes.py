"""Learning which questions need the verifier's web search, from what it found for earlier ones."""

import hashlib
import json
import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from platformdirs import user_data_path

_ALIKE = 0.6  # the share of their traits that two questions have in common
_IDLE = 5  # searches in a row that changed nothing, after which the next are spared
_SPARED = 9  # after so many, one is made again, in case things have changed
_KEPT = 2000  # outcomes
_log = logging.getLogger("tieout.panel")


class Outcomes:
    """The outcomes of past searches, one JSON line each, with hashed traits. A fault in the file costs no answer."""

    def __init__(self, traits: Iterable[str]) -> None:
        self._traits = {hashlib.sha256(trait.encode(errors="replace")).hexdigest()[:12] for trait in traits}
        folder = os.environ.get("TIEOUT_DATA_DIR") or user_data_path("tieout", appauthor=False)
        self._path = Path(folder) / "verifier.jsonl"

    def needs_search(self) -> bool:
        history = list(self._of_alike())
        searches = [outcome for outcome in history if outcome != "spared"]
        return searches[-_IDLE:] != ["idle"] * _IDLE or history[-_SPARED:] == ["spared"] * _SPARED

    def record(self, outcome: str) -> None:
        """Add an outcome: "needed", "idle" or "spared"."""
        line = json.dumps({"traits": sorted(self._traits), "outcome": outcome})
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if len(lines := self._lines()) > 2 * _KEPT:
                self._path.write_text("\n".join(lines[-_KEPT:]), "utf-8")
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"\n{line}")  # the break comes first, so a line that was cut short spoils no other
        except OSError as error:
            _log.warning("the verifier's outcome was not stored: %s", error)

    def _lines(self) -> list[str]:
        try:
            return self._path.read_text("utf-8", "replace").splitlines()
        except OSError:
            return []

    def _of_alike(self) -> Iterator[str]:
        for line in self._lines():
            try:
                record = json.loads(line)
                traits, outcome = set(record["traits"]), record["outcome"]
            except (ValueError, LookupError, TypeError):
                continue
            if len(traits & self._traits) >= _ALIKE * len(traits | self._traits):
                yield outcome
