"""How snapshots and moves are written down. Both are released formats: see docs/architecture.md."""

import re
from collections.abc import Callable
from typing import Any, get_args

import orjson
from pydantic import TypeAdapter

from bot.game import moves
from bot.game.moves import Move
from bot.game.pieces import Dice, Luck, Token
from bot.game.rulings import RULINGS
from bot.table.phases import Phase
from bot.table.state import TableState

SNAPSHOT_VERSION = 3

_SNAPSHOT = TypeAdapter(TableState)
# A move's word in the log is its class's name, so `PlaceKept` is `place_kept`.
_VERBS = {kind: re.sub(r"\B([A-Z])", r"_\1", kind.__name__).lower() for kind in get_args(Move)}
_MOVES: dict[str, Callable[..., Move]] = {verb: kind for kind, verb in _VERBS.items()}


def write_snapshot(state: TableState) -> str:
    # The same JSON as pydantic's, which takes several times as long over a pool's enums.
    return orjson.dumps(state, option=orjson.OPT_NON_STR_KEYS).decode()


def read_snapshot(version: int, text: str | bytes) -> TableState:
    """Read a snapshot of any version. Raises `ValueError`, whose text may quote secrets: never log it."""
    while version != SNAPSHOT_VERSION:
        try:
            version, text = version + 1, orjson.dumps(_UPGRADES[version](orjson.loads(text)))
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"not a snapshot of version {version}") from error
    state = _SNAPSHOT.validate_json(text)
    if not _is_whole(state):
        raise ValueError("the snapshot contradicts itself")
    return state


def _is_whole(state: TableState) -> bool:
    game = state.game
    if game is None:
        return state.phase in (Phase.LOBBY, Phase.CLOSED)
    return (
        len(game.faces) == len(game.pool)
        and game.active < len(game.seats) == len(state.players) == len(state.memories)
        and game.rulings in RULINGS
    )


def _upgrade_from_1(old: dict[str, Any]) -> dict[str, Any]:
    def kind(player: dict[str, Any]) -> str:
        return "computer" if player["level"] else "erased" if player["user_id"] is None else "person"

    venue = {"guild_id": old["guild_id"], "channel_id": old["channel_id"]}
    return old | {
        "setup": {"venue": venue, "options": old["options"]},
        "players": [player | {"kind": kind(player)} for player in old["players"]],
        "memories": [player["memory"] for player in old["players"]] if old["game"] else [],
        "reminder": old["nudge"],
        "cards_vanish": old["deadline"] if old["phase"] == "hourglass" else None,
    }


def _upgrade_from_2(old: dict[str, Any]) -> dict[str, Any]:
    setup = old["setup"]
    night, daily = setup.get("night"), setup.get("daily")
    kind = setup | setup.get("options", {}) | setup.get("luck", {}) | (night or daily or {})
    kind |= {"name": "night" if night else setup.get("stakes", "server"), "series": setup.get("run")}
    if daily and not daily["origin"]["guild_id"]:
        kind["origin"] = None
    return old | {"kind": kind, "step_number": old.get("stamp", 0)}


# Each gives the next version. Fields that are left over are ignored.
_UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {1: _upgrade_from_1, 2: _upgrade_from_2}


def write_move(move: Move) -> str:
    """Write a move as a line of the log, such as `flip 1 24` or `roll blue grey`."""
    values = move.dice if isinstance(move, moves.Roll) else move
    return " ".join([_VERBS[type(move)], *(str(getattr(values, name)) for name in values.__match_args__)])


def read_move(text: str) -> Move:
    verb, *words = text.split()
    if verb == "roll":
        return moves.Roll(Dice(Token(words[0]), Luck(words[1])))
    if verb == "declare":
        return moves.Declare(int(words[0]), Token(words[1]))
    return _MOVES[verb](*map(int, words))
