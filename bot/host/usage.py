"""`pstro usage`: print how many servers, people and games there were each day."""

from dataclasses import astuple, fields
from datetime import UTC, date, datetime
from pathlib import Path

from bot.host.backup import require_database
from bot.storage.usage import Counts, read_usage


def print_usage(database: Path, days: int) -> int:
    require_database(database)
    since = date.fromordinal(max(1, datetime.now(UTC).toordinal() - days + 1))
    by_day, total = read_usage(database.resolve(), since.isoformat())
    rows = [
        ("day (UTC)", *(field.name for field in fields(Counts))),
        *((day, *astuple(counts)) for day, counts in by_day.items()),
        ("all time", *astuple(total)),
    ]
    for label, *cells in rows:
        print(f"{label:<10}" + "".join(f"{cell:>11}" for cell in cells))
    print("\nA day's servers and people are those of the games that were finished on it.")
    return 0
