"""An old button never reaches a new game or night, whatever has become of the database."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage.files import MIGRATIONS
from harness.night import SceneNight
from tests.storage.restores import BLIND, execute, lose_database, put_back, take_backup

FIXTURES = Path(__file__).parents[1] / "fixtures"


async def next_numbers(scene):
    """Open a game and a night in a new channel, and read their numbers off their buttons."""
    scene.room = scene.world.new_room()
    await scene.lobby()
    game = scene.table.the("join").button("join")
    await (night := SceneNight(scene, 2)).lobby()
    return int(game.split(":")[1]), int(night.standings.button("night").split(":")[3])


def all_higher(numbers, earlier):
    return all(new > old for new, old in zip(numbers, earlier, strict=True))


@pytest.mark.parametrize("old", BLIND)
async def test_replay_on_an_older_result_does_not_show_a_new_game(scene, ala, bartek, old):
    backup = take_backup(scene)
    result = await ala.play_daily()
    await put_back(scene, backup, old)
    await bartek.play_daily()
    await scene.wait(24 * 3600)  # from then on, anyone may replay a daily try
    assert (await bartek.press("replay")).files
    assert not (await ala.press("replay", on=result)).files


@pytest.mark.parametrize("old", ["readable", *BLIND])
async def test_one_backup_restored_twice_repeats_no_number(scene, old):
    await next_numbers(scene)
    backup, used = take_backup(scene), await next_numbers(scene)
    for _ in range(2):
        await put_back(scene, backup, old)
        earlier, used = used, await next_numbers(scene)
        assert all_higher(used, earlier)
    assert (used == (4, 4)) == (old == "readable")


@pytest.mark.parametrize("old", ["lost", "by hand"])
@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_backup_of_any_format_skips_ahead(scene, tmp_path, version, old):
    with closing(sqlite3.connect(backup := tmp_path / "backup.db")) as connection:
        connection.executescript((FIXTURES / f"format-{version}.sql").read_text("utf-8"))
    await put_back(scene, backup, old)
    assert all_higher(await next_numbers(scene), (10**12, 10**12))


async def test_an_old_database_that_is_behind_the_backup_cannot_tell(scene):
    await next_numbers(scene)
    await scene.switch_off()
    left_behind = scene.settings.database.read_bytes()
    await scene.switch_on()
    await next_numbers(scene)
    backup, used = take_backup(scene), await next_numbers(scene)
    await scene.switch_off()
    scene.settings.database.write_bytes(left_behind)
    await scene.switch_on()
    await put_back(scene, backup)
    assert all_higher(await next_numbers(scene), used)


async def test_an_old_database_that_began_at_1_by_itself_cannot_tell(scene):
    await scene.begin(variant="easy")
    backup = take_backup(scene)
    execute(scene.settings.database, "UPDATE games SET channel_id = 5, status = 'finished'")
    execute(scene.settings.database, "DELETE FROM ledgers")
    await put_back(scene, backup)
    assert not scene.state.over
    assert all_higher(await next_numbers(scene), (10**12, 10**12))


@pytest.mark.parametrize("first_start", ["works", "never logs in", "cannot list the commands"])
async def test_a_new_database_for_an_application_that_has_run_repeats_no_number(scene, first_start):
    used = await next_numbers(scene)
    await scene.switch_off()
    lose_database(scene)
    if first_start == "never logs in":
        await scene.new_bot()
        await scene._storage.aclose()
    if first_start == "cannot list the commands":
        scene.discord.fail("get_commands", 403)
    await scene.switch_on()
    assert all_higher(await next_numbers(scene), used)


async def test_a_new_application_begins_at_1_even_after_a_restart(scene):
    await scene.restart()
    assert await next_numbers(scene) == (1, 1)
