"""Everything that can happen at a table. A `Change` is a draft, thrown away if a step is refused."""

from collections.abc import Callable, Collection
from dataclasses import replace
from random import Random
from typing import Any

from bot.computer.memory import Level, study, watch
from bot.computer.strategy import choose
from bot.game import moves, rules
from bot.game.chance import deal, roll
from bot.game.moves import Move, Refusal, Refused
from bot.game.pieces import MAX_PLAYERS, MIN_PLAYERS
from bot.game.state import Game, Step
from bot.game.view import public_view
from bot.table.state import Closing, Language, Nudge, Phase, Player, TableRefusal, TableState

LOBBY_IDLE_SECONDS = 600
DEALING_SECONDS = 120  # the hourglass is turned after this long even if some card is still on its way
PAUSE_SECONDS = 3600


class Change:
    def __init__(self, state: TableState, now: float, rng: Random) -> None:
        self.state = state
        self.now = now
        self.moves: list[Move] = []
        self._rng = rng

    # The lobby

    def join(self, user_id: int, language: Language) -> None:
        self._require_lobby()
        if self.state.seat_of(user_id) is not None:
            raise Refused(TableRefusal.ALREADY_SEATED)
        self._add(Player(user_id, language))

    def add_computer(self, user_id: int, level: Level) -> None:
        self._require_host_in_lobby(user_id)
        self._add(Player(None, level=level))

    def remove_computer(self, user_id: int) -> None:
        self._require_host_in_lobby(user_id)
        computers = [seat for seat, player in enumerate(self.state.players) if player.level]
        if not computers:
            raise Refused(TableRefusal.STALE)
        self._remove(computers[-1])

    def begin(self, user_id: int) -> None:
        self._require_host_in_lobby(user_id)
        if len(self.state.players) < MIN_PLAYERS:
            raise Refused(TableRefusal.TOO_FEW)
        game = deal(len(self.state.players), self.state.options.variant, self._rng)
        self._set(game=game, phase=Phase.DEALING, deadline=self.now + DEALING_SECONDS)
        for seat, player in enumerate(self.state.players):
            if player.level:
                memory = study(game.seats[seat].card, player.level, self._rng)
                self._set_player(seat, memory=memory, ready=True)

    # The hourglass

    def turn_hourglass(self, no_dm: Collection[int] = ()) -> None:
        if self.state.phase is Phase.DEALING:
            self._set(phase=Phase.HOURGLASS, deadline=self.now + self.state.options.hourglass)
            for seat in no_dm:
                self._set_player(seat, no_dm=True)

    def studying_seat(self, user_id: int) -> int:
        seat = self.seat(user_id)
        if not self.state.cards_visible(self.now):
            raise Refused(TableRefusal.HOURGLASS_OVER)
        return seat

    def ready(self, user_id: int) -> None:
        seat = self.studying_seat(user_id)
        if self.state.players[seat].ready:
            raise Refused(TableRefusal.ALREADY_READY)
        self._set_player(seat, ready=True)
        self._end_hourglass_if_all_ready()

    # Play

    def seat(self, user_id: int) -> int:
        """The seat of someone who is in a game under way."""
        seat = self._any_seat(user_id)
        if self.game.seats[seat].left:
            raise Refused(Refusal.HAS_LEFT)
        return seat

    def take_turn(self, user_id: int, move: Callable[[int], Move], stamp: int | None = None) -> None:
        seat = self.seat(user_id)
        if stamp is not None and stamp != self.state.stamp:
            raise Refused(TableRefusal.STALE)
        self.play(move(seat))

    def fill_field(self, user_id: int, field: int) -> None:
        """A click on a private board: the token in hand, or else a kept Multi."""
        seat = self.seat(user_id)
        holding = self.game.active == seat and self.game.hand is not None
        self.play(moves.Place(seat, field) if holding else moves.PlaceKept(seat, field))

    def play_computer(self) -> None:
        player = self.state.players[self.game.active]
        assert player.level and player.memory
        self.play(choose(public_view(self.game), player.memory, player.level, self._rng))

    def nudge(self) -> None:
        self._set(nudge=Nudge.SHOWN)

    def play(self, move: Move) -> None:
        before = self.game
        game = rules.play(before, move)
        self.moves.append(move)
        state = self.state
        deadline, nudge, stamp = state.deadline, state.nudge, state.stamp
        if game.step is Step.ROLL:  # H4
            dice = moves.Roll(roll(self._rng))
            self.moves.append(dice)
            game = rules.play(game, dice)
        # A Multi placed or a seat left out of turn is no step: the panel's buttons stay good.
        if (game.turn, game.step, game.matches) != (before.turn, before.step, before.matches):
            stamp += 1
            nudge = Nudge.DONE if nudge is Nudge.SHOWN else nudge
        if game.turn != before.turn:
            nudge = Nudge.PENDING
            deadline = self.now + (PAUSE_SECONDS if state.paused else state.options.turn_timer)
        phase = {Step.STUDY: state.phase, Step.OVER: Phase.FINISHED}.get(game.step, Phase.PLAYING)
        self._set(game=game, phase=phase, deadline=deadline, nudge=nudge, stamp=stamp)
        self._let_computers_watch(before)
        if not self.state.people:  # H13
            self._set(phase=Phase.CLOSED, closing=Closing.DESERTED)

    # Any phase

    def leave(self, user_id: int) -> None:
        seat = self._any_seat(user_id)
        if self.state.phase is Phase.LOBBY:
            self._remove(seat)
            if not self.state.people:
                self.close(Closing.DESERTED)
        else:
            self.play(moves.Leave(seat))
            self._end_hourglass_if_all_ready()

    def forget(self, user_id: int) -> None:
        seat = self.state.seat_of(user_id)
        if seat is not None:
            self._set_player(seat, user_id=None)

    def require_may_stop(self, user_id: int, moderator: bool) -> None:
        self._require_open()
        if not moderator and user_id != self.state.host:
            raise Refused(TableRefusal.MAY_NOT_STOP)

    def stop(self, user_id: int, moderator: bool) -> None:
        self.require_may_stop(user_id, moderator)
        self.close(Closing.STOPPED)

    def close(self, closing: Closing) -> None:
        if not self.state.over:
            self._set(phase=Phase.CLOSED, closing=closing)

    def pause(self) -> None:
        self._set_paused(True, PAUSE_SECONDS)

    def resume(self) -> None:
        self._set_paused(False, self.state.options.turn_timer)

    @property
    def game(self) -> Game:
        if self.state.game is None:
            raise Refused(Refusal.NOT_NOW)
        return self.state.game

    def _set_paused(self, paused: bool, seconds: float) -> None:
        if self.state.paused != paused and not self.state.over:
            # The lobby's and the hourglass's time runs on: a card must not outlive it.
            playing = self.state.phase is Phase.PLAYING
            self._set(paused=paused, deadline=self.now + seconds if playing else self.state.deadline)

    def _let_computers_watch(self, before: Game) -> None:
        for seat, player in enumerate(self.state.players):
            if player.level and player.memory:
                views = public_view(before), public_view(self.game)
                self._set_player(seat, memory=watch(player.memory, *views, player.level, self._rng))

    def _end_hourglass_if_all_ready(self) -> None:
        studying = self.state.phase in (Phase.DEALING, Phase.HOURGLASS)
        if studying and all(self.state.players[seat].ready for seat in self.state.people):
            self.play(moves.EndHourglass())

    def _any_seat(self, user_id: int) -> int:
        self._require_open()
        seat = self.state.seat_of(user_id)
        if seat is None:
            raise Refused(TableRefusal.NOT_SEATED)
        return seat

    def _require_open(self) -> None:
        if self.state.over:
            raise Refused(Refusal.GAME_OVER)

    def _require_lobby(self) -> None:
        self._require_open()
        if self.state.phase is not Phase.LOBBY:
            raise Refused(TableRefusal.ALREADY_BEGUN)

    def _require_host_in_lobby(self, user_id: int) -> None:
        self._require_lobby()
        if user_id != self.state.host:
            raise Refused(TableRefusal.HOST_ONLY)

    def _add(self, player: Player) -> None:
        if len(self.state.players) >= MAX_PLAYERS:
            raise Refused(TableRefusal.TABLE_FULL)
        self._set(players=(*self.state.players, player), deadline=self.now + LOBBY_IDLE_SECONDS)

    def _remove(self, seat: int) -> None:
        players = self.state.players
        self._set(players=players[:seat] + players[seat + 1 :], deadline=self.now + LOBBY_IDLE_SECONDS)

    def _set_player(self, seat: int, **changes: Any) -> None:
        players = list(self.state.players)
        players[seat] = replace(players[seat], **changes)
        self._set(players=tuple(players))

    def _set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
