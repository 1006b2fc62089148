"""What was released keeps working, and nothing becomes public by accident."""

import pytest
from public_surface import offered, pinned


def test_the_public_surface_is_the_pinned_one(tmp_path):
    today, released = set(offered(tmp_path)), pinned()
    faults = [f"gone or changed: {heading}: {word}" for heading, word in sorted(released - today)]
    faults += [f"new, and not pinned: {heading}: {word}" for heading, word in sorted(today - released)]
    if faults:
        advice = "Bring back what is gone. Make what is new private, or pin it with `python tests/public_surface.py`."
        pytest.fail("\n".join([*faults, advice]), pytrace=False)
