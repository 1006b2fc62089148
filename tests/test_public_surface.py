"""What the manual shows is still there. Whatever it does not show may change."""

from example_folder import write_folder
from public_surface import offered, pinned


def test_nothing_that_the_manual_shows_is_gone_or_changed(tmp_path):
    gone = sorted(pinned() - offered(write_folder(tmp_path)))
    assert not gone, f"Bring these back, or unpin them and give the upgrade step in CHANGELOG.md: {gone}"
