"""The manual's examples run and print what it says, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import tomllib
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import pytest
import typer
from example_folder import write_folder
from manual import blocks_of, commands_in, missing_from, stated_prints
from servers import until
from web_server import serving

from tieout.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SERVER = "http://127.0.0.1:8000"
NEEDS_MORE = re.compile(r"://|--model\b|\bModels\(|\bmodel ?=")  # a model or a server, which no example may reach
ONLY_PARSED = {"serve", "worker", "mcp", "--watch", "--install-completion", "--show-completion", "|"}


class Reader:
    """Follows a page from its top, in one folder."""

    def __init__(self, folder, command, capsys, servers):
        self.folder, self.command, self.capsys, self.servers = folder, command, capsys, servers
        self.session = "SESSION_ID"

    def follow(self, page):
        for block in blocks_of(page):
            if block.file:
                assert block.file != "tieout.toml" or not NEEDS_MORE.search(block.text)
                (self.folder / block.file).write_text(block.text, "utf-8")
            if block.language == "python":
                self.python(block)
            if block.runs and block.language == "toml":
                tomllib.loads(block.text)
            for example in commands_in(block):
                if example.words[0] == "tieout":
                    self.tieout(example, block.runs)
                elif block.runs:
                    self.curl(example)

    def python(self, block):
        code = compile(block.text, "the example", "exec")
        if block.runs and not NEEDS_MORE.search(block.text):
            self.capsys.readouterr()
            exec(code, {"__name__": "example"})
            printed = self.capsys.readouterr().out.splitlines()
            assert [line for line in stated_prints(block) if line not in printed] == [], printed

    def tieout(self, example, runs):
        words = [word.replace("~", ".", word.startswith("~")) for word in example.words[1:]]
        redirected = {sign: words.pop(words.index(sign) + 1) for sign in "<>" if sign in words}
        words = [word for word in words if word not in redirected]
        if not runs or ONLY_PARSED.intersection(words) or NEEDS_MORE.search(" ".join(words)):
            name, *arguments = words[: words.index("|")] if "|" in words else words
            group = typer.main.get_command(app)
            if not any(name in option.opts for option in group.params):
                group.commands[name].make_context(name, arguments)
            return
        words = [
            one for word in words for one in (sorted(Path().glob(word)) if re.fullmatch(r"\S*\*\S*", word) else [word])
        ]
        done = self.command(*words, stdin=redirected.get("<", os.devnull), TIEOUT_PROCESSES="1")
        assert done.returncode == example.status, (example.words, done.stderr)
        assert missing_from(done.stdout + done.stderr, example.output) == [], done.stdout + done.stderr
        if ">" in redirected:
            Path(redirected[">"]).write_text(done.stdout, "utf-8")

    @cached_property
    def server(self):
        return self.servers.enter_context(serving(self.folder / "served.db", tokens={}))

    def curl(self, example):
        [address] = [word for word in example.words if "://" in word]
        assert address.startswith(f"{SERVER}/")
        own = address.replace(SERVER, self.server.url).replace("SESSION_ID", self.session)
        arguments = [own if word == address else word for word in example.words[1:]]
        line = ["curl", "--disable", "--silent", "--fail-with-body", "--noproxy", "*", *arguments]
        done = subprocess.run(line, capture_output=True, encoding="utf-8")
        assert (done.returncode, missing_from(done.stdout, example.output)) == (0, []), (example.words, done.stdout)
        self.session = next(iter(re.findall(r'"session_id": ?"(\w+)"', done.stdout)), self.session)
        until(lambda: not self.server.get("/api/status").json()["pending"])


@pytest.fixture(scope="session")
def example_files(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("examples"))


@pytest.fixture
def reader(example_files, command, capsys, tmp_path, monkeypatch):
    shutil.copytree(example_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with ExitStack() as servers:
        yield Reader(tmp_path, command, capsys, servers)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, reader, require):
    text = page.read_text("utf-8")
    require("curl " not in text or shutil.which("curl"), "curl is not installed")
    reader.follow(text)


@pytest.mark.parametrize(
    "page",
    [
        "Use it:\n\n    tieout extract absent.pdf\n",
        "Use it:\n\n    tieout show ledger.csv  # exits with 1\n",
        "```console\n$ tieout show ledger.csv\nMiete … 9.999\n```\n",
        "```python\nprint(1 + 1)  # 3\n```\n",
        "<!-- not run: it does not end -->\n\n    tieout serve --prot 80\n",
    ],
)
def test_a_wrong_example_is_caught(page, reader):
    with pytest.raises(Exception, match=r"assert|No such option"):
        reader.follow(page)


def test_every_link_leads_to_a_file_and_a_heading():
    def headings(page):
        titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    for page in PAGES:
        for path, heading in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not heading or heading in headings(target), (page.name, path, heading)
