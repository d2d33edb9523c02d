"""How snapshots and moves are written down. Both are released formats: see docs/architecture.md."""

from pydantic import TypeAdapter

from bot.game import moves
from bot.game.moves import Move
from bot.game.pieces import Dice, Luck, Token
from bot.table.state import Phase, TableState

SNAPSHOT_VERSION = 1

_SNAPSHOT = TypeAdapter(TableState)
_MOVES: dict[str, type[Move]] = {
    "flip": moves.Flip,
    "place": moves.Place,
    "exchange": moves.Exchange,
    "declare": moves.Declare,
    "keep": moves.Keep,
    "pass": moves.Pass,
    "place_kept": moves.PlaceKept,
    "leave": moves.Leave,
    "end_hourglass": moves.EndHourglass,
    "roll": moves.Roll,
    "cover": moves.Cover,
    "time_out": moves.TimeOut,
}
_VERBS = {kind: verb for verb, kind in _MOVES.items()}


def write_snapshot(state: TableState) -> str:
    return _SNAPSHOT.dump_json(state).decode()


def read_snapshot(version: int, text: str | bytes) -> TableState:
    """Raises `ValueError`, whose text may quote the game's secrets and so must not be logged."""
    if version != SNAPSHOT_VERSION:
        raise ValueError(f"unknown snapshot version {version}")
    state = _SNAPSHOT.validate_json(text)
    game = state.game
    if game is None:
        whole = state.phase in (Phase.LOBBY, Phase.CLOSED)
    else:
        whole = len(game.faces) == len(game.pool) and game.active < len(game.seats) == len(state.players)
    if not whole:
        raise ValueError("the snapshot contradicts itself")
    return state


def write_move(move: Move) -> str:
    """For example `flip 1 24` or `roll blue grey`."""
    values = move.dice if isinstance(move, moves.Roll) else move
    return " ".join([_VERBS[type(move)], *(str(getattr(values, name)) for name in values.__match_args__)])


def read_move(text: str) -> Move:
    verb, *words = text.split()
    if verb == "roll":
        return moves.Roll(Dice(Token(words[0]), Luck(words[1])))
    if verb == "declare":
        return moves.Declare(int(words[0]), Token(words[1]))
    return _MOVES[verb](*map(int, words))  # type: ignore[arg-type]
