"""Work in other processes, where a crash costs only the task at hand. Nothing is forked."""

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
from typing import IO, Any, Generic, TypeVar, cast

from tieout.core.errors import TieoutError
from tieout.core.machine import collect_garbage_rarely, limit_cores

Task = TypeVar("Task")
Result = TypeVar("Result")
Tell = Callable[..., None]


class CrashError(TieoutError):
    """A process ended in the middle of a task. The message says how."""


def python_running(module: str, function: str, **how: Any) -> "subprocess.Popen[bytes]":
    """A fork would share connections and locks, and multiprocessing would run the caller's script again."""
    code = f"from {module} import {function}; {function}()"
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    return subprocess.Popen([sys.executable, "-P", f"-Xutf8={sys.flags.utf8_mode}", "-c", code], env=variables, **how)


class Process(Generic[Task, Result]):
    """Calls `work(task, tell)` for one task at a time, on at most `cores` threads. All of them are pickled."""

    def __init__(self, work: Callable[[Task, Tell], Result], cores: int) -> None:
        self._unsent = pickle.dumps((work, cores))
        # In a session of its own it does not get the Ctrl-C that is meant for this one.
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._child = python_running(__name__, "serve", start_new_session=True, **pipes)

    def run(self, task: Task, tell: Tell) -> Result:
        """What the work raises is raised here."""
        orders, replies = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        order, self._unsent = self._unsent + pickle.dumps(task), b""
        try:
            orders.write(order)
            orders.flush()
            while (reply := pickle.load(replies))[0] == "told":
                tell(*reply[1])
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.close()
            code = self._child.returncode
            cause = signal.strsignal(-code) if code < 0 else None
            raise CrashError((cause or f"exit status {code}").lower()) from error
        if reply[0] == "raised":
            raise reply[1]
        return cast(Result, reply[1])

    def kill(self) -> None:
        """From any thread. A `run` that is under way then raises CrashError."""
        self._child.kill()

    def close(self) -> None:
        with suppress(OSError), self._child:
            self._child.kill()


def _read_only(items: dict[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(items)


def serve() -> None:
    """The other end of a `Process`. It ends when its standard input closes, and so never outlives its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions
    collect_garbage_rarely()
    copyreg.pickle(MappingProxyType, lambda proxy: (_read_only, (dict(proxy),)))  # as in a result's fields
    replies, tasks = os.fdopen(os.dup(1), "wb"), SimpleQueue[Any]()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a library prints must not mix with the replies

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    def reply(kind: str, content: object) -> None:
        with suppress(BrokenPipeError):
            replies.write(pickle.dumps((kind, content)))
            replies.flush()

    Thread(target=listen, daemon=True).start()
    work, cores = tasks.get()
    limit_cores(cores)
    while True:
        task = tasks.get()
        try:
            reply("returned", work(task, lambda *news: reply("told", news)))
        except Exception as error:
            reply("raised", error)
