"""The wheel, in an environment of its own outside the checkout, on a system with neither UTF-8 nor fork."""

import json
import os
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from example_folder import write_folder
from example_report import REVENUE
from uv import find_uv_bin
from web_server import Client

ROOT = Path(__file__).parent.parent
MOST_BYTES = 230e6 - 60e6  # pip would add itself, and every module's bytecode
SPARTAN = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONWARNDEFAULTENCODING": "1"}


class Installation:
    def __init__(self, folder):
        self.folder, self.root = write_folder(folder / "work"), folder / "environment"
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.variables |= {"TIEOUT_CACHE_DIR": str(folder / "cache")}
        self.uv("build", "--wheel", "--out-dir", folder, ROOT)
        [self.wheel] = folder.glob("*.whl")
        self.uv("venv", "--python", sys.executable, self.root)
        self.uv("pip", "install", "--python", self.root, self.wheel)
        [packages] = self.root.glob("lib/*/site-packages")
        (packages / "no_fork.pth").write_text("import os; vars(os).pop('fork', None)", "ascii")
        self.size = sum(file.stat().st_size for file in packages.rglob("*"))

    def uv(self, *arguments):
        subprocess.run([find_uv_bin(), *arguments], cwd=self.folder, env=self.variables, check=True)

    def start(self, *arguments, **how):
        line, variables = [self.root / "bin/tieout", *arguments], self.variables | SPARTAN
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(line, cwd=self.folder, env=variables, **pipes, **how)

    def run(self, *arguments, stdin=b"", status=0):
        with self.start(*arguments) as process:
            out, err = (text.decode() for text in process.communicate(stdin))
        assert process.returncode == status, err
        assert not re.search(r"/tieout/.*EncodingWarning", err), err
        return err if status == 2 else out


@pytest.mark.skipif(os.name == "nt", reason="it expects the layout of a POSIX environment")
def test_every_job_runs_from_the_wheel(tmp_path):
    """One test, so that parallel workers do not each install it."""
    installed = Installation(tmp_path)
    it_is_whole_and_small(installed)
    the_core_does_its_jobs(installed)
    a_shell_completes(installed)
    a_missing_extra_names_a_command_that_works(installed)
    the_server_has_its_migrations_and_pages(installed)


def it_is_whole_and_small(installed):
    files = [file for file in (ROOT / "src").rglob("*.*") if file.is_file() and file.suffix != ".pyc"]
    with zipfile.ZipFile(installed.wheel) as wheel:
        assert set(wheel.namelist()) >= {"tieout/py.typed", *(f.relative_to(ROOT / "src").as_posix() for f in files)}
    assert installed.size < MOST_BYTES


def the_core_does_its_jobs(installed):
    folder = installed.folder
    report = (folder / "report.pdf").rename(folder / "årsredovisning €.pdf").name
    lines = installed.run(
        "extract", report, "invoice.pdf", "--processes", "2", "--json", "--out", "å.html", "--out", "å.xlsx"
    )
    first, second = map(json.loads, lines.splitlines())
    assert (first["source"], first["fields"]["revenue"]["value"]) == (report, str(REVENUE[0]))
    assert second["schema"] == "invoice"
    assert report in (folder / "å.html").read_text("utf-8")
    assert "+ accepted" in installed.run("audit", "values.json", report)
    assert json.loads(installed.run("tie", report, "--json", "--out", "å.pdf"))["ok"]
    draft = "Fjärrvärmen kostade 525 000 kr 2024.".encode()
    assert "571 000" in installed.run("check", "-", "--source", report, stdin=draft, status=1)
    questions = "Vad kostade fjärrvärme 2024?\nHow healthy are the finances?\n".encode()
    answer, briefing = map(json.loads, installed.run("ask", "--source", report, "--json", stdin=questions).splitlines())
    assert (answer["question"], answer["value"]) == ("Vad kostade fjärrvärme 2024?", "571236")
    assert briefing["panel"] == "finance"
    assert "debt_statement" in installed.run("triage", "-", stdin=(folder / "reply.eml").read_bytes())


def a_shell_completes(installed):
    script = """
        eval "$(tieout --show-completion; :)"
        for line in "tieout ex" "tieout extract --sch" "tieout extract --schema b"; do
            COMP_WORDS=($line) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) && _tieout_completion tieout
            echo "${COMPREPLY[@]}"
        done
    """
    variables = installed.variables | {"PATH": f"{installed.root / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=variables, capture_output=True, encoding="utf-8")
    assert done.stdout.splitlines() == ["extract export", "--schema", "brf"], done.stderr


def a_missing_extra_names_a_command_that_works(installed):
    needs = {"ocr": ["extract", "receipt.jpg"], "mcp": ["mcp", "."], "server": ["status"]}
    commands = {}
    for extra, arguments in needs.items():
        line = installed.run(*arguments, status=2).splitlines()[-1]
        commands[extra] = line.partition(f"add the extra `{extra}` with: ")[2]
    parts = json.loads(installed.run("doctor", "--json"))["parts"]
    assert all(command and parts[extra]["detail"].endswith(command) for extra, command in commands.items())
    program, *arguments = shlex.split(commands["server"])
    assert program == "uv"
    installed.uv(*arguments)


def the_server_has_its_migrations_and_pages(installed):
    (installed.folder / "reply.eml").rename(installed.folder / "Rückfrage.eml")
    installed.run("ingest", "Rückfrage.eml", "--db", "å.db")
    with installed.start("serve", "--db", "å.db", "--port", "0", "--processes", "1", "--reviewer", "anna") as server:
        try:
            with Client(re.search(r"http://\S+", server.stdout.readline().decode())[0]) as client:
                assert client.document(1)["fields"]["total_claim"]["value"] == "1000.5"
                page = client.get("/documents/1", follow_redirects=True).raise_for_status().text
                assert "Rückfrage.eml" in page
                assets = re.findall(r'"(/static/[^"]+)"', page)
                assert {client.get(asset).status_code for asset in assets} == {200}
        finally:
            server.terminate()
