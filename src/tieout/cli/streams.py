"""Standard streams whose encoding lacks what documents and people write."""

import codecs
import io
import sys
from collections.abc import Iterator

from tieout.core.text import bare

# Not "?", which is the mark of a doubt. Each is one character, so that tables keep their columns.
_LOOK_ALIKES = str.maketrans("✓✗›→×÷≈·•…€", "+x>>x/~**.E")


def spare_narrow_encodings() -> None:
    """A terminal or a pipe that lacks "✓" or "å" must not cost the result, nor one that lacks "−" its sign."""
    codecs.register_error("look-alike", _look_alike)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="look-alike")
    if isinstance(sys.stdin, io.TextIOWrapper):
        encoding = "utf-8" if codecs.lookup(sys.stdin.encoding).name == "ascii" else None  # as nobody means ASCII
        sys.stdin.reconfigure(encoding=encoding, errors="replace")


def _look_alike(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return bare(lacking).translate(_LOOK_ALIKES).encode("ascii", "replace").decode(), error.end


def piped_lines() -> Iterator[str]:
    """As they come, in whatever encoding they were saved in."""
    from tieout.read.decoding import decode

    pipe = sys.stdin.buffer
    for line in pipe:
        is_wide = b"\0" in line  # UTF-16, as PowerShell writes, cannot be cut at a byte
        yield from filter(str.strip, decode(line + pipe.read() if is_wide else line).splitlines())
