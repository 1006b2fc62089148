"""The processes that open documents, so that a crash or a hang costs only one of them.

A fork would share connections and locks, and multiprocessing would run the caller's script again.
"""

import copyreg
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from types import MappingProxyType
from typing import IO, Any, cast

from tieout.core.errors import TieoutError
from tieout.core.pickling import read_only

Process = subprocess.Popen[bytes]
# Ctrl-C is for the parent, which then ends its processes. That holds from before their slow imports.
_PRELUDE = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "from tieout.core.machine import become_worker; become_worker()"
)


class CrashError(TieoutError):
    """A process ended before it had answered. The message says how."""


def started(module: str, *, replies: bool) -> Process:
    """It runs the module's `main`, which gets its orders on standard input, where other users cannot read them."""
    code = f"{_PRELUDE}; from {module} import main; main()"
    line = [sys.executable, "-P", f"-Xutf8={sys.flags.utf8_mode}", "-c", code]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    output = subprocess.PIPE if replies else subprocess.DEVNULL
    return subprocess.Popen(line, stdin=subprocess.PIPE, stdout=output, env=variables)


def send(process: Process, order: object) -> None:
    orders = cast(IO[bytes], process.stdin)
    orders.write(pickle.dumps(order))
    orders.flush()


def ask(process: Process, order: object, hear: Callable[..., object]) -> Any:
    """The answer of the process's `Parent` to one order. `hear` gets what it tells on the way."""
    try:
        send(process, order)
        while (reply := pickle.load(cast(IO[bytes], process.stdout)))[0] == "news":
            hear(*reply[1])
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        end(process)
        raise CrashError(cause_of(process.returncode)) from error
    if reply[0] == "error":
        raise reply[1]
    return reply[1]


def end(process: Process) -> None:
    with suppress(OSError), process:  # what it has not read cannot be flushed
        process.kill()


def cause_of(status: int) -> str:
    return (signal.strsignal(-status) or "").lower() if status < 0 else f"exit status {status}"


class Parent:
    """The other end of `ask`. The process ends when its standard input closes, and so never outlives its parent."""

    def __init__(self) -> None:
        self._replies, self._orders = os.fdopen(os.dup(1), "wb"), SimpleQueue[Any]()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a library prints must not mix with the replies
        copyreg.pickle(MappingProxyType, lambda proxy: (read_only, (dict(proxy),)))  # as a result's fields are
        Thread(target=self._listen, daemon=True).start()

    def order(self) -> Any:
        return self._orders.get()

    def tell(self, *news: object) -> None:
        self._reply("news", news)

    def answer(self, result: object) -> None:
        self._reply("result", result)

    def refuse(self, error: Exception) -> None:
        self._reply("error", error)

    def _listen(self) -> None:
        try:
            while True:
                self._orders.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    def _reply(self, kind: str, content: object) -> None:
        with suppress(BrokenPipeError):  # the parent is gone, which `_listen` is about to find
            self._replies.write(pickle.dumps((kind, content)))
            self._replies.flush()
