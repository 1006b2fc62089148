"""Starting the processes that open documents, so that a crash or a hang costs only one of them.

A fork would share connections and locks, and multiprocessing would run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import IO, cast

# Ctrl-C is for the parent, which then ends its processes. That holds from before their slow imports.
_DEAF = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"


def started(module: str, *, replies: bool) -> subprocess.Popen[bytes]:
    """It runs the module's `main`, which gets its orders on standard input, where other users cannot read them."""
    line = [sys.executable, "-P", "-c", f"{_DEAF}; from {module} import main; main()"]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    output = subprocess.PIPE if replies else subprocess.DEVNULL
    return subprocess.Popen(line, stdin=subprocess.PIPE, stdout=output, env=variables)


def send(process: subprocess.Popen[bytes], order: object) -> None:
    orders = cast(IO[bytes], process.stdin)
    orders.write(pickle.dumps(order))
    orders.flush()


def end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:  # what it has not read cannot be flushed
        process.kill()
