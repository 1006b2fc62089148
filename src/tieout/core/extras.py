"""The optional parts, and the command that adds one to this very installation."""

import json
import os
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tieout.core.errors import UsageError

MODULES = {
    "ocr": ("onnxruntime", "rapidocr"),
    "models": ("anthropic", "openai", "pydantic_ai"),
    "server": ("alembic", "dramatiq", "fastapi", "prometheus_client", "psycopg", "sqlalchemy", "structlog", "uvicorn"),
    "mcp": ("mcp",),
}


def is_installed(extra: str) -> bool:
    return all(map(find_spec, MODULES[extra]))


def require(extra: str, purpose: str) -> None:
    if not is_installed(extra):
        raise missing(extra, purpose)


def missing(extra: str, purpose: str) -> UsageError:
    return UsageError(f"{purpose} needs an extra that is not installed; {remedy(extra)}")


def remedy(extra: str) -> str:
    return f"add the extra `{extra}` with: {install_command(extra)}"


def install_command(extra: str) -> str:
    """tieout is in no package index, so its bare name would fetch nothing, or a stranger's package."""
    from importlib.metadata import PackageNotFoundError, distribution

    installer = (sys.executable, "-m", "pip", "install")
    try:
        installed = distribution("tieout")
    except PackageNotFoundError:  # it runs from a clone
        return _line(*installer, f"{Path(__file__).parents[3]}[{extra}]")
    if (installed.read_text("INSTALLER") or "").strip() == "uv":  # its environments have no pip
        installer = ("uv", "pip", "install", f"--python={sys.executable}")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    needs = [need.partition(";")[0].strip() for need in installed.requires or () if re.search(f"== .{extra}.", need)]
    return _line(*installer, *(_from_origin(extra, origin) or needs))  # its dependencies can always be named


def _from_origin(extra: str, origin: dict[str, Any]) -> list[str]:
    """The same folder, wheel or commit again, as PEP 610 records it. Nothing, if that is unknown or gone."""
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    url, vcs = origin.get("url", ""), origin.get("vcs_info")
    path = url2pathname(urlsplit(url).path)
    is_usable = not url.startswith("file:") or (Path(path).exists() and not vcs)  # old pips refuse "NAME @ git+file:"
    if not url or not is_usable or "subdirectory" in origin:
        return []
    if origin.get("dir_info", {}).get("editable"):
        return ["-e", f"{path}[{extra}]"]
    return [f"tieout[{extra}] @ {vcs['vcs']}+{url}@{vcs['commit_id']}" if vcs else f"tieout[{extra}] @ {url}"]


def _line(*words: str) -> str:
    if os.name == "nt":
        return " ".join(word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"' for word in words)
    return shlex.join(words)
