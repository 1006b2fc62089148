"""The examples in a page of the manual. docs/contributing.md says how they are written."""

import re
import shlex
import textwrap
from typing import NamedTuple

_BLOCK = re.compile(
    r"(?:^<!-- (?P<mark>not run|file): (?P<about>[^\n]+?) -->\n+)?"
    r"(?:^```(?P<language>\w*)\n(?P<fenced>.*?)^```|(?<=\n\n)(?P<indented>(?:    [^\n]*\n)+))",
    re.DOTALL | re.MULTILINE,
)


class Block(NamedTuple):
    language: str
    text: str
    runs: bool
    file: str | None


class Command(NamedTuple):
    words: list[str]
    status: int
    output: list[str]  # the lines that the page shows of it


def blocks_of(page):
    for found in _BLOCK.finditer(page):
        text = found["fenced"] or textwrap.dedent(found["indented"] or "")
        language = "sh" if found["indented"] else found["language"]
        yield Block(language, text, found["mark"] != "not run", found["about"] if found["mark"] == "file" else None)


def commands_in(block):
    """Those of tieout and of curl."""
    text = block.text.replace("\\\n", " ")
    entries = re.split(r"^\$ ", text, flags=re.MULTILINE)[1:] if block.language == "console" else text.splitlines()
    for entry in entries if block.language in ("sh", "bash", "console") else ():
        line, *output = entry.split("\n")
        if line.startswith(("tieout ", "curl ")):
            status = re.search(r"#.*\bexits with (\d)", line, re.IGNORECASE)
            yield Command(shlex.split(line, comments=True), int(status[1]) if status else 0, output)


def stated_prints(block):
    return re.findall(r"^ *print\(.*\)  # (.*)", block.text, re.MULTILINE)


def missing_from(output, stated):
    """Spacing does not count, and an ellipsis stands for anything."""
    squeezed = "".join(output.split())
    patterns = {line: ".*".join(map(re.escape, "".join(line.split()).split("…"))) for line in stated}
    return [line for line, pattern in patterns.items() if not re.search(pattern, squeezed)]
