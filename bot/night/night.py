"""One running night: its lock, its commit, its timer and its tables.

Each step is committed before the next is taken, and can be taken again after a kill: the seating, then a
table's thread (found again by its name), then its game (which names the night), then its points.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.clock import Alarm
from bot.game.moves import Refused
from bot.night import rounds
from bot.night.deadlines import Deadline, Due, Facts, next_deadline
from bot.night.services import NightServices, NoThread
from bot.night.state import EarlyEnd, NightState, Stage
from bot.table import ending, lobby
from bot.table.phases import Closing
from bot.table.refusals import TableRefusal
from bot.table.setup import NightTable, Setup, Venue
from bot.table.store import StoreFailed
from bot.table.table import RETRY_SECONDS, Table

log = logging.getLogger(__name__)

REFUSED_RETRY_SECONDS = 60  # Discord bans an address for looping on a 403

Edit = Callable[[NightState], NightState]
_Slot = tuple[int, int]  # a round, and the index of a table in it


class Night:
    def __init__(self, state: NightState, services: NightServices) -> None:
        self.state = state
        self._services = services
        self._lock = asyncio.Lock()
        self._alarm = Alarm(services.clock, services.tasks, self._next_time, self._meet_deadline)
        self._channel_gone = False
        self._open_at = 0.0
        self._opening: set[_Slot] = set()
        self._maybe_made = {(state.round, index) for index in range(len(state.matches))}
        self._tables: dict[int, Table] = {  # the present round's, by index
            place.table - 1: table
            for table in services.tables
            if (place := table.state.setup.night) and (place.night, place.round) == (state.id, state.round)
        }

    async def change(self, edit: Edit) -> None:
        """Commit the edit, then show it. Raises `Refused`, and then nothing has changed."""
        async with self._lock:
            await self._commit(edit(self.state))

    async def note_tables(self) -> None:
        await self.change(self._with_news)

    def with_next_round(self, state: NightState) -> NightState:
        services = self._services
        busy = {n for n, person in state.playing.items() if not services.tables.has_room_for(person.user_id)}
        return rounds.begin_round(state, busy, services.rng, services.clock.now())

    def try_threads_again(self) -> None:
        self._open_at = 0
        self.schedule()

    def lose_channel(self) -> None:
        if not self._channel_gone:
            self._channel_gone = True
            self.schedule()

    async def _commit(self, after: NightState) -> None:
        before = self.state
        if after == before:
            return
        after = replace(after, revision=before.revision + 1)
        try:
            await self._services.store.save(after)
        except StoreFailed as failure:
            log.error("night %d: not saved: %s", before.id, failure)
            raise Refused(TableRefusal.NOT_SAVED) from failure
        self.state = after
        if after.round != before.round:
            self._tables, self._open_at = {}, 0
        if after.stage is not before.stage:
            log.info("night %d: %s (%d of %d)", after.id, after.stage, after.round, after.length)
        self.schedule()
        self._services.display.show_night(after)

    def _with_news(self, state: NightState) -> NightState:
        tables = {index: table.state for index, table in self._tables.items()}
        return rounds.note_tables(state, tables, self._services.clock.now())

    # The timer

    def schedule(self) -> None:
        self._alarm.schedule()

    def _next_time(self) -> float | None:
        deadline = self._next_deadline()
        return deadline.at if deadline else None

    def _next_deadline(self) -> Deadline | None:
        if self._services.closing:
            return None
        facts = Facts(
            self._services.listening_since(self.state.venue.guild_id),
            news=self._with_news(self.state) != self.state,
            open_at=self._open_at if self._to_open() else None,
            channel_gone=self._channel_gone,
        )
        return next_deadline(self.state, facts)

    async def _meet_deadline(self) -> None:
        try:
            async with self._lock:
                deadline = self._next_deadline()  # a click may have taken the lock first
                if deadline and self._alarm.has_come(deadline.at):
                    await self._commit(await self._do(deadline.due))
        except Refused:
            self._alarm.wait(RETRY_SECONDS)
        except Exception:
            log.exception("night %d: cannot go on for now", self.state.id)
            self._alarm.wait(REFUSED_RETRY_SECONDS)

    async def _do(self, due: Due) -> NightState:
        state = self.state
        match due:
            case Due.GIVE_UP:
                return rounds.end_early(state, EarlyEnd.CHANNEL_GONE)
            case Due.NOTE_TABLES:
                return self._with_news(state)
            case Due.CLOSE_LOBBY:
                return rounds.end_early(state, EarlyEnd.IDLE)
            case Due.CALL_TIME:
                return rounds.cut_round(state, state.round)
            case Due.SCORE_TABLES:
                return await self._score_tables()
            case Due.BEGIN_ROUND:
                with suppress(Refused):
                    return self.with_next_round(state)
                return rounds.end_early(state, EarlyEnd.TOO_FEW)
            case Due.OPEN_TABLES:
                for index in self._to_open():
                    self._opening.add((state.round, index))
                    self._services.tasks.spawn(self._open_table(state, index))
                return state

    # The tables

    async def _score_tables(self) -> NightState:
        for table in self._tables.values():
            if self.state.early_end is EarlyEnd.CHANNEL_GONE:
                await table.change(lambda change: change.close(Closing.UNREACHABLE))
            else:
                await table.change(ending.score_as_it_stands)
        state = self._with_news(self.state)
        unopened = [index for index, match in enumerate(state.matches) if match.unopened]
        return rounds.call_off(state, unopened, self._services.clock.now())

    def _to_open(self) -> list[int]:
        return [
            index
            for index in range(len(self.state.matches))
            if self._is_wanted((self.state.round, index)) and (self.state.round, index) not in self._opening
        ]

    def _is_wanted(self, slot: _Slot) -> bool:
        state, (number, index) = self.state, slot
        going_on = state.stage is Stage.ROUND and state.round == number and not state.cutting
        return going_on and state.matches[index].unopened and index not in self._tables

    async def _open_table(self, state: NightState, index: int) -> None:
        slot, wait = (state.round, index), REFUSED_RETRY_SECONDS
        try:
            maybe_made = slot in self._maybe_made
            self._maybe_made.add(slot)
            # Not under the lock: clicks must not wait for Discord.
            thread_id = state.matches[index].thread_id or await self._services.display.open_thread(
                state, index + 1, maybe_made=maybe_made
            )
            async with self._lock:
                if self._is_wanted(slot):
                    await self._commit(
                        rounds.give_thread(self.state, index, thread_id, self._services.clock.now())
                    )
                if self._is_wanted(slot):
                    await self._deal(index, thread_id)
            wait = 0
        except NoThread as failure:
            if obstacle := failure.obstacle:
                with suppress(Refused):
                    await self.change(lambda s: replace(s, obstacle=obstacle) if self._is_wanted(slot) else s)
            else:
                wait = RETRY_SECONDS
        except Refused:
            wait = RETRY_SECONDS
        finally:
            if wait:
                self._open_at = self._services.clock.now() + wait
            self._opening.discard(slot)
            if not self._services.tasks.stopped:
                self.schedule()

    async def _deal(self, index: int, thread_id: int) -> None:
        """Under the lock, so that nobody is seated who has just asked to be forgotten."""
        state, services = self.state, self._services
        if services.tables.is_busy(thread_id):  # someone has opened a game of their own there
            await self._commit(rounds.call_off(state, [index], services.clock.now()))
            return
        place = NightTable(state.id, state.round, index + 1, services.display.standings_url(state))
        setup = Setup(Venue(state.venue.guild_id, thread_id), state.options, night=place)
        players = [state.playing[number] for number in state.matches[index].seats]
        table = self._tables[index] = await services.tables.open(setup, players, first=lobby.deal_cards)
        services.display.show_table(table)
