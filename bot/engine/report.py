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
    closed_dms: frozenset[int] = frozenset()  # seats
    unfetched: bool = False  # someone with no DM has yet to ask for their card
    cards_seen: frozenset[int] = frozenset()  # seats that have been shown their card
    lobby_id: int | None = None  # the message that is or was the lobby
    gone: bool = False  # the channel was deleted, or the bot has left the server

    def outdated(self) -> "Report":
        """Keep only the facts that still hold once the state has changed."""
        return Report(cards_seen=self.cards_seen, lobby_id=self.lobby_id, gone=self.gone)
