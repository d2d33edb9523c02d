"""One game, running on the engine."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

from bot.clock import Waiters
from bot.engine.deadline import Deadline
from bot.engine.registry import Registry
from bot.engine.report import Report
from bot.engine.running import Running, Services
from bot.engine.store import Store, StoreFailed
from bot.table.deadlines import Facts, next_deadline, step_is_visible
from bot.table.draft import TableDraft
from bot.table.phases import Closing, Phase
from bot.table.state import TableState
from bot.table.time_limits import LEAST_DEALING_SECONDS, clamp_deadline

THINKING_SECONDS = 60


class Table(Running[TableState, TableDraft]):
    """One running game. It notes when each step became visible, and times the next from then."""

    noun = "game"

    def __init__(
        self,
        state: TableState,
        services: Services,
        store: Store[TableState, TableDraft],
        reveal_seconds: float,
    ) -> None:
        super().__init__(clamp_deadline(state, services.clock.now()), services, store)
        self._reveal_seconds = reveal_seconds
        self._shown_at: float | None = None
        self._held_up_at = self._changed_at = 0.0
        self._sent: Waiters[bool] = Waiters(services.clock)

    @property
    def appearance(self) -> Hashable:
        state, night = self.state, self.part_of and self.part_of.appearance
        cards_visible = state.phase is not Phase.PLAYING and state.cards_visible(self._services.clock.now())
        return state.revision, cards_visible, night

    @property
    def time_lost_until(self) -> float:
        """When a failure, a pause or a late deal last kept people from playing. That may be now."""
        now = self._services.clock.now()
        return now if self._is_held_up(self.state) else max(self.playable_since or now, self._held_up_at)

    @property
    def put_down(self) -> bool:
        """Whether its player has likely gone: it has no turn timer, and has not changed for a minute."""
        if self.state.phase is Phase.HOURGLASS:  # they are studying their card
            return False
        still_for = self._services.clock.now() - self._changed_at
        return self.state.kind.untimed_wait is not None and still_for > THINKING_SECONDS

    def is_moving(self, user_id: int) -> bool:
        """Say whether it is this person's turn, and they seem to be at the table."""
        state = self.state
        if state.phase is not Phase.PLAYING or state.game is None or state.paused or self.put_down:
            return False
        return state.game.active == state.seat_of(user_id) and state.game.active in state.present

    def draft(self) -> TableDraft:
        state = self.state
        if state.cards_unseen and state.kind.one_try and self._services.display.of(self).card_sent:
            state = replace(state, cards_unseen=False)  # though its hourglass is not turned yet
        return TableDraft(state, self._services.clock.now(), self._services.rng)

    async def until_sent(self, seconds: float) -> bool:
        """Wait this long at most for the cards or the invitation to be delivered or refused. False if not."""
        waiting = self.state.phase is Phase.DEALING or (self.state.is_invitation and not self._has_invited())
        return await self._sent.wait(seconds, False) if waiting else True

    def take_report(self, report: Report) -> None:
        visible = step_is_visible(self.state, report)
        if report.failing and not visible:
            self._shown_at = None
        elif visible and self._shown_at is None:
            self._shown_at = self._services.clock.now()
        super().take_report(report)
        if self._sent.waiting and self._has_invited():
            self._sent.answer_all(True)

    def _has_invited(self) -> bool:
        report = self.report
        return self.state.is_invitation and report.shown and not (report.calling or report.closed_dms)

    def _next_deadline(self) -> Deadline[TableDraft] | None:
        facts = Facts(self.report, self._reveal_seconds, self._shown_at, self.playable_since)
        return next_deadline(self.state, facts)

    def _after_commit(self, before: TableState) -> None:
        state, self._changed_at = self.state, self._services.clock.now()
        if (state.step_number, state.paused) != (before.step_number, before.paused):
            self._shown_at = None
        if self._is_held_up(before):
            self._held_up_at = self._services.clock.now()
        if (state.phase, state.paused) != (before.phase, before.paused):
            self._sent.answer_all(True)

    def _is_held_up(self, state: TableState) -> bool:
        overdue = self._services.clock.now() > (state.dealt_at or 0) + LEAST_DEALING_SECONDS
        return state.paused or (state.phase is Phase.DEALING and overdue)

    async def _after_a_bug(self) -> None:
        with suppress(StoreFailed):
            async with self.change() as draft:
                draft.close(Closing.UNREADABLE)


Tables = Registry[TableState, Table]
