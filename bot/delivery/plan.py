"""The difference between what a game's messages should show and what its ledger says that they do."""

from bot.delivery.ledger import Ledger, digest
from bot.screens.parts import Screen
from bot.screens.spots import TABLE_KINDS, Kind, Layout, Spot, layout
from bot.table.state import Closing, TableState

# The last rendering of each spot: what it was made from, and its digest.
Digests = dict[Spot, tuple[object, str]]


class Plan:
    """Good for one state of the table."""

    def __init__(
        self,
        state: TableState,
        ledger: Ledger,
        digests: Digests,
        cards_visible: bool,
        bot_id: int,
        in_channel: bool,
    ) -> None:
        self.state, self.cards_visible = state, cards_visible
        self._ledger, self._digests, self._in_channel = ledger, digests, in_channel
        asked_for = {
            spot: post.language
            for spot, post in ledger.posts.items()
            if post.language and spot.kind is not Kind.OLD
        }
        self._layout: Layout = layout(state, cards_visible, bot_id, asked_for)
        self._unsent: dict[Spot, Screen] = {}  # rendered for their digests, and likely to be asked for

    def wants(self, spot: Spot) -> bool:
        if spot not in self._layout:
            return False
        if spot.kind is Kind.DM:
            if spot.number in self._ledger.closed_dms:
                return False
        elif not self._in_channel:
            return False
        if spot in self._ledger.posts:
            return True
        if self.state.over:  # nothing that has gone is worth posting again, but the news
            return spot.kind is Kind.RESULT or (
                self.state.closing is Closing.UNREADABLE and spot.kind is Kind.LOBBY
            )
        return spot.kind not in (Kind.CARD, Kind.BOARD)

    def draw(self, spot: Spot) -> tuple[Screen, str]:
        """The screen and its digest."""
        known = self._digest(spot)
        return self._unsent.pop(spot, None) or self._layout[spot](), known

    def _digest(self, spot: Spot) -> str:
        render = self._layout[spot]
        made_from, known = self._digests.get(spot, (None, ""))
        if made_from != (render.func, render.args):
            screen = self._unsent[spot] = render()
            known = digest(screen)
            self._digests[spot] = (render.func, render.args), known
        return known

    def is_stale(self, spot: Spot) -> bool:
        post = self._ledger.posts.get(spot)
        if not self.wants(spot):
            return post is not None
        if spot.kind is Kind.CARD:
            return False  # it is only ever a click's own response, and is never edited
        return post is None or post.shows is None or post.shows != self._digest(spot)

    def stale(self) -> list[Spot]:
        return [spot for spot in self._layout | self._ledger.posts if self.is_stale(spot)]

    def table(self) -> list[Spot]:
        """From top to bottom."""
        return [spot for spot in self._layout if spot.kind in TABLE_KINDS and self.wants(spot)]

    def unposted(self) -> list[Spot]:
        posts = self._ledger.posts
        return [spot for spot in self.table() if spot not in posts or posts[spot].message_id is None]

    def must_wait(self, spot: Spot) -> bool:
        """The table is posted in order, and what it replaces stays until then, to have something to click."""
        post = self._ledger.posts.get(spot)
        if not self.wants(spot):
            return post is not None and post.channel_id == self.state.channel_id and bool(self.unposted())
        if spot.kind in TABLE_KINDS and (post is None or post.message_id is None):
            return self.unposted()[0] != spot
        return False
