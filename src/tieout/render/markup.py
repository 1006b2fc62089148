"""A draft's words without the marks that are only there to format them."""

import re

EMPHASIS = re.compile(r"(\*{1,3}|__|`)(\w?)")
_FORMULA = re.compile(r"\\\[((?:(?!\\\[).)*?)\\\]|\\\(((?:(?!\\\().)*?)\\\)|\$\$(.+?)\$\$", re.DOTALL)
_IS_LATEX = re.compile(r"\\|\{,\}|=")  # Markdown too writes "\[1\]", for a plain bracket
_STYLED = re.compile(r"\\(?:text|math|operatorname|boxed)[a-z]*\s*(?:\{([^{}]*)\})?")
_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_COMMAND = re.compile(r"\\(?:begin|end)\{[a-z*]+\}|\\([A-Za-z]+|.)|[{}&]", re.DOTALL)
_SIGNS = {"times": "×", "cdot": "×", "div": "÷", "approx": "≈", "Delta": "Δ", "le": "≤", "ge": "≥", "\\": "\n"}
_SIGNS |= dict.fromkeys((",", ";", ":", "quad", "qquad"), " ") | dict.fromkeys(("left", "right", "!"), "")
_OPERATOR = re.compile(r".[-+*/×−]|\\(?:times|cdot|div)")
_DEEPEST = 6  # fractions within fractions


def plain(words: str) -> str:
    """Return a claim's words without LaTeX, and without marks that open or close in it, as in "**1,234** million"."""
    return EMPHASIS.sub(r"\2", _written_out(words) if _IS_LATEX.search(words) else words)


def without_latex(text: str) -> str:
    """Return a text with its LaTeX formulas as one would type them: "(1,234 - 1,102) / 1,102 × 100"."""

    def written(found: re.Match[str]) -> str:
        return _written_out(found[found.lastindex or 0]).strip() if _IS_LATEX.search(found[0][2:-2]) else found[0]

    return _FORMULA.sub(written, text)


def _written_out(latex: str) -> str:
    latex = _STYLED.sub(r"\1", latex.replace("{,}", ","))
    for _ in range(_DEEPEST):
        latex = _FRACTION.sub(_divided, latex)
    return re.sub(" +", " ", _COMMAND.sub(lambda found: _SIGNS.get(found[1], found[1] or ""), latex))


def _divided(fraction: re.Match[str]) -> str:
    return " / ".join(f"({term})" if _OPERATOR.search(term) else term for term in map(str.strip, fraction.groups()))
