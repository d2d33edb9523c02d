"""One night, running on the engine: its deadlines, and the games that it opens and follows.

Each step is committed before the next is taken, and can be taken again after a kill: the seating, then a
table's thread (found again by its name), then its game (which names the night), then its points.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.engine.deadline import (
    AT_ONCE,
    LEAST_SECONDS_TO_CLICK,
    LOOK_AGAIN_SECONDS,
    Deadline,
    extend_after_failure,
)
from bot.engine.registry import Registry
from bot.engine.running import RETRY_SECONDS, AnyRunning, Running, Services
from bot.engine.store import StoreFailed
from bot.engine.venue import ServerChannel
from bot.game.moves import Refused
from bot.night import announcing, rounds
from bot.night.state import EarlyEnd, NightDraft, NightState, Obstacle, Stage
from bot.night.time_limits import LOBBY_IDLE_SECONDS, ROUND_SECONDS, break_ends, clamp_deadline
from bot.table import ending, lobby
from bot.table.kinds import NightGame
from bot.table.phases import Closing
from bot.table.table import Table, Tables
from bot.table.time_limits import PAUSE_SECONDS

REFUSED_RETRY_SECONDS = 60.0  # Discord bans an address for looping on a 403
QUIET_SECONDS = 30  # with no further failure, after which the round's end is moved

_MISS = partial(rounds.end_early, why=EarlyEnd.MISSED)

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
        nights: "Nights",
        tables: Tables,
        open_thread: OpenThread,
    ) -> None:
        """Run a night, and follow those of its games that are already in `tables`."""
        super().__init__(clamp_deadline(state, services.clock.now()), services, nights.store)
        self._nights, self._tables, self._open_thread = nights, tables, open_thread
        self._games: dict[int, Table] = {}  # those of the round whose end is yet to be noted, by table
        self._open_at = 0.0  # when to ask for threads again
        self._post_at = 0.0  # when to try an announced night's lobby again
        self._opening: set[_Place] = set()
        self._maybe_made = {(state.round, index) for index in range(len(state.tables))}
        for game in tables:
            if isinstance(kind := game.state.kind, NightGame) and kind.night == state.id:
                self._follow(game, kind)

    def draft(self) -> NightDraft:
        return NightDraft(self.state, self._services.clock.now(), self._services.rng)

    @property
    def games(self) -> list[Table]:
        """The games of this round that the night has yet to note as over."""
        return list(self._games.values())

    def try_threads_again(self) -> None:
        self._open_at = 0
        self.set_alarm()

    def retry_messages(self) -> None:
        """Bring its messages up to date, even those that Discord refused, and those of its games too."""
        display = self._services.display
        display.of(self).retry()
        for game in self.keepers:
            if isinstance(game, Table):
                (display.of(game).retry if game.state.over else display.of(game).refresh)()

    def _after_commit(self, before: NightState) -> None:
        for index in [index for index in self._games if self.state.tables[index].done]:
            self._games.pop(index).release(self)
        if self.state.round != before.round:
            self._open_at = 0
        self.retry_messages()  # Discord sends no event when a permission returns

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
        unseen = state.announcement if state.yet_to_be_seen else None
        if unseen and announcing.missed_at(unseen) <= self._services.clock.time_of_day():
            return Deadline(AT_ONCE, _MISS)
        # All that is left deals cards or takes something from someone, so it waits until people can play.
        if since is None:
            return None
        if state.stage is Stage.ANNOUNCED:
            return self._opening_of_lobby()
        if unseen:
            if self.report.shown and not self.report.calling:
                return Deadline(AT_ONCE, announcing.note_seen)
            return Deadline(self._post_at, self._post_again)
        if state.stage is Stage.LOBBY:
            # An empty lobby was announced, and the failure may have kept out everyone whom it called.
            seconds = LEAST_SECONDS_TO_CLICK if state.members else LOBBY_IDLE_SECONDS
            ends = extend_after_failure(state.deadline, since, seconds)
            return Deadline(ends, partial(rounds.end_early, why=EarlyEnd.IDLE))
        if state.stage is Stage.BREAK:
            ends = extend_after_failure(break_ends(state), since, LEAST_SECONDS_TO_CLICK)
            return Deadline(ends, self._end_break)
        end = self._end_of_round(since)
        open_at = max(self._open_at, state.threads_at)
        return Deadline(open_at, self._open_tables) if self._to_open() and open_at < end.at else end

    def _opening_of_lobby(self) -> Deadline[NightDraft]:
        """Time an announced night's lobby. It waits for a night in its channel, and for earlier ones."""
        announcement, clock = self.state.announcement, self._services.clock
        assert announcement
        starts_at = announcement.starts_at - clock.skew()
        if starts_at > clock.now() + LOOK_AGAIN_SECONDS:
            return Deadline(clock.now() + LOOK_AGAIN_SECONDS, lambda _: None)
        if self._may_take_channel():
            return Deadline(starts_at, self._open_lobby, needs_discord=True)
        other = self._nights.in_channel(self.state.venue.channel_id)
        # It does not queue behind a lobby that cannot be posted, since its own could not be either.
        if other and not (other.state.yet_to_be_seen or announcement.queued):
            return Deadline(starts_at, announcing.queue)
        return Deadline(announcing.missed_at(announcement) - clock.skew(), _MISS)

    def _may_take_channel(self) -> bool:
        nights, channel_id = self._nights, self.state.venue.channel_id
        if nights.is_busy(channel_id):
            return nights.in_channel(channel_id) is self  # an earlier try could not be saved
        return announced_in(nights, channel_id)[:1] == [self]

    def _open_lobby(self, draft: NightDraft) -> None:
        self._nights.give_channel(self)
        announcing.open_lobby(draft)

    def _post_again(self, draft: NightDraft) -> None:
        """Post again a lobby that Discord refused. Nobody can click it yet, so no click would retry it."""
        self._post_at = draft.now + REFUSED_RETRY_SECONDS
        self.retry_messages()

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

    def _follow(self, game: Table, kind: NightGame) -> None:
        game.part_of = self
        self.keepers.add(game)  # its messages tell of the night, so that stays until they are final
        game.watchers.append(lambda: None if game.keepers else self.release(game))
        if kind.round == self.state.round and not self.state.tables[kind.table - 1].done:
            self._games[kind.table - 1] = game
            game.keepers.add(self)  # keeps it stored until the night has noted its result
            game.watchers.append(self.set_alarm)

    def _note_games(self, draft: NightDraft) -> None:
        rounds.note_games(draft, {index: game.state for index, game in self._games.items()})

    async def _score_games(self, draft: NightDraft) -> None:
        cutter = next((each.person for each in self.state.members if each.number == self.state.cut_by), None)
        for game in self._games.values():
            async with game.change() as game_draft:
                if self.state.early_end is EarlyEnd.CHANNEL_GONE:
                    game_draft.close(Closing.UNREACHABLE)
                else:
                    ending.cut_short(game_draft, cutter.user_id if cutter else None)
        self._note_games(draft)
        rounds.finish_cutting(draft)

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
        self._follow(game, kind)
        self._services.display.of(game).refresh()

    def _note_outage(self) -> float:
        """Note a failure, so that the round gets its time back. Return the seconds until the next try.

        Only failures in a round's first hour count, or it might never end.
        """
        if self._services.clock.now() < self.state.round_began_at + PAUSE_SECONDS:
            self._note_failure()
        return RETRY_SECONDS

    async def _show_obstacle(self, place: _Place, refusal: NoThread) -> None:
        with suppress(StoreFailed):
            async with self.change() as draft:
                if self._needs_game(place):
                    rounds.note_obstacle(draft, refusal.obstacle, refusal.wait)


Nights = Registry[NightState, Night]


def announced_in(nights: Nights, channel_id: int) -> list[Night]:
    """List the nights that are announced in a channel, soonest first."""
    starts = {
        night: (announcement.starts_at, night.state.id)
        for night in nights.waiting_for(channel_id)
        if (announcement := night.state.announcement)
    }
    return sorted(starts, key=starts.__getitem__)


def night_of(game: AnyRunning) -> NightState | None:
    """Give the state of the night that a game is part of, if there is one."""
    return game.part_of.state if isinstance(game.part_of, Night) else None
