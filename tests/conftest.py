import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    os.environ["TIEOUT_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def saved(tmp_path):
    """Write bytes or text to a file and give its path."""

    def save(content, name="report.pdf"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def require():
    """Skip a test whose outside part is missing. In CI nothing may be missing."""

    def check(found, reason):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        return found

    return check
