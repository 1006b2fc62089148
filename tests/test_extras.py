"""The command that adds an extra, for each way in which tieout may have been installed."""

import json
import shlex
import sys

import pytest

from tieout.core.extras import install_command

NEEDS = ["onnxruntime<2,>=1.20", "rapidocr<4,>=3.10"]
COMMIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123"}}


@pytest.mark.parametrize(
    ("origin", "wanted"),
    [
        ({"url": "file://HERE", "dir_info": {}}, ["tieout[ocr] @ file://HERE"]),
        ({"url": "file://HERE", "dir_info": {"editable": True}}, ["-e", "HERE[ocr]"]),
        ({"url": "https://git.example/tieout", **COMMIT}, ["tieout[ocr] @ git+https://git.example/tieout@abc123"]),
        ({"url": "file://HERE", **COMMIT}, NEEDS),
        ({"url": "file://HERE/deleted.whl", "archive_info": {}}, NEEDS),
        ({}, NEEDS),
    ],
)
def test_it_never_asks_an_index_for_tieout(origin, wanted, tmp_path, monkeypatch):
    (record := tmp_path / "tieout-0.1.0.dist-info").mkdir()
    requires = [*(f"{need}; extra == 'ocr'" for need in NEEDS), "mcp; extra == 'mcp'", "numpy"]
    (record / "METADATA").write_text("Name: tieout\n" + "".join(f"Requires-Dist: {one}\n" for one in requires), "utf-8")
    (record / "direct_url.json").write_text(json.dumps(origin).replace("HERE", tmp_path.as_posix()), "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    arguments = [word.replace("HERE", tmp_path.as_posix()) for word in wanted]
    assert shlex.split(install_command("ocr")) == [sys.executable, "-m", "pip", "install", *arguments]
