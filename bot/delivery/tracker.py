"""What a reconciler and its writers know about one game's or night's messages."""

from collections.abc import Callable, Hashable
from functools import partial

from bot.delivery.backoff import Backoff
from bot.delivery.failures import Cause
from bot.delivery.ledger import Ledger, TrackedMessage
from bot.delivery.plan import Digests, Plan
from bot.delivery.reporter import Reporter
from bot.delivery.services import DeliveryServices
from bot.engine.running import AnyRunning
from bot.screens.messages import Layout, MessageKey, MessageKind, PrivateDelivery


class Tracker:
    """Holds the ledger, the plan that compares it with the present layout, and the record of failures."""

    def __init__(
        self,
        subject: AnyRunning,
        layout: Callable[[PrivateDelivery], Layout],
        ledger: Ledger,
        services: DeliveryServices,
    ) -> None:
        self.subject, self.ledger, self.services = subject, ledger, services
        self.backoff = Backoff()
        self.reporter = Reporter(ledger, self.backoff)
        self.dm_refusal: Cause | None = None
        self._late_dms: set[int] = set()  # seats whose card Discord keeps failing to take
        self._layout = layout
        self._plan: Plan | None = None
        self._planned_for: Hashable = None
        self._digests: Digests = {}
        self._channel_gone = False
        self._dms_asked_for: set[int] = set()
        self._saved, self._saved_outline = hash(ledger.dump()), ledger.outline()

    def plan(self) -> Plan:
        """Give the plan for the subject as it is now."""
        edition = self.services.api.art.edition
        appearance = self.subject.appearance, edition
        if self._plan is None or appearance != self._planned_for:
            opened = {
                key: message.language
                for key, message in self.ledger.messages.items()
                if message.language and key.kind is not MessageKind.OLD
            }
            layout = self._layout(PrivateDelivery(opened, self.ledger.closed_dms | self._late_dms))
            self._planned_for = appearance
            for seat in layout.forgotten:
                self.ledger.stop_saving_dm(seat)
            self._plan = Plan(
                layout, self.ledger, self._digests, channel_gone=self._channel_gone, edition=edition
            )
        return self._plan

    def open_dms_ahead(self, joined: set[int]) -> None:
        """Open the DMs of those who have just joined, so that a deal does not open them all at once."""
        for user_id in joined - self._dms_asked_for:
            self.services.dms.open_ahead(user_id, partial(self._takes_part, user_id))
        self._dms_asked_for = joined

    def _takes_part(self, user_id: int) -> bool:
        state = self.subject.state
        return not state.over and user_id in state.taking_part  # once it is over, forgetting may pass it by

    def set_dm_late(self, seat: int, late: bool) -> None:
        """Have the screens treat a DM as closed while its card is late, though it is still tried."""
        if late != (seat in self._late_dms):
            self._late_dms ^= {seat}
            self.drop_plan()

    def drop_plan(self) -> None:
        self._plan = None

    def track(self, key: MessageKey, message: TrackedMessage) -> None:
        """Put a message under this key. One that was there is left to be deleted."""
        self.ledger.retire(key)
        self.ledger.messages[key] = message
        self.drop_plan()

    def lose_channel(self) -> None:
        """Forget the messages in the subject's channel, which is gone, and post no more there."""
        channel_id = self.plan().layout.channel_id
        for message in list(self.ledger.messages.values()):
            if message.channel_id == channel_id:
                self.ledger.drop(message)
        self._channel_gone = True
        self.drop_plan()

    @property
    def save_can_wait(self) -> bool:
        """Whether a crash now would cost no more than a redrawing of the main messages."""
        return self.ledger.outline() == self._saved_outline

    async def save(self) -> None:
        """Save the ledger if it has changed. Raises `StoreFailed`."""
        self.ledger.revision = self.subject.state.revision
        text, outline = self.ledger.dump(), self.ledger.outline()
        if hash(text) != self._saved:
            self._saved = self._saved_outline = 0
            await self.subject.store.save_ledger(self.subject.state.id, text)
        self._saved, self._saved_outline = hash(text), outline
