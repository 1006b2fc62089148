"""OCR's runtime sends no telemetry. If it did, it would first write a device id under the user's home."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from PIL import Image, ImageDraw

READ_IN_PYTHON = "import tieout; print(tieout.check('Rent was 412.', 'scan.png').claims[0].evidence[0].text)"


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        pytest.param(["-c", READ_IN_PYTHON], "412", id="library"),
        pytest.param(["-m", "tieout", "doctor"], "installed, for scans", id="doctor"),
    ],
)
def test_no_device_id_is_written(require, tmp_path, arguments, printed):
    require(find_spec("rapidocr"), "the extra `ocr` is not installed")
    scan = Image.new("L", (600, 300), 255)
    ImageDraw.Draw(scan).text((40, 100), "Rent was 412 in 2024.", font_size=32)
    scan.save(tmp_path / "scan.png")
    (home := tmp_path / "home").mkdir()
    # Few variables are passed on, since the runtime is also silenced by `CI`, `GITHUB_ACTIONS` and their like.
    variables = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    variables |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "USERPROFILE", "LOCALAPPDATA"), str(home))

    run = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=variables, capture_output=True, check=False)

    assert printed.encode() in run.stdout, run.stderr
    assert [path for path in home.rglob("*") if path.name in ("deviceid", ".onnxruntime")] == []
