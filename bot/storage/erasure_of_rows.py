"""Erases one person from an open database of any released format: the live one, or a copy."""

import sqlite3
from typing import Any

import orjson

from bot.night.people import without
from bot.storage.files import TABLE_COLUMNS
from bot.storage.night_format import read_night, write_night

BATCH = 100  # games a commit, so that moves elsewhere are not held up

_GAMES = """
    SELECT id, guild_id, channel_id, CAST(snapshot AS BLOB), CAST(ledger AS BLOB)
    FROM games LEFT JOIN ledgers ON game_id = id"""
# A game is settled once it has no ledger. `seats` lists whom the finished ones name, from format 3 on.
_SETTLED_BATCH = f"""{_GAMES} WHERE id IN (
    SELECT game_id FROM seats WHERE user_id = ? AND game_id NOT IN (SELECT game_id FROM ledgers) LIMIT ?)"""
_NOT_IN_SEATS = f"""{_GAMES} WHERE id IN (
    SELECT game_id FROM ledgers UNION SELECT id FROM games WHERE status = 'unreadable')"""
_NIGHTS_NAMING = "SELECT id, CAST(snapshot AS BLOB) FROM nights WHERE instr(snapshot, ?)"


def erase(connection: sqlite3.Connection, user_id: int) -> bool:
    """Erase a person from one batch of games, and commit. Call it again until it returns True.

    The last call erases everything else. The connection needs `foreign_keys` and `secure_delete` on.
    """
    with connection:
        # Rows are read and rewritten in one transaction, so that no other write is undone.
        connection.execute("BEGIN IMMEDIATE")
        columns = connection.execute(TABLE_COLUMNS).fetchall()
        tables = [table for table, column in columns if column == "user_id"]
        if "seats" in tables:
            games = connection.execute(_SETTLED_BATCH, (user_id, BATCH)).fetchall()
            dms = {channel_id for _, guild_id, channel_id, *_ in games if not guild_id}
            _erase_from_games(connection, games, user_id, dms)
            seats = [(user_id, game_id) for game_id, *_ in games]
            connection.executemany("DELETE FROM seats WHERE user_id = ? AND game_id = ?", seats)
            if len(games) == BATCH:
                return False
            games = connection.execute(_NOT_IN_SEATS).fetchall()
        else:
            games = connection.execute(f"{_GAMES} WHERE instr(snapshot, ?)", (str(user_id),)).fetchall()
        dm_query = "SELECT channel_id FROM dm_channels WHERE user_id = ?"
        dms = {dm for (dm,) in connection.execute(dm_query, (user_id,))} if "dm_channels" in tables else set()
        _erase_from_games(connection, games, user_id, dms)
        if ("nights", "snapshot") in columns:
            for night_id, snapshot in connection.execute(_NIGHTS_NAMING, (str(user_id),)).fetchall():
                erased = _night_without(snapshot, user_id)
                connection.execute("UPDATE nights SET snapshot = ? WHERE id = ?", (erased, night_id))
        for table in tables:
            connection.execute(f'DELETE FROM "{table}" WHERE user_id = ?', (user_id,))
    return True


def json_without(value: Any, user_id: int) -> Any:
    """Take a user id out of a game's parsed snapshot, whatever its version."""
    if isinstance(value, list):
        return [json_without(each, user_id) for each in value if each != user_id]
    if not isinstance(value, dict):
        return None if value == user_id else value
    if value.get("user_id") == user_id and value.get("kind") == "person":
        return {"kind": "erased"}  # version 1 has no kinds, and reads a null user id as erased
    return {key: json_without(each, user_id) for key, each in value.items() if key != str(user_id)}


def _erase_from_games(connection: sqlite3.Connection, games: list[Any], user_id: int, dms: set[int]) -> None:
    """Erase the person's id from these rows, and the ids of their DM channels, which lead to them too."""
    theirs = {game_id for game_id, _, _, snapshot, _ in games if b"%d" % user_id in snapshot}
    for game_id, guild_id, channel_id, snapshot, ledger in games:
        if game_id in theirs:
            dms = dms | (_dms_in_ledger(ledger, snapshot, user_id) if guild_id else {channel_id})
    for game_id, guild_id, channel_id, snapshot, ledger in games:
        if not guild_id and channel_id in dms:  # nobody else played there
            connection.execute("DELETE FROM games WHERE id = ?", (game_id,))
            continue
        if game_id in theirs:
            erased = _game_without(snapshot, user_id)
            connection.execute("UPDATE games SET snapshot = ? WHERE id = ?", (erased, game_id))
        if ledger and any(b"%d" % dm in ledger for dm in dms):
            erased_ledger = _ledger_without(ledger, dms)
            connection.execute("UPDATE ledgers SET ledger = ? WHERE game_id = ?", (erased_ledger, game_id))


def _game_without(snapshot: bytes, user_id: int) -> str:
    """Return the snapshot without the person, or an empty one if it is too damaged for that."""
    try:
        erased = orjson.dumps(json_without(orjson.loads(snapshot), user_id)).decode()
    except ValueError:
        return ""
    return "" if str(user_id) in erased else erased


def _night_without(snapshot: bytes, user_id: int) -> str:
    """Return a night's snapshot without the person, or an empty one if it cannot be read."""
    try:
        return write_night(without(read_night(snapshot), user_id))
    except ValueError:
        return ""  # it was of no use, and the next start drops it


def _dms_in_ledger(ledger: bytes | None, snapshot: bytes, user_id: int) -> set[int]:
    """Find the person's DM channel by their seat, since formats before 4 record it nowhere else."""
    try:
        seat = [player.get("user_id") for player in orjson.loads(snapshot)["players"]].index(user_id)
        posts = orjson.loads(ledger or b"")["posts"]
        theirs = (post for kind, number, post in posts if kind in ("dm", "dm_reminder") and number == seat)
        return {int(post["channel_id"]) for post in theirs if post["channel_id"]}
    except (ValueError, LookupError, TypeError, AttributeError):
        return set()


def _ledger_without(ledger: bytes, dms: set[int]) -> str | None:
    """Drop the messages in these channels. A damaged ledger is dropped whole, as loading it would do."""
    try:
        stored = orjson.loads(ledger)
        posts = [post for post in stored["posts"] if post[2]["channel_id"] not in dms]
        return orjson.dumps(stored | {"posts": posts}).decode()
    except (ValueError, LookupError, TypeError):
        return None
