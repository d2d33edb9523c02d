"""A new table, the edits of its lobby, and the deal."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from bot.computer.memory import Level, study
from bot.game.chance import give_help
from bot.game.moves import Refused
from bot.game.pieces import MAX_PLAYERS, MIN_PLAYERS
from bot.game.rulings import LATEST_RULINGS
from bot.table import play
from bot.table.draft import TableDraft
from bot.table.kinds import GameKind
from bot.table.phases import Closing, Phase
from bot.table.players import Computer, Person, Player
from bot.table.refusals import TableRefusal
from bot.table.state import TableState
from bot.table.time_limits import HOST_IDLE_SECONDS, LOBBY_IDLE_SECONDS, LOBBY_LONGEST_SECONDS


def new_lobby(kind: GameKind, players: Sequence[Player], now: float) -> TableState:
    deadline = now + (kind.untimed_wait or LOBBY_IDLE_SECONDS)
    return TableState(0, kind, tuple(players), deadline, opened_at=now, host_acted_at=now, cards_unseen=True)


def new_game(kind: GameKind, players: Sequence[Player], now: float, rng: Random) -> TableState:
    """Make a table that skips the lobby, with its cards already dealt."""
    draft = TableDraft(new_lobby(kind, players, now), now, rng)
    _deal_cards(draft)
    return draft.state


def take_back_card(draft: TableDraft) -> None:
    """Turn a game whose card is late into an invitation, since its player may no longer be watching."""
    state = draft.state
    if state.cards_unseen:
        draft.state = replace(new_lobby(state.kind, state.players, draft.now), id=state.id)


def join(draft: TableDraft, person: Person) -> None:
    require_lobby(draft)
    if draft.state.seat_of(person.user_id) is not None:
        raise Refused(TableRefusal.ALREADY_SEATED)
    if person.user_id in draft.state.removed:
        raise Refused(TableRefusal.REMOVED)
    _add(draft, person)


def set_help(draft: TableDraft, user_id: int, helped: bool) -> None:
    """Choose whether this person plays with their card open (H14)."""
    require_lobby(draft)
    seat = draft.seat(user_id)
    draft.put_person(seat, replace(draft.state.people[seat], helped=helped))
    if seat == draft.state.host_seat:
        _restart_hosts_time(draft)


def removable(draft: TableDraft, user_id: int) -> list[int]:
    """List the user ids that this person may remove from the lobby."""
    _act_as_host(draft, user_id)
    others = [person.user_id for person in draft.state.people.values() if person.user_id != user_id]
    if not others:
        raise Refused(TableRefusal.NOBODY_TO_REMOVE)
    return others


def remove_person(draft: TableDraft, user_id: int, removed: int) -> None:
    if removed not in removable(draft, user_id):
        raise Refused(TableRefusal.SEAT_IS_FREE)
    vacate(draft, draft.seat(removed))
    draft.state = replace(draft.state, removed=(*draft.state.removed, removed))


def add_computer(draft: TableDraft, user_id: int, level: Level) -> None:
    _act_as_host(draft, user_id)
    _add(draft, Computer(level))


def remove_computer(draft: TableDraft, user_id: int) -> None:
    _act_as_host(draft, user_id)
    computers = [seat for seat, player in enumerate(draft.state.players) if isinstance(player, Computer)]
    if not computers:
        raise Refused(TableRefusal.SEAT_IS_FREE)
    vacate(draft, computers[-1])


def vacate(draft: TableDraft, seat: int) -> None:
    """Remove a seat from the lobby, and close the lobby if no person is left."""
    players = draft.state.players
    if seat == draft.state.host_seat:
        _restart_hosts_time(draft)  # the new host gets their own two minutes
    _set_players(draft, players[:seat] + players[seat + 1 :])
    if not draft.state.people:
        draft.close(Closing.DESERTED)


def begin(draft: TableDraft, user_id: int) -> None:
    require_lobby(draft)
    host_is_idle = draft.now >= draft.state.host_acted_at + HOST_IDLE_SECONDS
    if draft.seat(user_id) != draft.state.host_seat and not host_is_idle:
        raise Refused(TableRefusal.HOST_BEGINS)
    if len(draft.state.players) < MIN_PLAYERS:
        raise Refused(TableRefusal.TOO_FEW)
    _deal_cards(draft)


def _deal_cards(draft: TableDraft) -> None:
    state, rng = draft.state, draft.rng_for("deal")
    game = replace(state.kind.deal(len(state.players), state.options.variant, rng), rulings=LATEST_RULINGS)
    game = give_help(game, [seat for seat, person in state.people.items() if person.helped])
    memories = tuple(
        study(seat.card, player.level, rng) if isinstance(player, Computer) else None
        for seat, player in zip(game.seats, state.players, strict=True)
    )
    draft.state = replace(state, game=game, memories=memories, removed=(), dealt_at=draft.now)
    play.hold_hourglass(draft)


def _add(draft: TableDraft, player: Player) -> None:
    if len(draft.state.players) >= MAX_PLAYERS:
        raise Refused(TableRefusal.TABLE_FULL)
    _set_players(draft, (*draft.state.players, player))


def _set_players(draft: TableDraft, players: tuple[Player, ...]) -> None:
    opened_at = draft.state.opened_at or draft.now
    deadline = min(draft.now + LOBBY_IDLE_SECONDS, opened_at + LOBBY_LONGEST_SECONDS)
    draft.state = replace(draft.state, players=players, opened_at=opened_at, deadline=deadline)


def require_lobby(draft: TableDraft) -> None:
    draft.require_open()
    if draft.state.phase is not Phase.LOBBY:
        raise Refused(TableRefusal.ALREADY_BEGUN)


def _act_as_host(draft: TableDraft, user_id: int) -> None:
    require_lobby(draft)
    if draft.state.seat_of(user_id) != draft.state.host_seat:
        raise Refused(TableRefusal.HOST_ONLY)
    _restart_hosts_time(draft)


def _restart_hosts_time(draft: TableDraft) -> None:
    draft.state = replace(draft.state, host_acted_at=draft.now)
