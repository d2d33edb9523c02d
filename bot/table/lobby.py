"""Taking seats, and the deal."""

from dataclasses import replace

from bot.computer.memory import Level, study
from bot.game.chance import deal, deal_for_one, give_help
from bot.game.moves import Refused
from bot.game.pieces import MAX_PLAYERS, MIN_PLAYERS
from bot.game.rulings import LATEST_RULINGS
from bot.table import lesson, play
from bot.table.change import Change
from bot.table.deadlines import LOBBY_IDLE_SECONDS, LOBBY_LONGEST_SECONDS
from bot.table.luck import ScriptedLuck
from bot.table.phases import Closing, Phase
from bot.table.players import Computer, Person, Player
from bot.table.refusals import TableRefusal

HOST_IDLE_SECONDS = 120


def join(change: Change, person: Person) -> None:
    _require_lobby(change)
    if change.state.seat_of(person.user_id) is not None:
        raise Refused(TableRefusal.ALREADY_SEATED)
    if person.user_id in change.state.removed:
        raise Refused(TableRefusal.REMOVED)
    _add(change, person)


def set_help(change: Change, user_id: int, helped: bool) -> None:
    """H14."""
    _require_lobby(change)
    seat = change.seat(user_id)
    change.set_player(seat, helped=helped)
    if seat == change.state.host:
        change.set(host_acted_at=change.now)


def removable(change: Change, user_id: int) -> list[int]:
    """The user ids that this person may remove."""
    _act_as_host(change, user_id)
    others = [person.user_id for person in change.state.people.values() if person.user_id != user_id]
    if not others:
        raise Refused(TableRefusal.NOBODY_TO_REMOVE)
    return others


def remove_person(change: Change, user_id: int, removed: int) -> None:
    if removed not in removable(change, user_id):
        raise Refused(TableRefusal.STALE)
    vacate(change, change.seat(removed))
    change.set(removed=(*change.state.removed, removed))


def add_computer(change: Change, user_id: int, level: Level) -> None:
    _act_as_host(change, user_id)
    _add(change, Computer(level))


def remove_computer(change: Change, user_id: int) -> None:
    _act_as_host(change, user_id)
    computers = [seat for seat, player in enumerate(change.state.players) if isinstance(player, Computer)]
    if not computers:
        raise Refused(TableRefusal.STALE)
    vacate(change, computers[-1])


def vacate(change: Change, seat: int) -> None:
    players = change.state.players
    if seat == change.state.host:
        change.set(host_acted_at=change.now)  # the new host gets their own two minutes
    _seat(change, players[:seat] + players[seat + 1 :])
    if not change.state.people:
        change.close(Closing.DESERTED)


def begin(change: Change, user_id: int) -> None:
    _require_lobby(change)
    host_is_idle = change.now >= change.state.host_acted_at + HOST_IDLE_SECONDS
    if change.seat(user_id) != change.state.host and not host_is_idle:
        raise Refused(TableRefusal.HOST_BEGINS)
    if len(change.state.players) < MIN_PLAYERS:
        raise Refused(TableRefusal.TOO_FEW)
    deal_cards(change)


def deal_cards(change: Change) -> None:
    players, rng = change.state.players, change.rng("deal")
    variant = change.state.options.variant
    if isinstance(change.state.setup.luck, ScriptedLuck):
        game = lesson.deal(rng)
    else:
        game = deal(len(players), variant, rng) if len(players) > 1 else deal_for_one(variant, rng)
    game = replace(game, rulings=LATEST_RULINGS)
    game = give_help(game, [seat for seat, person in change.state.people.items() if person.helped])
    memories = tuple(
        study(seat.card, player.level, rng) if isinstance(player, Computer) else None
        for seat, player in zip(game.seats, players, strict=True)
    )
    change.set(game=game, memories=memories, removed=(), dealt_at=change.now)
    play.hold_hourglass(change)


def _add(change: Change, player: Player) -> None:
    if len(change.state.players) >= MAX_PLAYERS:
        raise Refused(TableRefusal.TABLE_FULL)
    _seat(change, (*change.state.players, player))


def _seat(change: Change, players: tuple[Player, ...]) -> None:
    opened_at = change.state.opened_at or change.now
    deadline = min(change.now + LOBBY_IDLE_SECONDS, opened_at + LOBBY_LONGEST_SECONDS)
    change.set(players=players, opened_at=opened_at, deadline=deadline)


def _require_lobby(change: Change) -> None:
    change.require_open()
    if change.state.phase is not Phase.LOBBY:
        raise Refused(TableRefusal.ALREADY_BEGUN)


def _act_as_host(change: Change, user_id: int) -> None:
    _require_lobby(change)
    if change.state.seat_of(user_id) != change.state.host:
        raise Refused(TableRefusal.HOST_ONLY)
    change.set(host_acted_at=change.now)
