"""What delivery tells a table or a night about its messages."""

from typing import NamedTuple


class Report(NamedTuple):
    """What people can see. The main messages are the public ones: lobby, pool, panel and result."""

    pool_shown: bool = False
    shown: bool = False  # every main message is up to date
    failing: bool = False  # Discord or the network keeps failing to write one
    forbidden: bool = False  # Discord forbids writing one
    written_at: float = 0  # once all are shown: when Discord last accepted a write to one
    room_at: float = 0  # from when the channel's rate limit has room for another step
    cards_out: bool = False  # each card is delivered, or its DM is refused
    calling: bool = False  # a call to a table, or an invitation in a DM, is on its way
    closed_dms: frozenset[int] = frozenset()  # seats
    unfetched: bool = False  # someone with no DM has yet to ask for their card
    cards_seen: frozenset[int] = frozenset()  # seats that have been shown their card
    never_shown: frozenset[int] = frozenset()  # seats with no DM that have not had one look at their card
    gone: bool = False  # the channel was deleted, or the bot has left the server
    moved_on: bool = False  # its messages show that it went on after the backup that it came from

    def outdated(self) -> "Report":
        """Keep only the facts that still hold once the state has changed."""
        return Report(
            cards_seen=self.cards_seen, never_shown=self.never_shown, gone=self.gone, moved_on=self.moved_on
        )
