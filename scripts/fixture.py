"""Writes tests/fixtures/format-N.sql for the present format. Run it once, with each new migration."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.storage.files import MIGRATIONS
from harness.club import open_club

ROOMS = ("finished", "playing", "hourglass", "lobby")


async def leave_games_open(path):
    async with open_club(path) as club:
        rooms = {name: club.guild.create_text_channel(name) for name in ROOMS}
        club.room = rooms["finished"]
        await club.begin(2, variant="easy")
        await club.play()
        club.room = rooms["playing"]
        await club.begin(2, variant="easy", computers=1)
        await club.play(until=lambda table: club.state.game.turn > 6 and table.offering("place"))
        club.room = rooms["hourglass"]
        await club.hourglass(3, variant="easy", hourglass=300)
        await club.press(club.members[0], "card")
        club.room = rooms["lobby"]
        await club.lobby(2, variant="easy", language="pl")
        club.room = rooms["finished"]
        await club.slash(club.members[0], "night", rounds=1, variant="easy")
        await club.press(club.members[1], "night", "join")
        await club.slash(club.members[4], "daily")


def main():
    target = Path(f"tests/fixtures/format-{len(MIGRATIONS)}.sql")
    if target.exists():
        raise SystemExit(f"{target} is a released format's fixture, and must not be written again.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pstro.db")
        asyncio.run(leave_games_open(path))
        with closing(sqlite3.connect(path)) as connection:
            pragmas = [
                f"PRAGMA {name} = {connection.execute(f'PRAGMA {name}').fetchone()[0]};"
                for name in ("application_id", "user_version")
            ]
            target.write_text("\n".join([*pragmas, *connection.iterdump(), ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
