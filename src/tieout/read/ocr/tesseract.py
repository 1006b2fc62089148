"""Tesseract, where it is installed, as a second reader of single amounts. It errs in other ways than the first."""

import logging
import os
import shutil
import subprocess
from collections.abc import Sequence
from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

_OPTIONS = ("--psm", "7", "--dpi", "300", "-c", "tessedit_char_whitelist=0123456789-.,%() ")
_SECONDS = 120
_log = logging.getLogger(__name__)


def program() -> str | None:
    return shutil.which("tesseract")


def read_amounts(lines: Sequence["Image"]) -> list[str]:
    """A text for each picture, empty where there is none. They go as one file, since starting takes longest."""
    if not lines or not (path := program()):
        return [""] * len(lines)
    lines[0].save(file := BytesIO(), "TIFF", save_all=True, append_images=lines[1:])
    command, one_core = [path, "stdin", "stdout", *_OPTIONS], os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            command, input=file.getvalue(), capture_output=True, check=True, timeout=_SECONDS, env=one_core
        )
    except (OSError, subprocess.SubprocessError) as error:
        _log.warning("Tesseract failed, so unsure amounts have one reader only: %s", error)
        return [""] * len(lines)
    texts = done.stdout.decode(errors="replace").split("\f")
    return [text.strip() for text in texts[: len(lines)]] if len(texts) >= len(lines) else [""] * len(lines)
