"""Taking reports' statements to a spreadsheet."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.core.errors import UsageError
from tieout.facts.source import Source
from tieout.jobs.tie.peers import Peer, peer_of
from tieout.jobs.tie.spreads import Spread, by_entity, spreads_of


class Tables(NamedTuple):
    entities: list[tuple[str, list[Spread]]]  # each one's name, and its tables
    peers: list[Peer]  # none unless there are several entities

    def to_xlsx(self) -> bytes:
        from tieout.render.spreads import spreads_xlsx

        return spreads_xlsx(self.entities, self.peers)


def tables_of(sources: Sequence[Source], titles: Sequence[str] = (), every: bool = False) -> Tables:
    """Return each entity's statements, or its tables with these titles, with the periods of all its reports."""
    groups = by_entity(sources)
    peers = [peer_of(reports[0]) for reports in groups]
    entities = [(peer.name, spreads_of(reports, titles, every)) for peer, reports in zip(peers, groups, strict=True)]
    spreads = [spread for _, some in entities for spread in some]
    if missing := next((title for title in titles if not any(one.is_titled(title) for one in spreads)), None):
        raise UsageError(f"no table has “{missing}” in its title; `tieout tables FILE --all` lists the titles")
    if not spreads:
        raise UsageError(f"{sources[0].name} has no table of figures; `tieout show` prints what was read of it")
    peers = [peer for peer in peers if peer.figures]
    return Tables(entities, peers if peers[1:] else [])
