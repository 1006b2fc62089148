"""What `tieout doctor` looks at. It changes nothing, and contacts only a store and a broker that were configured."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple

import typer

from tieout.cli import settings
from tieout.cli.models import models_of
from tieout.cli.settings import Setting
from tieout.cli.store import DEFAULT
from tieout.core import cache, extras
from tieout.core.errors import UsageError
from tieout.core.knowledge import load_toml
from tieout.core.machine import cores

_SECONDS = 3  # to wait for a server or a program
_SECRET_SETTINGS = ("password", "token")
_SECRET_IN_ADDRESS = re.compile(r"(?<=://).*(?=@)|(?<=\?).+|(?<=password=)\S+", re.DOTALL)
_CACHE_VARIABLES = ("TIEOUT_CACHE_DIR", "TIEOUT_CACHE_MB")
_PURPOSES = {"ocr": "scans", "models": "--model", "server": "ingest, review, serve and --queries", "mcp": "tieout mcp"}


class Part(NamedTuple):
    status: Literal["ok", "absent", "broken"]
    detail: str


def examine(context: typer.Context, flags: Mapping[str, Setting]) -> tuple[dict[str, Part], dict[str, Setting]]:
    """The state of each part, and the settings that are in force."""
    given, of_settings = _settings(context)
    given |= flags
    values = {key: setting.value for key, setting in given.items()}
    looks: dict[str, Callable[[], Part]] = {
        "python": _python,
        **{extra: partial(_extra, extra) for extra in extras.MODULES},
        "tesseract": _tesseract,
        "cache": _cache,
        "settings": lambda: of_settings,
        "schema": partial(_schema, values.get("schema")),
        "model": partial(_model, values.get("model"), values.get("model_url")),
        "keys": _keys,
        "store": partial(_store, values.get("db")),
        "broker": partial(_broker, values.get("broker")),
    }
    addresses = " ".join(str(values.get(key, "")) for key in ("db", "broker"))
    return {name: _attempt(look, addresses) for name, look in looks.items()}, given


def without_secrets(key: str, value: Any) -> Any:
    if key in _SECRET_SETTINGS:
        return "***"
    if isinstance(value, list):
        return [without_secrets(key, one) for one in value]
    return _SECRET_IN_ADDRESS.sub("***", value) if isinstance(value, str) else value


def _attempt(look: Callable[[], Part], addresses: str) -> Part:
    """A driver may quote a piece of a password that it took for the host's name."""
    try:
        return look()
    except Exception as error:  # each library has errors of its own, and to tell of them is the very job
        cause = str(getattr(error, "orig", error)).partition("\n")[0] or type(error).__name__
        for password in re.findall(r"://[^:/\s]*:(\S*)@", addresses):
            for piece in re.findall(r"\w+", password):
                cause = re.sub(rf"\b{piece}\b", "***", cause)
        return Part("broken", cause)


def _settings(context: typer.Context) -> tuple[dict[str, Setting], Part]:
    variables = settings.in_variables(context)
    try:
        in_file = {key: Setting(value, str(settings.FILE)) for key, value in settings.in_file(context).items()}
    except UsageError as error:
        return variables, Part("broken", str(error))
    known = {*_CACHE_VARIABLES, *(option.envvar for option in settings.options_of(context).values())}
    strays = sorted(name for name in os.environ if name.startswith("TIEOUT_") and name not in known)
    file = str(settings.FILE.resolve()) if settings.FILE.is_file() else f"no {settings.FILE} in this folder"
    note = f"; not settings, and so ignored: {', '.join(strays)}" if strays else ""
    return in_file | variables, Part("ok" if in_file or variables else "absent", file + note)


def _python() -> Part:
    return Part("ok", f"{platform.python_version()} at {sys.executable}, with {cores()} of the machine's cores")


def _extra(extra: str) -> Part:
    if not extras.is_installed(extra):
        return Part("absent", f"for {_PURPOSES[extra]}; {extras.remedy(extra)}")
    if extra == "ocr":  # these two need libraries of the system's, which pip does not bring
        import_module("cv2")
        import_module("tieout.read.ocr.runtime")
    return Part("ok", f"installed, for {_PURPOSES[extra]}")


def _tesseract() -> Part:
    if not (program := shutil.which("tesseract")):
        return Part("absent", "not on the PATH; it would be a second reader of unsure amounts in scans")
    said = subprocess.run([program, "--version"], capture_output=True, check=True, timeout=_SECONDS)
    return Part("ok", f"{(said.stdout or said.stderr).decode(errors='replace').split()[1]} at {program}")


def _cache() -> Part:
    if not cache.most_bytes():
        return Part("absent", "TIEOUT_CACHE_MB is 0, so nothing is kept")
    folder = cache.folder().absolute()
    nearest = next(one for one in (folder, *folder.parents) if one.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        return Part("broken", f"{folder} cannot be written, so nothing is kept; set TIEOUT_CACHE_DIR")
    size = sum(file.stat().st_size for file in folder.glob("*/*") if file.is_file())
    return Part("ok", f"{size / 1e6:,.1f} MB in {folder}")


def _schema(name: str | None) -> Part:
    if not name:
        return Part("ok", "detected for each document")
    from tieout.jobs.extract.loading import load_schema

    return Part("ok", f"{name}, with {len(load_schema(name).fields)} fields")


def _model(names: list[str] | None, urls: list[str] | None) -> Part:
    if not models_of(names, urls):
        return Part("absent", "none is configured, and every job works without one")
    return Part("ok", f"{', '.join(names or ())}; not contacted")


def _keys() -> Part:
    names = [f"{provider['variables']}_API_KEY" for provider in load_toml("tieout.llm", "providers.toml").values()]
    others = ("GOOGLE_API_KEY", "AZURE_OPENAI_API_KEY", "MISTRAL_API_KEY", "OPENROUTER_API_KEY")
    found = [name for name in (*names, *others) if os.environ.get(name)]
    return Part("ok", f"set: {', '.join(found)}") if found else Part("absent", f"none of {', '.join(names)} is set")


def _store(address: str | None) -> Part:
    """Opening it as `Intake` does would create or migrate it."""
    if not address and not (extras.is_installed("server") and Path(DEFAULT).exists()):
        return Part("absent", "none is configured; `tieout ingest` starts one")
    extras.require("server", "the store")
    from sqlalchemy import NullPool, create_engine, inspect, text

    from tieout.store.database import file_of, url_of
    from tieout.store.migrations import VERSION_TABLE
    from tieout.store.tables import VERSION

    url, name = url_of(address or DEFAULT), without_secrets("db", address or DEFAULT)
    if (file := file_of(url)) and not file.exists():
        return Part("absent", f"{name} is not there yet; `tieout ingest` starts it")
    patience = {"timeout" if file else "connect_timeout": _SECONDS}
    with create_engine(url, poolclass=NullPool, connect_args=patience).connect() as connection:
        if not inspect(connection).has_table(VERSION_TABLE):
            return Part("absent", f"{name} answers, but has no store yet; `tieout ingest` starts one")
        version = connection.execute(text(f"SELECT version_num FROM {VERSION_TABLE}")).scalar_one()
    if int(version) > int(VERSION):
        return Part("broken", f"{name} has format {version}, and this tieout only {VERSION}; upgrade it")
    return Part("ok", f"{name}, format {version}")


def _broker(address: str | None) -> Part:
    if not address:
        return Part("absent", "none is configured, so intake works in processes of its own")
    extras.require("server", "a broker")
    from redis import Redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    patience = {"socket_timeout": _SECONDS, "socket_connect_timeout": _SECONDS, "retry": Retry(NoBackoff(), 0)}
    with Redis.from_url(address, **patience) as client:
        client.ping()
    return Part("ok", f"{without_secrets('broker', address)} answers")
