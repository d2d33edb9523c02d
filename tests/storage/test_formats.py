"""Every released database opens whole, with its games in progress."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage.database import open_database
from bot.storage.files import MIGRATIONS, UnusableDatabase, read_version
from bot.tallies import Rating
from scripts.fixture import ROOMS

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = {
    "0001_games.sql": "fedf2e95be41b0f6",
    "0002_records.sql": "1fa0696c14dd364a",
    "0003_seats.sql": "4d9b63ee0289ec0d",
    "0004_tables.sql": "7b134bdf138820e4",
    "0005_daily.sql": "4f3c886cf7adce8b",
    "0006_nights.sql": "5bc9d39521e83d48",
    "0007_kinds.sql": "27583b501c2acd18",
    "0008_emojis.sql": "affe17657546c3a9",
    "0009_announcements.sql": "3cb6bdb2a9c25be4",
    "0010_daily_habit.sql": "012567c4c11bdd5a",
    "0011_languages.sql": "7ce6009cb6029a4f",
}


def restore(version, path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((FIXTURES / f"format-{version}.sql").read_text(encoding="utf-8"))


def test_released_migrations_are_never_edited():
    found = {
        path.name: hashlib.sha256(path.read_text("utf-8").encode()).hexdigest()[:16] for path in MIGRATIONS
    }
    assert found == RELEASED


async def start_on(sim, version):
    # SimCord hands out the same ids on every run, so these are the fixture's channels and people.
    rooms = {name: sim.guild.create_text_channel(name) for name in ROOMS}
    await sim.switch_off()
    sim.settings.database.unlink()
    restore(version, sim.settings.database)
    await sim.restart()
    return rooms


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
@pytest.mark.parametrize("name", ["lobby", "hourglass", "playing"])
async def test_its_games_play_on(sim, version, name):
    rooms, ala = await start_on(sim, version), sim.members[0]
    backups = [read_version(path) for path in sim.settings.database.parent.glob("*.bak")]
    assert backups == ([version] if version < len(MIGRATIONS) else [])
    sim.room = rooms[name]
    await sim.slash(ala, "table")
    if name == "lobby":
        await sim.press(ala, "begin")
    if name != "playing":
        await sim.get_ready(len(sim.state.players))
    await sim.play()
    assert await sim.database.read("SELECT status FROM games WHERE channel_id = ?", sim.room.id) == [
        ("finished",)
    ]
    sim.room = rooms["finished"]
    anchor = await sim.slash(ala, "rules")
    assert (await sim.send_click(ala, anchor, "pstro:1:review")).files == ["review.png"]
    ((finished,),) = await sim.database.read("SELECT count(*) FROM results WHERE user_id = ?", ala.id)
    assert finished >= (1 if version == 1 else 2)  # format 1 kept no results
    assert f"{finished} game" in (await sim.slash(ala, "stats")).text


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("PRAGMA user_version = 99; CREATE TABLE later (x)", "newer release"),
        ("CREATE TABLE t (x)", "another program"),
    ],
)
async def test_a_database_that_is_not_ours_to_change_is_refused_untouched(tmp_path, script, complaint):
    path = tmp_path / "other.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    before = path.read_bytes()
    with pytest.raises(UnusableDatabase, match=complaint):
        async with open_database(path):
            pass
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"other.db": before}


async def test_a_migration_that_fails_leaves_the_old_format_whole(tmp_path):
    path = tmp_path / "pstro.db"
    restore(1, path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE departures (in_the_way)")
    with pytest.raises(UnusableDatabase, match="departures"):
        async with open_database(path):
            pass
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT count(*) FROM sqlite_master WHERE name = 'results'").fetchone() == (
            0,
        )
    assert read_version(path) == 1


async def test_a_new_database_is_durable_and_private(tmp_path):
    path = tmp_path / "new folder" / "gry żółte #1?.db"
    both = "SELECT * FROM pragma_journal_mode, pragma_synchronous"
    async with open_database(path) as database:
        pragmas = await database.run(lambda connection: connection.execute(both).fetchone())
    assert pragmas == ("wal", 2)
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("version", range(6, len(MIGRATIONS) + 1))
async def test_its_night_and_its_daily_try_go_on(sim, version):
    sim.room = (await start_on(sim, version))["finished"]
    await sim.slash(sim.members[0], "table")
    await sim.press(sim.members[0], "night", "begin")
    assert "Round 1 of 1" in sim.table.the("night").text
    assert "try" in (await sim.slash(sim.members[4], "daily")).text
    # From format 8 the fixture's card was fetched in a second step, and from 10 it has an earlier try.
    its_game = 5 if version < 8 else 6 if version < 10 else 8
    tries = await sim.database.read("SELECT user_id, game_id FROM daily_tries WHERE turns IS NULL")
    assert tries == [(sim.members[4].id, its_game)]


@pytest.mark.parametrize("version", range(9, len(MIGRATIONS) + 1))
async def test_its_announced_night_still_knows_whom_to_call(sim, version):
    sim.room = (await start_on(sim, version))["lobby"]
    await sim.slash(sim.members[3], "table")
    assert "1 person wants a reminder" in sim.table.the("night").text


@pytest.mark.parametrize("version", range(10, len(MIGRATIONS) + 1))
async def test_its_champion_and_its_morning_post_are_kept(sim, version):
    sim.room = (await start_on(sim, version))["finished"]
    assert "1 month won" in (await sim.slash(sim.members[3], "stats")).text
    assert [morning.state.channel.channel_id for morning in sim.bot.app.mornings] == [sim.room.id]


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_its_tables_keep_their_languages(sim, version):
    rooms = await start_on(sim, version)
    labels = []
    for name, verb in (("lobby", "join"), ("hourglass", "card")):
        sim.room = rooms[name]
        await sim.slash(sim.members[0], "table")
        labels.append(sim.table.the(verb).buttons(verb)[0]["label"])
    assert labels == ["Dołącz", "Show my card" if version < 11 else "Ver minha carta"]


@pytest.mark.parametrize("version", range(2, len(MIGRATIONS) + 1))
async def test_its_ratings_are_shown_as_they_were(sim, version, tmp_path):
    restore(version, old := tmp_path / "old.db")
    with closing(sqlite3.connect(old)) as connection:
        before = connection.execute("SELECT user_id, mu, sigma, points FROM ratings").fetchall()
    await start_on(sim, version)
    shown = (await sim.slash(sim.members[0], "leaderboard")).text
    assert len(before) == 2
    for user_id, mu, sigma, points in before:
        assert f"<@{user_id}> · rating **{points}**" in shown and Rating(mu, sigma).points == points
