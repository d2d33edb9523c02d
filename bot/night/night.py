"""One night, running on the engine: its deadlines, and the games that it opens and follows.

Each step is committed before the next is taken, and can be taken again after a kill: the seating, then a
table's thread (found again by its name), then its game (which names the night), then its points.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.engine.deadline import AT_ONCE, LEAST_SECONDS_TO_CLICK, Deadline, extend_after_failure
from bot.engine.registry import Registry
from bot.engine.running import RETRY_SECONDS, Running, Services
from bot.engine.store import Store, StoreFailed
from bot.engine.venue import ServerChannel
from bot.game.moves import Refused
from bot.night import rounds
from bot.night.state import EarlyEnd, NightDraft, NightState, Obstacle, Stage
from bot.night.time_limits import ROUND_SECONDS, break_ends, clamp_deadline
from bot.table import ending, lobby
from bot.table.kinds import NightGame
from bot.table.phases import Closing
from bot.table.table import Table, Tables
from bot.table.time_limits import PAUSE_SECONDS

REFUSED_RETRY_SECONDS = 60.0  # Discord bans an address for looping on a 403
QUIET_SECONDS = 30  # how long after a failure the round's end is moved

_Place = tuple[int, int]  # a round, and the index of a table in it

# Gives the id of a thread for a table of the present round, by its number, or raises `NoThread`.
# The flag says that an earlier attempt may have made it.
OpenThread = Callable[["Night", int, bool], Awaitable[int]]


class NoThread(Exception):
    """Discord gave no thread because of this obstacle, and may have asked for a wait of so many seconds."""

    def __init__(self, obstacle: Obstacle, wait: float = 0) -> None:
        self.obstacle, self.wait = obstacle, wait


class Night(Running[NightState, NightDraft]):
    noun = "night"

    def __init__(
        self,
        state: NightState,
        services: Services,
        store: Store[NightState, NightDraft],
        tables: Tables,
        open_thread: OpenThread,
    ) -> None:
        """Run a night, and follow those of its games that are already in `tables`."""
        super().__init__(clamp_deadline(state, services.clock.now()), services, store)
        self._tables, self._open_thread = tables, open_thread
        self._games: dict[int, Table] = {}  # those of the round whose end is yet to be noted, by table
        self._open_at = 0.0  # when to ask for threads again
        self._opening: set[_Place] = set()
        self._maybe_made = {(state.round, index) for index in range(len(state.tables))}
        for game in tables:
            kind = game.state.kind
            if isinstance(kind, NightGame) and (kind.night, kind.round) == (state.id, state.round):
                self._follow(kind.table - 1, game)

    def draft(self) -> NightDraft:
        return NightDraft(self.state, self._services.clock.now(), self._services.rng)

    def try_threads_again(self) -> None:
        self._open_at = 0
        self.set_alarm()

    def _after_commit(self, before: NightState) -> None:
        for index in [index for index in self._games if self.state.tables[index].done]:
            self._games.pop(index).release(self)
        if self.state.round != before.round:
            self._open_at = 0
        self._services.display.of(self).retry()  # Discord sends no event when a permission returns

    # Deadlines

    def _next_deadline(self) -> Deadline[NightDraft] | None:
        state, since = self.state, self.playable_since
        if self.report.gone and state.early_end is not EarlyEnd.CHANNEL_GONE:
            return Deadline(AT_ONCE, partial(rounds.end_early, why=EarlyEnd.CHANNEL_GONE))
        self._note_games(noted := self.draft())
        if noted.state != state:
            return Deadline(AT_ONCE, self._note_games)
        if state.cutting:
            return Deadline(AT_ONCE, self._score_games)
        # All that is left deals cards or takes something from someone, so it waits until people can play.
        if since is None:
            return None
        if state.stage is Stage.LOBBY:
            ends = extend_after_failure(state.deadline, since, LEAST_SECONDS_TO_CLICK)
            return Deadline(ends, partial(rounds.end_early, why=EarlyEnd.IDLE))
        if state.stage is Stage.BREAK:
            ends = extend_after_failure(break_ends(state), since, LEAST_SECONDS_TO_CLICK)
            return Deadline(ends, self._end_break)
        end = self._end_of_round(since)
        open_at = max(self._open_at, state.threads_at)
        return Deadline(open_at, self._open_tables) if self._to_open() and open_at < end.at else end

    def _end_of_round(self, since: float) -> Deadline[NightDraft]:
        """Time the round's end. It starts afresh after a failure at the night or at any of its games."""
        state, since = self.state, max([since, *(game.time_lost_until for game in self._games.values())])
        ends = extend_after_failure(state.deadline, since, ROUND_SECONDS)
        if ends > state.deadline:
            quiet_at = min(state.deadline, since + QUIET_SECONDS)
            return Deadline(quiet_at, partial(rounds.extend_round, ends=ends))
        return Deadline(ends, partial(rounds.cut_round, number=state.round), needs_discord=True)

    def _end_break(self, draft: NightDraft) -> None:
        try:
            rounds.begin_round(draft, self._tables.has_room_for)
        except Refused:
            rounds.end_early(draft, EarlyEnd.TOO_FEW)

    # Following the games

    def _follow(self, index: int, game: Table) -> None:
        if not self.state.tables[index].done:
            self._games[index] = game
            game.keepers.add(self)  # keeps it stored until the night has noted its result
            game.watchers.append(self.set_alarm)

    def _note_games(self, draft: NightDraft) -> None:
        rounds.note_games(draft, {index: game.state for index, game in self._games.items()})

    async def _score_games(self, draft: NightDraft) -> None:
        for game in self._games.values():
            async with game.change() as game_draft:
                if self.state.early_end is EarlyEnd.CHANNEL_GONE:
                    game_draft.close(Closing.UNREACHABLE)
                else:
                    ending.score_as_it_stands(game_draft)
        self._note_games(draft)
        rounds.call_off(draft, [index for index, table in enumerate(draft.state.tables) if table.unopened])

    # Opening the games

    def _to_open(self) -> list[_Place]:
        places = ((self.state.round, index) for index in range(len(self.state.tables)))
        return [place for place in places if self._needs_game(place) and place not in self._opening]

    def _needs_game(self, place: _Place) -> bool:
        state, (number, index) = self.state, place
        going_on = state.stage is Stage.ROUND and state.round == number and not state.cutting
        return going_on and state.tables[index].unopened and index not in self._games

    def _open_tables(self, _draft: NightDraft) -> None:
        """Open each table in a task of its own, outside the lock, so that no click waits for Discord."""
        for place in self._to_open():
            self._opening.add(place)
            self._services.tasks.spawn(self._open_table(place))

    async def _open_table(self, place: _Place) -> None:
        index, wait = place[1], REFUSED_RETRY_SECONDS
        maybe_made = place in self._maybe_made
        self._maybe_made.add(place)
        try:
            thread_id = self.state.tables[index].thread_id
            thread_id = thread_id or await self._open_thread(self, index + 1, maybe_made)
            while self._needs_game(place):
                async with self.change() as draft:
                    await self._take_step_to_open(draft, place, thread_id)
            wait = 0
        except StoreFailed:
            wait = self._note_outage()
        except NoThread as refusal:
            if refusal.obstacle is Obstacle.OUTAGE:
                wait = self._note_outage()
            await self._show_obstacle(place, refusal)
            wait = min(wait, refusal.wait or wait)
        finally:
            if wait:
                self._open_at = self._services.clock.now() + wait
            self._opening.discard(place)
            if not self._services.tasks.stopped:
                self.set_alarm()

    async def _take_step_to_open(self, draft: NightDraft, place: _Place, thread_id: int) -> None:
        """Save the thread and the seats, or once they are saved deal the game.

        It is dealt under the night's lock, so that nobody is seated who has just asked to be forgotten.
        """
        state, index = self.state, place[1]
        if not self._needs_game(place):
            return
        rounds.give_thread(draft, index, thread_id)
        if draft.state != state:
            return
        if self._tables.is_busy(thread_id):  # someone has opened a game of their own there
            rounds.call_off(draft, [index])
            return
        thread = ServerChannel(state.venue.guild_id, thread_id)
        kind = NightGame(thread, state.options, state.id, state.round, index + 1, state.venue.url)
        players = [state.playing[number] for number in state.tables[index].seats]
        game = await self._tables.open(lobby.new_game(kind, players, draft.now, draft.rng))
        self._follow(index, game)
        self._services.display.of(game).refresh()

    def _note_outage(self) -> float:
        """Give the round its time back, for an hour at most or it might never end. Return the wait."""
        if self._services.clock.now() < self.state.round_began_at + PAUSE_SECONDS:
            self._note_failure()
        return RETRY_SECONDS

    async def _show_obstacle(self, place: _Place, refusal: NoThread) -> None:
        with suppress(StoreFailed):
            async with self.change() as draft:
                if self._needs_game(place):
                    rounds.note_obstacle(draft, refusal.obstacle, refusal.wait)


Nights = Registry[NightState, Night]
