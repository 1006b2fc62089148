"""PostgreSQL, Redis and tieout's own commands as background processes, on loopback and in folders of their own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import psycopg
import redis


def until(condition, seconds=90, pause=0.05):
    """Wait for a true value, and give it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return value


def postgres_programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Server:
    stop_signal = signal.SIGKILL

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="tieout-server-")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        self.how = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    def start(self):
        self.process = subprocess.Popen(self.line(), **self.how)
        until(self._answers)

    def stop(self):
        """Without warning, as in a crash."""
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, f"{self.line()[0]} ended with {self.process.returncode}"
        with suppress(psycopg.OperationalError, redis.ConnectionError, ConnectionError):
            self.connect().close()
            return True
        return False


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # its "immediate" shutdown, which needs crash recovery afterwards

    def prepare(self):
        super().prepare()
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(self.folder, "nobody")
            self.how["user"] = "nobody"
        options = ["--username=tieout", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([postgres_programs() / "initdb", *options, "data"], check=True, **self.how)

    def line(self):
        return [postgres_programs() / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def url(self, name):
        return f"postgresql://tieout@127.0.0.1:{self.port}/{name}"

    def connect(self):
        return psycopg.connect(self.url("postgres"), autocommit=True)

    def new_database(self, options=""):
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {(name := f'd{uuid4().hex}')} {options}")
        return self.url(name)

    def new_schema(self):
        """As good as a database to tieout, and much quicker to make."""
        with self.connect() as connection:
            connection.execute(f"CREATE SCHEMA {(name := f's{uuid4().hex}')}")
        return f"{self.url('postgres')}?options=-csearch_path%3D{name}"


class Redis(Server):
    def line(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def connect(self):
        client = redis.Redis.from_url(self.url)
        client.ping()
        return client


@contextmanager
def running(*arguments, variables=None, **how):
    """`tieout` in a process group of its own, which is killed at the end."""
    line = [sys.executable, "-m", "tieout", *map(str, arguments)]
    with subprocess.Popen(line, env=os.environ | (variables or {}), start_new_session=True, **how) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
