"""Stores games: their snapshots, move logs and ledgers."""

import logging
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, TypeVar

from bot.engine.venue import Dm, ServerChannel
from bot.game.moves import Move, Refused
from bot.game.review import Review, review_game
from bot.game.state import Game
from bot.storage.daily import record_score, try_statements
from bot.storage.database import Database, Statement
from bot.storage.days import Days
from bot.storage.departures import cancel_departure
from bot.storage.formats import SNAPSHOT_VERSION, read_move, read_snapshot, write_move, write_snapshot
from bot.storage.results import record_forfeits, record_result
from bot.table.draft import TableDraft
from bot.table.kinds import PrivateGame, ServerGame
from bot.table.moments import Moment, moments_of
from bot.table.options import Options
from bot.table.phases import Closing, Phase
from bot.table.state import TableState
from bot.threads import FOR_THE_REST

log = logging.getLogger(__name__)

T = TypeVar("T")

_CREATE = """INSERT INTO games (guild_id, channel_id, status, snapshot_version, snapshot)
    VALUES (?, ?, 'open', 0, '')"""
_MARK_UNREADABLE = "UPDATE games SET status = 'unreadable' WHERE id = ?"
_SEAT = "INSERT INTO seats VALUES (?, ?, ?)"
_SAVE = "UPDATE games SET status = ?, snapshot_version = ?, snapshot = ? WHERE id = ?"
_SAVE_OPEN = "UPDATE games SET snapshot_version = ?, snapshot = ? WHERE id = ?"  # touches no index
_END_ON = "UPDATE games SET ended_on = ? WHERE id = ?"
_LOG_MOVE = "INSERT INTO moves (game_id, number, move) VALUES (?, ?, ?)"
_READ_LOG = "SELECT move FROM moves WHERE game_id = ? ORDER BY number"


class GameStore:
    def __init__(self, database: Database, today: Callable[[], date], days: Days) -> None:
        self._database, self._today, self._days = database, today, days

    async def create(self, state: TableState) -> TableState:
        return await self._database.transact(self._insert, state)

    def _insert(self, connection: sqlite3.Connection, state: TableState) -> TableState:
        cursor = connection.execute(_CREATE, (state.venue.guild_id, state.venue.channel_id))
        assert cursor.lastrowid
        state = replace(state, id=cursor.lastrowid)
        connection.execute(*_snapshot_statement(state))
        for statement in (*self._count_usage(None, state), *try_statements(None, state)):
            connection.execute(*statement)
        connection.execute("INSERT INTO ledgers (game_id) VALUES (?)", (state.id,))
        connection.execute(*cancel_departure(state.venue.guild_id))
        return state

    async def save(self, before: TableState, draft: TableDraft) -> None:
        """Save a change. The one that ends a game also records its result or forfeits, in one transaction."""
        after, played = draft.state, draft.moves
        statements = [
            *((_LOG_MOVE, (after.id, n, write_move(move))) for n, move in enumerate(played, before.moves)),
            *self._count_usage(before, after),
            *try_statements(before, after),
        ]
        if before.over or not (after.phase is Phase.FINISHED or after.forfeits):
            await self._database.write(_snapshot_statement(after), *statements)
            return
        reviews = []
        if after.game and not after.forfeits:  # not in a worker, where the move would wait behind pictures
            rows = await self._database.read(_READ_LOG, after.id) + [(write_move(move),) for move in played]
            reviews = _review(after.id, after.game, rows)
        draft.state = await self._database.transact(self._end, after, statements, reviews)

    def _end(
        self, connection: sqlite3.Connection, state: TableState, first: list[Statement], reviews: list[Review]
    ) -> TableState:
        """Save a game's last change with its result or forfeits. Give it with its placing, if it has one."""
        for statement in first:
            connection.execute(*statement)
        if state.forfeits:
            record_forfeits(connection, state)
        else:
            seats = [(each, state.id, state.seat_of(each) is not None) for each in state.user_ids]
            connection.executemany(_SEAT, seats)
            connection.execute(_END_ON, (self._today().isoformat(), state.id))
            record_result(connection, state, reviews)
            state = record_score(connection, state, self._days)
        connection.execute(*_snapshot_statement(state))
        return state

    def _count_usage(self, before: TableState | None, after: TableState) -> list[Statement]:
        if after.game is None or (before and before.game and before.over == after.over):
            return []
        name = {Phase.FINISHED: "finished", Phase.CLOSED: "abandoned"}.get(after.phase, "begun")
        sql = f"INSERT INTO usage (day, {name}) VALUES (?, 1) ON CONFLICT DO UPDATE SET {name} = {name} + 1"
        return [(sql, (self._today().isoformat(),))]

    async def load(self) -> list[tuple[TableState, bytes | None]]:
        """Load every game that is open or still has something to show, with its ledger."""
        loaded = []
        for game_id, guild_id, channel_id, version, snapshot, ledger in await self._database.read(
            "SELECT id, guild_id, channel_id, snapshot_version, CAST(snapshot AS BLOB), CAST(ledger AS BLOB)"
            " FROM ledgers CROSS JOIN games ON games.id = game_id"
        ):
            try:
                state = read_snapshot(version, snapshot)
            except ValueError:
                log.error("game %d: its snapshot cannot be read; closing it and keeping the row", game_id)
                await self._database.write((_MARK_UNREADABLE, (game_id,)))
                state = _stand_in(game_id, guild_id, channel_id)
            loaded.append((state, ledger))
        return loaded

    async def load_finished(self, game_id: int) -> TableState | None:
        rows = await self._database.read(
            "SELECT snapshot_version, snapshot FROM games WHERE id = ? AND status = 'finished'", game_id
        )
        try:
            return read_snapshot(*rows[0]) if rows else None
        except ValueError:
            log.error("game %d: its snapshot cannot be read", game_id)
            return None

    async def review(self, state: TableState) -> list[Review]:
        assert state.game
        rows = await self._database.read(_READ_LOG, state.id)
        return await FOR_THE_REST.run(partial(_review, state.id, state.game, rows))

    async def moments(self, state: TableState) -> list[Moment] | None:
        """Split a finished game into the moments of its replay, or give None if its log is damaged."""
        assert state.game
        rows = await self._database.read(_READ_LOG, state.id)
        return await FOR_THE_REST.run(partial(_from_log, moments_of, state.id, state.game, rows))

    async def save_ledger(self, game_id: int, ledger: str) -> None:
        await self._database.write(("UPDATE ledgers SET ledger = ? WHERE game_id = ?", (ledger, game_id)))

    async def settle(self, game_id: int) -> None:
        """Delete a game's ledger, and the game too if it ended with no result."""
        await self._database.write(
            ("DELETE FROM ledgers WHERE game_id = ?", (game_id,)),
            ("DELETE FROM games WHERE id = ? AND status = 'closed'", (game_id,)),
        )


def _stand_in(game_id: int, guild_id: int, channel_id: int) -> TableState:
    """Make a closed game to stand for one that cannot be read, so that its messages are tidied."""
    on_server = ServerGame(ServerChannel(guild_id, channel_id), Options())
    kind = on_server if guild_id else PrivateGame(Dm(channel_id), Options())
    return TableState(game_id, kind, (), 0, Phase.CLOSED, revision=-1, closing=Closing.UNREADABLE)


def _review(game_id: int, game: Game, log_rows: Iterable[Any]) -> list[Review]:
    """Review a game: by its boards alone if its log is damaged, which must not keep it from ending."""
    return _from_log(review_game, game_id, game, log_rows) or review_game(game, [])


def _from_log(
    work_out: Callable[[Game, list[Move]], T], game_id: int, game: Game, log_rows: Iterable[Any]
) -> T | None:
    """Work something out from a finished game's move log, or give None if that is damaged."""
    try:
        return work_out(game, [read_move(text) for (text,) in log_rows])
    except (Refused, ValueError, LookupError, TypeError):
        log.error("game %d: its move log cannot be replayed", game_id)
        return None


def _snapshot_statement(state: TableState) -> Statement:
    values = (SNAPSHOT_VERSION, write_snapshot(state), state.id)
    return (_SAVE, (state.phase.value, *values)) if state.over else (_SAVE_OPEN, values)
