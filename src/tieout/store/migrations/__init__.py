"""Alembic migrations. Each one spells out its own tables, so that it stays true when `tables.py` moves on."""

from pathlib import Path
from threading import Lock

from sqlalchemy import Connection

VERSION_TABLE = "tieout_version"
_ALONE = Lock()  # Alembic keeps the running migration in global variables


def upgrade(connection: Connection, to: str = "head") -> None:
    """Bring a store up to date, inside the caller's transaction."""
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _ALONE:
        command.upgrade(config, to)
