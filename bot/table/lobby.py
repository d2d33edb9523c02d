"""Taking seats, and the deal."""

from dataclasses import replace

from bot.computer.memory import Level, study
from bot.game.chance import deal
from bot.game.moves import Refused
from bot.game.pieces import MAX_PLAYERS, MIN_PLAYERS
from bot.game.rulings import LATEST_RULINGS
from bot.table.change import Change
from bot.table.deadlines import DEALING_SECONDS, LOBBY_IDLE_SECONDS
from bot.table.phases import Closing, Phase
from bot.table.players import Computer, Person, Player
from bot.table.refusals import TableRefusal


def join(change: Change, person: Person) -> None:
    _require_lobby(change)
    if change.state.seat_of(person.user_id) is not None:
        raise Refused(TableRefusal.ALREADY_SEATED)
    _add(change, person)


def add_computer(change: Change, user_id: int, level: Level) -> None:
    _require_host(change, user_id)
    _add(change, Computer(level))


def remove_computer(change: Change, user_id: int) -> None:
    _require_host(change, user_id)
    computers = [seat for seat, player in enumerate(change.state.players) if isinstance(player, Computer)]
    if not computers:
        raise Refused(TableRefusal.STALE)
    vacate(change, computers[-1])


def vacate(change: Change, seat: int) -> None:
    players = change.state.players
    change.set(players=players[:seat] + players[seat + 1 :], deadline=change.now + LOBBY_IDLE_SECONDS)
    if not change.state.people:
        change.close(Closing.DESERTED)


def begin(change: Change, user_id: int) -> None:
    _require_host(change, user_id)
    if len(change.state.players) < MIN_PLAYERS:
        raise Refused(TableRefusal.TOO_FEW)
    deal_cards(change)


def deal_cards(change: Change) -> None:
    players, rng = change.state.players, change.rng("deal")
    game = replace(deal(len(players), change.state.options.variant, rng), rulings=LATEST_RULINGS)
    memories = tuple(
        study(seat.card, player.level, rng) if isinstance(player, Computer) else None
        for seat, player in zip(game.seats, players, strict=True)
    )
    change.set(game=game, memories=memories, phase=Phase.DEALING, deadline=change.now + DEALING_SECONDS)


def _add(change: Change, player: Player) -> None:
    if len(change.state.players) >= MAX_PLAYERS:
        raise Refused(TableRefusal.TABLE_FULL)
    change.set(players=(*change.state.players, player), deadline=change.now + LOBBY_IDLE_SECONDS)


def _require_lobby(change: Change) -> None:
    change.require_open()
    if change.state.phase is not Phase.LOBBY:
        raise Refused(TableRefusal.ALREADY_BEGUN)


def _require_host(change: Change, user_id: int) -> None:
    _require_lobby(change)
    if change.state.seat_of(user_id) != change.state.host:
        raise Refused(TableRefusal.HOST_ONLY)
