"""Reads and rewrites the games and nights that the next start would load, in a database of any format."""

import sqlite3
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

import orjson

from bot.engine.state import S
from bot.night.state import NightState
from bot.storage.files import format_of
from bot.storage.formats import SNAPSHOT_VERSION, read_snapshot, write_snapshot
from bot.storage.night_format import read_night, write_night
from bot.storage.numbering import has_given
from bot.table.state import TableState

StoredLedger = dict[str, Any]  # the JSON that bot/delivery/ledger.py writes

_GAMES = """SELECT id, CAST(ledger AS BLOB), snapshot_version, CAST(snapshot AS BLOB)
    FROM ledgers CROSS JOIN games ON games.id = game_id"""
_PUT_GAME = """INSERT INTO games (id, guild_id, channel_id, status, snapshot_version, snapshot)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6)
    ON CONFLICT (id) DO UPDATE SET status = ?4, snapshot_version = ?5, snapshot = ?6"""
_NIGHTS = "SELECT id, CAST(ledger AS BLOB), CAST(snapshot AS BLOB) FROM nights"


@dataclass(frozen=True)
class Stored(Generic[S]):
    state: S
    ledger: StoredLedger


class Unsettled(ABC, Generic[S]):
    """One database's games, or its nights. Whoever writes to them commits."""

    table: ClassVar[str]

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._database = connection
        self.format = format_of(connection)
        self.found: dict[int, Stored[S]] = {}  # by id, as they were before any write
        self.unreadable: set[int] = set()  # left for the start, which closes them
        for number, ledger, *snapshot in self._rows():
            try:
                self.found[number] = Stored(self._read(*snapshot), _read_ledger(ledger))
            except ValueError:
                self.unreadable.add(number)

    def has_settled(self, number: int) -> bool:
        """Say whether this database saw it end, and its messages become final."""
        loaded = number in self.found or number in self.unreadable
        return not loaded and has_given(self._database, self.table, number)

    @abstractmethod
    def put(self, state: S) -> None:
        """Write a state that is over or only announced, in today's snapshot whatever the format.

        An older release cannot read that. It then closes the game or drops the night, which does as well.
        """

    @abstractmethod
    def put_ledger(self, number: int, ledger: StoredLedger) -> None: ...

    @abstractmethod
    def drop(self, number: int) -> None:
        """Remove it from what a start loads, so that its messages stay as they are. A result is kept."""

    @abstractmethod
    def _rows(self) -> list[Any]: ...

    @abstractmethod
    def _read(self, *snapshot: Any) -> S: ...


class UnsettledGames(Unsettled[TableState]):
    table = "games"

    def put(self, state: TableState) -> None:
        where = state.id, state.venue.guild_id, state.venue.channel_id
        snapshot = SNAPSHOT_VERSION, write_snapshot(state)
        self._database.execute(_PUT_GAME, (*where, state.phase.value, *snapshot))

    def put_ledger(self, number: int, ledger: StoredLedger) -> None:
        self._database.execute("REPLACE INTO ledgers VALUES (?, ?)", (number, _write_ledger(ledger)))

    def drop(self, number: int) -> None:
        self._database.execute("DELETE FROM ledgers WHERE game_id = ?", (number,))
        self._database.execute("DELETE FROM games WHERE id = ? AND status != 'finished'", (number,))

    def _rows(self) -> list[Any]:
        return self._database.execute(_GAMES).fetchall()

    def _read(self, *snapshot: Any) -> TableState:
        return read_snapshot(*snapshot)


class UnsettledNights(Unsettled[NightState]):
    table = "nights"
    FIRST_FORMAT = 6

    def put(self, state: NightState) -> None:
        values = state.id, state.venue.guild_id, write_night(state)
        self._database.execute("REPLACE INTO nights (id, guild_id, snapshot) VALUES (?, ?, ?)", values)

    def put_ledger(self, number: int, ledger: StoredLedger) -> None:
        self._database.execute("UPDATE nights SET ledger = ? WHERE id = ?", (_write_ledger(ledger), number))

    def drop(self, number: int) -> None:
        self._database.execute("DELETE FROM nights WHERE id = ?", (number,))

    def _rows(self) -> list[Any]:
        return self._database.execute(_NIGHTS).fetchall() if self.format >= self.FIRST_FORMAT else []

    def _read(self, *snapshot: Any) -> NightState:
        return read_night(*snapshot)


def newest_message(ledger: StoredLedger) -> int:
    """Give the highest id of a ledger's messages. Discord's ids grow with time."""
    return max((int(message["message_id"] or 0) for _, _, message in ledger["posts"]), default=0)


def shows_result(ledger: StoredLedger) -> bool:
    return any(kind == "result" and message["message_id"] for kind, _, message in ledger["posts"])


def holds_a_card(ledger: StoredLedger) -> bool:
    return any(message.get("holds_card") for _, _, message in ledger["posts"])


def _read_ledger(text: bytes | None) -> StoredLedger:
    """Read a ledger. One that is missing or damaged lists no messages, as it would at a start."""
    with suppress(ValueError, LookupError, TypeError):
        ledger: StoredLedger = orjson.loads(text or b"")
        newest_message(ledger)  # raises if it has another shape
        return ledger
    return {"posts": [], "closed_dms": []}


def _write_ledger(ledger: StoredLedger) -> str:
    """Write a ledger without its revision, so that the start redraws every message."""
    return orjson.dumps({key: value for key, value in ledger.items() if key != "revision"}).decode()
