"""Keeps a restored backup from repeating a morning post, or a day of the daily deal."""

import sqlite3

from bot.storage.files import format_of

_FIRST_FORMAT = 10


def catch_up_mornings(backup: sqlite3.Connection, old: sqlite3.Connection | None) -> None:
    """Take the posts and the calendar from the replaced database, or else mark the posts as restored."""
    if format_of(backup) < _FIRST_FORMAT:
        return
    if old and format_of(old) >= _FIRST_FORMAT and _was_made_of(backup, old):
        backup.execute("DELETE FROM mornings")
        posts = old.execute("SELECT id, guild_id, snapshot FROM mornings")
        backup.executemany("INSERT INTO mornings VALUES (?, ?, ?)", posts)
        if _times_turned_on(backup) < _times_turned_on(old):
            backup.execute("DELETE FROM sqlite_sequence WHERE name = 'mornings'")
            backup.execute("INSERT INTO sqlite_sequence VALUES ('mornings', ?)", (_times_turned_on(old),))
        backup.executemany(
            "REPLACE INTO daily_calendar VALUES (?, ?)", old.execute("SELECT * FROM daily_calendar")
        )
    else:
        marked = "json_set(snapshot, '$.restored', json('true'))"
        backup.execute(f"UPDATE mornings SET snapshot = {marked} WHERE json_valid(snapshot)")


def _was_made_of(backup: sqlite3.Connection, old: sqlite3.Connection) -> bool:
    """Say whether the backup was made of the old database. If that was begun afresh, it knows nothing."""
    secret = "SELECT secret FROM daily_secret"
    same_deals = set(backup.execute(secret)) <= set(old.execute(secret))
    return same_deals and _times_turned_on(old) >= _times_turned_on(backup)


def _times_turned_on(connection: sqlite3.Connection) -> int:
    """Count the times that a morning post has been turned on."""
    counter = connection.execute("SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'mornings'")
    return int(counter.fetchone()[0])
