"""The two networks that RapidOCR ships in its wheel. They are opened by path, so nothing is ever downloaded."""

import threading
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import rapidocr
from numpy.typing import NDArray

from tieout.core.text import bare
from tieout.read.ocr.runtime import onnxruntime

Pixels = NDArray[Any]

LINE_HEIGHT = 48  # pixels, which the recogniser was trained on
_LOADING = threading.Lock()


class Letter(NamedTuple):
    text: str
    place: float  # of its middle, as a share of the picture's width
    certainty: float


class Models:
    """Each call takes one core. Pages are read side by side, which is faster than sharing cores within a page."""

    def __init__(self) -> None:
        folder = Path(rapidocr.__file__).parent / "models"
        detector, recogniser = (max(folder.glob(f"*_{task}_*.onnx"), default=None) for task in ("det", "rec"))
        if not detector or not recogniser:
            raise ImportError(f"rapidocr has no models in {folder}")
        self._detector = rapidocr.RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_cls": False,
                "Global.use_rec": False,
                "Global.use_preprocess_img": False,
                "Det.model_path": str(detector),
                "Det.limit_side_len": 32,
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
                "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            }
        )
        # RapidOCR pads short strips to 320 pixels and drops each letter's place, so the recogniser is run directly.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._recogniser = onnxruntime.InferenceSession(str(recogniser), options, providers=["CPUExecutionProvider"])
        self._alphabet = ["", *self._recogniser.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
        kinds, codes = [_kind(letter) for letter in self._alphabet], dict[str, list[int]]()
        for code, kind in enumerate(kinds):
            codes.setdefault(kind, []).append(code)
        self._alike = [codes[kind] for kind in kinds]

    def outlines(self, grey: Pixels) -> list[Pixels]:
        """The four corners of each stretch of text."""
        found = getattr(self._detector(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)), "boxes", None)
        return [] if found is None else list(found)

    def letters(self, line: Pixels) -> list[Letter]:
        """Read a picture of one line. The network names a letter, or none, for each slice of its width."""
        tensor = np.repeat((line.astype(np.float32) / 127.5 - 1)[None, None], 3, axis=1)
        slices = self._recogniser.run(None, {self._recogniser.get_inputs()[0].name: tensor})[0][0]
        best = slices.argmax(axis=1)
        starts = [0, *(np.flatnonzero(np.diff(best)) + 1)]
        return [
            Letter(self._alphabet[code], float(start + end) / 2 / len(best), self._certainty(slices[start:end], code))
            for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
            if (code := best[start])
        ]

    def _certainty(self, slices: Pixels, code: int) -> float:
        return min(float(slices[:, self._alike[code]].sum(axis=1).max()), 1.0)


def _kind(letter: str) -> str:
    """Doubt between "a", "å" and "A", or between "0" and "O", is no doubt about a name or an amount."""
    return bare(letter).lower().replace("0", "o").replace("〇", "o").replace("ı", "i")


def models() -> Models:
    with _LOADING:
        return _loaded()


@cache
def _loaded() -> Models:
    return Models()
