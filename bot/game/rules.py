"""The rules of play, as one function from position to position. R and H numbers refer to docs/rules.md."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bot.game import moves
from bot.game.moves import Move, Refusal, Refused, TurnMove
from bot.game.pieces import COLOURS, Luck, Token, empty_fields
from bot.game.rulings import RULINGS
from bot.game.state import Ending, Face, Game, Seat, Step

# Public names, kept for other programs. The rules below use each game's own rulings instead.
QUIET_ROUNDS_TO_END = RULINGS[1].quiet_rounds_to_end
LOST_TURNS_TO_LEAVE = RULINGS[1].lost_turns_in_a_row

_WAITING_FOR = {
    Step.REVEAL: Refusal.REVEALING,
    Step.DECIDE: Refusal.TOKEN_IN_HAND,
    Step.PLACE: Refusal.TOKEN_IN_HAND,
    Step.DECLARE: Refusal.NAME_A_COLOUR,
}


def play(game: Game, move: Move) -> Game:
    """Return the position after the move, or raise `Refused`."""
    _require(game.step is not Step.OVER, Refusal.GAME_OVER)
    match move:
        case moves.EndHourglass():
            _require(game.step is Step.STUDY)
            return _start_turn(replace(game, quiet_rounds=1), _seats_from(game, 0)[0])
        case moves.Roll(dice):
            _require(game.step is Step.ROLL)
            return replace(game, dice=dice, step=Step.PICK)
        case moves.Cover():
            _require(game.step is Step.REVEAL)
            return _next_match(_cover_misses(game))
        case moves.TimeOut():
            _require(game.step not in (Step.STUDY, Step.ROLL, Step.REVEAL))
            return _time_out(game)
        case moves.CutShort():
            return _finish(_cover_misses(game), Ending.CUT_SHORT)
    _require(not game.seats[move.seat].left, Refusal.HAS_LEFT)
    if isinstance(move, moves.Leave):
        return _leave(game, move.seat)
    if isinstance(move, moves.ComeBack):
        return _come_back(game, move.seat)
    _require(game.step is not Step.STUDY, Refusal.STILL_STUDYING)
    if isinstance(move, moves.PlaceKept):
        return _place_kept(game, move.seat, move.field)
    _require(game.step is not Step.REVEAL, Refusal.REVEALING)
    _require(move.seat == game.active, Refusal.NOT_YOUR_TURN)
    return _take_turn(game, move)


def _take_turn(game: Game, move: TurnMove) -> Game:
    pstro_face = game.dice is not None and game.dice.luck is Luck.PSTRO
    match game.step, move:
        case Step.PICK, moves.Flip(slot=slot) if pstro_face:  # R8
            return replace(_pick(game, slot), step=Step.SECOND_PICK)
        case ((Step.PICK | Step.SECOND_PICK), moves.Flip(slot=slot)):  # R7–R9
            return _after_picks(_pick(game, slot))
        case Step.SECOND_PICK, moves.Pass():  # H6
            return _after_picks(game)
        case ((Step.DECIDE | Step.PLACE), moves.Place(field=field)):  # R10 Board
            placed = _put_on_board(game, game.active, field, game.pool[game.matches[0]])
            return _next_match(_release_hand(placed, Face.GONE))
        case Step.DECIDE, moves.Keep() if game.hand is Token.MULTI:  # R10 Multi
            return _next_match(_keep(game))
        case Step.DECIDE, moves.Pass() if pstro_face:  # H6
            return _next_match(_release_hand(game, Face.DOWN))
        case Step.DECIDE, moves.Exchange():  # R10 Exchange
            game = _release_hand(game, Face.UP)
            return replace(game, step=Step.DECLARE) if Face.DOWN in game.faces else _next_match(game)  # H8
        case Step.DECLARE, moves.Declare(colour=colour) if colour in COLOURS:
            return replace(game, step=Step.GUESS, named=colour)
        case Step.GUESS, moves.Flip(slot=slot):
            return _guess(game, slot)
    raise Refused(_WAITING_FOR.get(game.step, Refusal.NOT_NOW))


def _pick(game: Game, slot: int) -> Game:
    _require(slot not in game.misses + game.matches, Refusal.ALREADY_PICKED)  # H6
    faces = _turn_up(game, slot)
    if game.dice is not None and game.dice.allow(game.pool[slot]):
        return replace(game, faces=faces, matches=(*game.matches, slot))
    return replace(game, faces=faces, misses=(*game.misses, slot))


def _guess(game: Game, slot: int) -> Game:
    faces = _turn_up(game, slot)
    # This also rules out the token just put back and a second match in hand (H6): both lie face up.
    _require(game.faces[slot] is Face.DOWN, Refusal.NEEDS_FACE_DOWN)
    if game.pool[slot].matches(game.named):
        return replace(game, faces=faces, matches=(slot, *game.matches), step=Step.PLACE)  # H7
    return replace(game, faces=faces, misses=(slot,), step=Step.REVEAL)


def _after_picks(game: Game) -> Game:
    return replace(game, step=Step.REVEAL) if game.misses else _next_match(game)  # H6


def _next_match(game: Game) -> Game:
    if game.matches and not game.seats[game.active].full:
        return replace(game, step=Step.DECIDE, named=None)
    game = _with_seat(game, game.active, lost_turns=0) if game.seats[game.active].lost_turns else game
    return _end_turn(game)  # H8: what is left over stays face up


def _keep(game: Game) -> Game:
    return _release_hand(_with_seat(game, game.active, kept=game.seats[game.active].kept + 1), Face.GONE)


def _place_kept(game: Game, seat: int, field: int) -> Game:
    _require(game.seats[seat].kept > 0, Refusal.NOTHING_TO_PLACE)
    game = _put_on_board(game, seat, field, Token.MULTI)
    game = _with_seat(game, seat, kept=game.seats[seat].kept - 1)
    return _cut_turn_short(game) if seat == game.active and game.seats[seat].full else game  # H9


def _put_on_board(game: Game, seat: int, field: int, token: Token) -> Game:
    board = game.seats[seat].board
    _require(0 <= field < len(board), Refusal.NO_SUCH_PLACE)
    _require(board[field] is None, Refusal.FIELD_TAKEN)
    game = _with_seat(game, seat, board=(*board[:field], token, *board[field + 1 :]))
    calls = game.caller is None and game.seats[seat].full  # R11, H9
    return replace(game, quiet_rounds=0, caller=seat if calls else game.caller)


def _time_out(game: Game) -> Game:
    """End a turn that ran out of time. After two in a row the player is away (H13)."""
    lost_turns, rulings = game.seats[game.active].lost_turns + 1, RULINGS[game.rulings]
    absent = lost_turns >= rulings.lost_turns_in_a_row
    if absent and rulings.absence_is_leaving:
        return _leave(game, game.active)
    if game.step is Step.PLACE:
        game = _release_hand(game, Face.UP)  # H7: a token won by exchange may not be kept
    while game.matches:
        game = _keep(game) if game.pool[game.matches[0]] is Token.MULTI else _release_hand(game, Face.UP)
    return _cut_turn_short(_with_seat(game, game.active, lost_turns=lost_turns, away=absent))


def _come_back(game: Game, seat: int) -> Game:
    """Bring back a player who was away. If the turn was waiting with an away seat, pass it on (H13)."""
    _require(game.seats[seat].away)
    game = _with_seat(game, seat, away=False, lost_turns=0)
    return _end_turn(game) if game.seats[game.active].away else game


def _leave(game: Game, seat: int) -> Game:
    """Take a player out of the game, which ends if at most one is left (H13)."""
    game = _with_seat(game, seat, left=True)
    if sum(not other.left for other in game.seats) <= 1:
        return _finish(_cover_misses(game), Ending.LAST_PLAYER)
    return _cut_turn_short(game) if seat == game.active and game.step is not Step.STUDY else game


def _cut_turn_short(game: Game) -> Game:
    if game.step is Step.REVEAL:  # the others are still memorising the miss
        return replace(game, matches=())
    return _end_turn(_cover_misses(game))


def _end_turn(game: Game) -> Game:
    later_this_round = _seats_from(game, (game.active - game.first) % len(game.seats) + 1)
    if later_this_round:
        return _start_turn(game, later_this_round[0])
    if game.caller is not None:
        return _finish(game, Ending.CALLED)  # R11
    if game.quiet_rounds >= RULINGS[game.rulings].quiet_rounds_to_end:
        return _finish(game, Ending.STALLED)  # H12
    # With everyone away, the turn waits with the first of them.
    in_order = _seats_from(game, 0) or [i for i, seat in enumerate(game.seats) if seat.away and not seat.left]
    return _start_turn(replace(game, quiet_rounds=game.quiet_rounds + 1), in_order[0])


def _seats_from(game: Game, position: int) -> list[int]:
    """List the seats that still get turns (H9, H13), from this position in the round to its end."""
    order = ((game.first + offset) % len(game.seats) for offset in range(position, len(game.seats)))
    return [i for i in order if not (game.seats[i].left or game.seats[i].away or game.seats[i].full)]


def _start_turn(game: Game, seat: int) -> Game:
    return replace(game, active=seat, step=Step.ROLL, turn=game.turn + 1, dice=None, matches=(), named=None)


def _finish(game: Game, ending: Ending) -> Game:
    seats = tuple(seat if seat.left else _use_kept_multis(seat) for seat in game.seats)
    return replace(game, seats=seats, step=Step.OVER, ending=ending, dice=None, matches=(), named=None)


def _use_kept_multis(seat: Seat) -> Seat:
    """Put a seat's kept Multis on its first empty fields when the game ends (R12, H10)."""
    fields = empty_fields(seat.board)[: seat.kept]
    board = tuple(Token.MULTI if field in fields else token for field, token in enumerate(seat.board))
    return replace(seat, board=board, kept=seat.kept - len(fields), placed_at_end=len(fields))


def _turn_up(game: Game, slot: int) -> tuple[Face, ...]:
    _require(0 <= slot < len(game.pool), Refusal.NO_SUCH_PLACE)
    _require(game.faces[slot] is not Face.GONE, Refusal.SLOT_EMPTY)
    return _with_faces(game, [slot], Face.UP)


def _cover_misses(game: Game) -> Game:
    return replace(game, faces=_with_faces(game, game.misses, Face.DOWN), misses=())


def _release_hand(game: Game, face: Face) -> Game:
    return replace(game, faces=_with_faces(game, game.matches[:1], face), matches=game.matches[1:])


def _with_faces(game: Game, slots: Iterable[int], face: Face) -> tuple[Face, ...]:
    faces = list(game.faces)
    for slot in slots:
        faces[slot] = face
    return tuple(faces)


def _with_seat(game: Game, seat: int, **changes: Any) -> Game:
    seats = list(game.seats)
    seats[seat] = replace(seats[seat], **changes)
    return replace(game, seats=tuple(seats))


def _require(condition: bool, refusal: Refusal = Refusal.NOT_NOW) -> None:
    if not condition:
        raise Refused(refusal)
