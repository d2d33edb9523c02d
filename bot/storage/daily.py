"""The daily deal's secret, and each person's tries."""

import hmac
import secrets
from dataclasses import astuple, dataclass
from datetime import date, timedelta

from bot.storage.database import Database, Statement
from bot.table.daily import streak_up_to
from bot.table.kinds import DailyDeal
from bot.table.phases import Closing, Phase
from bot.table.solo_score import SoloScore
from bot.table.state import TableState
from bot.tallies import DailyRank, DailyStats

BEST_SHOWN = 5

_WHOSE = "WHERE user_id = ? AND day = ?"
_SCORE = "right_fields, multis, turns"


@dataclass(frozen=True, slots=True)
class Try:
    game_id: int
    shared: bool


def try_statements(before: TableState | None, after: TableState) -> list[Statement]:
    """Give the statements that record a daily try. They share the game's commit, so no crash parts them."""
    deal = after.kind
    if not isinstance(deal, DailyDeal) or (before and before.phase is after.phase) or not after.players:
        return []
    (user_id,), day = after.user_ids, deal.day.isoformat()
    mark, was_used = (day, _mark(deal.seed, user_id)), before is not None and _uses_try(before)
    if _uses_try(after) and not was_used:
        begun = "INSERT INTO daily_tries (user_id, day, game_id, guild_id) VALUES (?, ?, ?, ?)"
        return [
            (begun, (user_id, day, after.id, deal.origin.guild_id if deal.origin else 0)),
            ("INSERT INTO daily_marks VALUES (?, ?)", mark),
        ]
    if was_used and not _uses_try(after):
        return [
            (f"DELETE FROM daily_tries {_WHOSE}", (user_id, day)),
            ("DELETE FROM daily_marks WHERE day = ? AND mark = ?", mark),
        ]
    if after.phase is Phase.FINISHED and after.game:
        scored = f"UPDATE daily_tries SET ({_SCORE}) = (?, ?, ?) {_WHOSE}"
        return [(scored, (*astuple(SoloScore.of(after.game)), user_id, day))]
    return []


def _uses_try(state: TableState) -> bool:
    """Say whether the card has been shown, or may be at any moment (H16)."""
    never_shown = (state.over and state.cards_unseen) or state.closing is Closing.DM_CLOSED
    return state.game is not None and not never_shown


def expiry_statements(today: date) -> list[Statement]:
    """Give the statements that delete earlier days' marks, and the servers of earlier days' tries."""
    return [
        ("DELETE FROM daily_marks WHERE day < ?", (today.isoformat(),)),
        ("UPDATE daily_tries SET guild_id = 0 WHERE guild_id > 0 AND day < ?", (today.isoformat(),)),
    ]


def _mark(seed: str, user_id: int) -> str:
    """Give the coded mark that a try is used, which does not lead back to the person."""
    return _keyed_hash(seed, f"try {user_id}")[:16]


def _keyed_hash(key: str, message: str) -> str:
    return hmac.new(key.encode(), message.encode(), "sha256").hexdigest()


class DailyStore:
    def __init__(self, database: Database) -> None:
        self._read, self._write = database.read, database.write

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

    async def streak_before(self, user_id: int, day: date) -> int:
        return streak_up_to(day - timedelta(1), await self._scores(user_id))

    async def stats(self, user_id: int, today: date) -> DailyStats | None:
        scores = await self._scores(user_id)
        if not scores:
            return None
        streak = streak_up_to(today, scores) or streak_up_to(today - timedelta(1), scores)
        longest = max(streak_up_to(day, scores) for day in scores if day + timedelta(1) not in scores)
        return DailyStats(len(scores), streak, longest, min(scores.values(), key=SoloScore.order))

    async def best(self, guild_id: int, day: date) -> list[DailyRank]:
        """List the day's best among those who asked for their try on this server."""
        order = "right_fields DESC, multis, turns"
        sql = f"""SELECT rank() OVER (ORDER BY {order}), user_id, {_SCORE} FROM daily_tries
            WHERE guild_id = ? AND day = ? AND turns IS NOT NULL ORDER BY {order}, game_id LIMIT ?"""
        rows = await self._read(sql, guild_id, day.isoformat(), BEST_SHOWN)
        return [DailyRank(place, user_id, SoloScore(*score)) for place, user_id, *score in rows]

    async def _scores(self, user_id: int) -> dict[date, SoloScore]:
        sql = f"SELECT day, {_SCORE} FROM daily_tries WHERE user_id = ? AND turns IS NOT NULL"
        return {date.fromisoformat(day): SoloScore(*score) for day, *score in await self._read(sql, user_id)}
