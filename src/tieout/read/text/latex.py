"""LaTeX formulas as plain text: "\\frac{\\$5}{20} \\times 100" is "($5) / (20) × 100". What stays keeps its offsets."""

import re

from tieout.read.document import Text

_SYMBOLS = {
    "times": "×",
    "cdot": "×",
    "div": "÷",
    "approx": "≈",
    "simeq": "≈",
    "Rightarrow": "→",
    "rightarrow": "→",
    "implies": "→",
    "Delta": "change in ",
    "quad": " ",
    "qquad": " ",
    "euro": "€",
    "pounds": "£",
}
_FONTS = r"text(?:bf|it|rm|normal)?|math(?:rm|bf|it|sf)|mbox|operatorname|boxed|underline|overline|bm|boldsymbol"
_LAYOUT = r"left|right|[bB]igg?[lr]?|displaystyle|(?:begin|end)\{\w+\*?\}"
_COMMAND = re.compile(rf"\\(?:[dt]?frac|sqrt|{_FONTS}|{_LAYOUT}|{'|'.join(_SYMBOLS)})(?![a-zA-Z])")
_DELIMITED = re.compile(r"^\s*(?:\\[][]|\$\$)\s*$|\$\$.*\$\$|\\\(.*\\\)|\\\[.*=.*\\\]|&=|\d\{,\}\d|^\s*=.*\\%")
# As in Pandoc, a dollar sign closes a formula only after no space and before no digit.
_IN_DOLLARS = re.compile(r"(?<![\\$])\$(?=\S)(?:\\.|[^$\\])*(?<=\S)\$(?![\d$])")
_DOLLAR = re.compile(r"(?<!\\)\$")
_FRAME = re.compile(rf"\\\\|\$\$|\\[][()]|\\(?:{_LAYOUT})(?![a-zA-Z])\.?|\\!|(?<!\\)&(?= ?(?:=|\\approx))")
_THOUSANDS = re.compile(r"(?<=\d)(?:\{,\}|\\,)(?=\d{3})")
_SPACE = re.compile(r"\\[,;: ]|~")
_SYMBOL = re.compile(rf"\\({'|'.join(_SYMBOLS)})(?![a-zA-Z])")
_BRACE = re.compile(r"\\[dt]?frac ?\{|\\sqrt(?:\[(\d)\])?\{|\^\{|_\{|\\[a-zA-Z]+ ?\{|\} ?\{|(?<!\\)[{}]|_(?=\w)")


def without_latex(line: Text) -> Text:
    if not _COMMAND.search(line.text) and not _DELIMITED.search(line.text):
        return line
    pairs = (found for found in _IN_DOLLARS.finditer(line.text) if _COMMAND.search(found[0]) or "=" in found[0])
    ends = {at for found in pairs for at in (found.start(), found.end() - 1)}
    line = line.sub(_DOLLAR, lambda sign: "" if sign.start() in ends else sign[0])
    line = line.sub(_THOUSANDS, ",").sub(_FRAME).sub(_SPACE, " ").sub(_SYMBOL, lambda found: f" {_SYMBOLS[found[1]]} ")
    closing: list[str] = []  # what each open brace ends with

    def plain(found: re.Match[str]) -> str:
        written = found[0]
        if written[0] == "}":
            closes = closing.pop() if closing else ""
            if written[-1] == "{":
                closing.append("))" if closes == ") / (" else "")
            return closes
        opens, closes = _group(written, found[1])
        closing.extend([closes] * written.endswith("{"))
        return opens

    return line.sub(_BRACE, plain)


def _group(opening: str, root: str | None) -> tuple[str, str]:
    """Return what stands for the opening and for the closing brace of a group."""
    if "frac" in opening:
        return "((", ") / ("
    if "sqrt" in opening:
        return "(", f")^(1/{root or 2})"
    return {"^": ("^(", ")"), "_": (" ", "")}.get(opening[0], ("", ""))
