"""Gives everything that runs on the engine its Discord messages."""

import logging
from functools import partial

from bot.daily.state import MorningState
from bot.delivery.direct import open_thread
from bot.delivery.failures import Cause, Failure
from bot.delivery.ledger import load_ledger
from bot.delivery.reconciler import Reconciler
from bot.delivery.services import DeliveryServices
from bot.delivery.tracker import Tracker
from bot.engine.running import AnyRunning
from bot.night.night import Night, NoThread, night_of
from bot.night.state import NightState, Obstacle
from bot.screens.layout import table_layout
from bot.screens.messages import Layout, PrivateDelivery
from bot.screens.night import night_layout, thread_name
from bot.table.state import TableState
from bot.table.visibility import own_cards, table_view

log = logging.getLogger(__name__)

_OBSTACLES = {Cause.TOO_MANY_THREADS: Obstacle.TOO_MANY_THREADS, Cause.TOO_FAST: Obstacle.TOO_FAST}


class Display:
    """Holds the reconciler of everything that is running."""

    def __init__(self, delivery: DeliveryServices, bot_id: int) -> None:
        self._delivery, self._bot_id = delivery, bot_id
        self.reconcilers: dict[AnyRunning, Reconciler] = {}

    def add(self, running: AnyRunning, ledger: bytes | None) -> None:
        """Start keeping the messages of a table or night current, until they are final."""
        running.keepers.add(self)
        self.reconcilers[running] = Reconciler(self._tracker(running, ledger), partial(self._remove, running))

    def of(self, running: AnyRunning) -> Reconciler:
        """Give the reconciler of a table or night, or an idle one if its messages are final."""
        return self.reconcilers.get(running) or Reconciler(self._tracker(running, None), on_done=None)

    async def open_thread(self, night: Night, table: int, maybe_made: bool) -> int:
        """Start the thread for a table of a night's present round. Raises `NoThread`."""
        venue, name = night.state.venue, thread_name(night.state, table)
        try:
            return (await open_thread(self._delivery, venue, name, maybe_made=maybe_made)).channel_id
        except Failure as failure:
            log.warning("%s: no thread for table %d: %s", night.name, table, failure)
            if self._delivery.cause_of(failure, venue.guild_id) is Cause.OUTAGE:
                raise NoThread(Obstacle.OUTAGE) from None
            if failure.cause is Cause.CHANNEL_GONE:
                self.of(night).lose_channel()
            raise NoThread(_OBSTACLES.get(failure.cause, Obstacle.FORBIDDEN), failure.wait) from None

    def _tracker(self, running: AnyRunning, stored: bytes | None) -> Tracker:
        ledger = load_ledger(running.name, stored, running.state.revision, self._bot_id)
        return Tracker(running, partial(self._layout, running), ledger, self._delivery)

    def _layout(self, running: AnyRunning, readers: PrivateDelivery) -> Layout:
        state, clock = running.state, self._delivery.clock
        match state:
            case TableState():
                view, night = table_view(state, clock.skew()), night_of(running)
                return table_layout(view, own_cards(state, clock.now()), self._bot_id, readers, night)
            case NightState():
                return night_layout(state, clock.skew())
            case MorningState():  # a post is never edited, so there is no message to keep current
                return Layout(state.venue.channel_id, final=state.over)
        raise TypeError(f"{running.name} has no layout")

    def _remove(self, running: AnyRunning) -> None:
        del self.reconcilers[running]
        running.release(self)
