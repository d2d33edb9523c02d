"""The daily deal's secret, and each person's tries."""

import hmac
import secrets
import sqlite3
from dataclasses import astuple, dataclass, replace
from datetime import date

from bot.daily.ranking import DailyStats
from bot.storage.database import Database, Statement
from bot.storage.days import Days
from bot.storage.departures import cancel_departure
from bot.table.kinds import DailyDeal
from bot.table.phases import Closing
from bot.table.solo_score import Placing, SoloScore
from bot.table.state import TableState

_WHOSE = "WHERE user_id = ? AND day = ?"
_SCORE = "right_fields, multis, turns"
_FINISHED = f"SELECT day, {_SCORE} FROM daily_tries WHERE user_id = ? AND turns IS NOT NULL"


@dataclass(frozen=True, slots=True)
class Try:
    game_id: int
    shared: bool


def try_statements(before: TableState | None, after: TableState) -> list[Statement]:
    """Give the statements that use a try, or give it back. They share the game's commit."""
    deal = after.kind
    if not isinstance(deal, DailyDeal) or (before and before.phase is after.phase) or not after.players:
        return []
    (user_id,), day = after.user_ids, deal.day.isoformat()
    mark, was_used = (day, _mark(deal.seed, user_id)), before is not None and _uses_try(before)
    if _uses_try(after) and not was_used:
        begun = "INSERT INTO daily_tries (user_id, day, game_id, guild_id, listed) VALUES (?, ?, ?, ?, 1)"
        guild_id = deal.origin.guild_id if deal.origin else 0
        return [
            (begun, (user_id, day, after.id, guild_id)),
            cancel_departure(guild_id),  # the server may have the commands and no bot
            ("INSERT INTO daily_marks VALUES (?, ?)", mark),
        ]
    if was_used and not _uses_try(after):
        return [
            (f"DELETE FROM daily_tries {_WHOSE}", (user_id, day)),
            ("DELETE FROM daily_marks WHERE day = ? AND mark = ?", mark),
        ]
    return []


def record_score(connection: sqlite3.Connection, state: TableState, days: Days) -> TableState:
    """Record the score of a game that has just finished, if it is a daily try. Give it with its placing."""
    deal = state.kind
    if not isinstance(deal, DailyDeal) or state.game is None or not state.user_ids:
        return state
    (user_id,), day, score = state.user_ids, deal.day.isoformat(), SoloScore.of(state.game)
    in_time = deal.day > days.last_closed
    ((place, finishers),) = connection.execute(*_place_query(user_id, deal, score))
    scored = f"UPDATE daily_tries SET ({_SCORE}, guild_id) = (?, ?, ?, iif(?, guild_id, 0)) {_WHOSE}"
    connection.execute(scored, (*astuple(score), in_time, user_id, day))
    next_deal_at = None if days.today > deal.day else days.calendar.ends_at(deal.day)
    placing = Placing(place if in_time else None, finishers, next_deal_at)
    # The streak is counted again, since an older release may have begun the try under a stricter rule.
    played = [date.fromisoformat(each) for each, *_ in connection.execute(_FINISHED, (user_id,))]
    streak = days.calendar.streaks({deal.day, *played})[deal.day]
    return replace(state, kind=replace(deal, placing=placing, streak=streak))


def _place_query(user_id: int, deal: DailyDeal, score: SoloScore) -> Statement:
    """Ask for a score's place and the number of finishers: on its server, or else among everyone."""
    sql = """SELECT 1 + count(*) FILTER (WHERE (-right_fields, turns, multis) < (?, ?, ?)), 1 + count(*)
        FROM daily_tries WHERE turns IS NOT NULL AND user_id != ? AND day = ?"""
    values = *score.order(), user_id, deal.day.isoformat()
    return (f"{sql} AND guild_id = ?", (*values, deal.origin.guild_id)) if deal.origin else (sql, values)


def _uses_try(state: TableState) -> bool:
    """Say whether the card has been shown, or may be at any moment (H16)."""
    never_shown = (state.over and state.cards_unseen) or state.closing is Closing.DM_CLOSED
    return state.game is not None and not never_shown


def expire_marks(today: date) -> Statement:
    return "DELETE FROM daily_marks WHERE day < ?", (today.isoformat(),)


def _mark(seed: str, user_id: int) -> str:
    """Give the coded mark that a try is used, which does not lead back to the person."""
    return _keyed_hash(seed, f"try {user_id}")[:16]


def _keyed_hash(key: str, message: str) -> str:
    return hmac.new(key.encode(), message.encode(), "sha256").hexdigest()


class DailyStore:
    def __init__(self, database: Database, days: Days) -> None:
        self._read, self._write, self._days = database.read, database.write, days

    async def seed(self, day: date) -> str:
        """Derive a day's seed from the host's secret. One day's seed tells nothing of another's."""
        while not (rows := await self._read("SELECT secret FROM daily_secret")):
            await self._write(("INSERT OR IGNORE INTO daily_secret VALUES (1, ?)", (secrets.token_hex(32),)))
        return _keyed_hash(rows[0][0], day.isoformat())

    async def try_of(self, user_id: int, day: date) -> Try | None:
        rows = await self._read(f"SELECT game_id, shared FROM daily_tries {_WHOSE}", user_id, day.isoformat())
        return Try(rows[0][0], bool(rows[0][1])) if rows else None

    async def has_tried(self, user_id: int, day: date) -> bool:
        """Say whether this person has used the day's try, even if they have since been forgotten."""
        if await self.try_of(user_id, day):
            return True
        sql, day_name = "SELECT 1 FROM daily_marks WHERE day = ?", day.isoformat()
        if not await self._read(f"{sql} LIMIT 1", day_name):
            return False
        return bool(await self._read(f"{sql} AND mark = ?", day_name, _mark(await self.seed(day), user_id)))

    async def note_shared(self, user_id: int, day: date) -> None:
        await self._write((f"UPDATE daily_tries SET shared = 1 {_WHOSE}", (user_id, day.isoformat())))

    async def place_of(self, user_id: int, deal: DailyDeal, score: SoloScore) -> tuple[int, int]:
        """Give a finished try's place as the day stands now, and the number of finishers."""
        sql, values = _place_query(user_id, deal, score)
        ((place, finishers),) = await self._read(sql, *values)
        return place, finishers

    async def streak_with(self, user_id: int, day: date) -> int:
        """Give the streak that a person has if they finish this day's deal."""
        return self._days.calendar.streaks({day, *await self._scores(user_id)})[day]

    async def stats(self, user_id: int) -> DailyStats | None:
        scores, calendar = await self._scores(user_id), self._days.calendar
        if not scores:
            return None
        streaks, last = calendar.streaks(scores), max(scores)
        streak = streaks[last] if calendar.carries_on(last, self._days.today) else 0
        best = min(scores.values(), key=SoloScore.order)
        return DailyStats(len(scores), streak, max(streaks.values()), best)

    async def _scores(self, user_id: int) -> dict[date, SoloScore]:
        rows = await self._read(_FINISHED, user_id)
        return {date.fromisoformat(day): SoloScore(*score) for day, *score in rows}
