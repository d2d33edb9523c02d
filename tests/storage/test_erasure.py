"""After "I have nothing stored about you", no file that the bot writes holds the person's id."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage.copies import KEEP_DAYS

OLD_DATABASE = Path(__file__).parents[1] / "fixtures" / "every-phase-2.sql"


def files_naming(scene, member):
    forms = str(member.id).encode(), member.id.to_bytes(8)
    folder = scene.settings.database.parent
    return [file.name for file in folder.iterdir() if any(form in file.read_bytes() for form in forms)]


async def forget(scene, member):
    question = await scene.slash(member, "forget")
    await scene.press(member, "forget", on=question)
    return question.text


async def upgrade(scene):
    """The loopback hands out the same ids on every run, so the scene's members are the fixture's people."""
    await scene.switch_off()
    scene.settings.database.unlink()
    with closing(sqlite3.connect(scene.settings.database)) as connection:
        connection.executescript(OLD_DATABASE.read_text("utf-8"))
    await scene.switch_on()
    (copy,) = scene.settings.database.parent.glob("*.bak")
    return copy


async def test_the_copy_from_before_an_upgrade_forgets_too(scene):
    copy, (ala, bartek) = await upgrade(scene), scene.members[:2]
    assert copy.name in files_naming(scene, ala)
    assert "nothing stored" in await forget(scene, ala)
    assert files_naming(scene, ala) == []
    assert copy.name in files_naming(scene, bartek)


async def test_that_copy_expires_while_the_bot_runs(scene):
    copy = await upgrade(scene)
    await scene.wait(6 * 3600)
    assert copy.exists()
    os.utime(copy, (time.time() - KEEP_DAYS * 24 * 3600,) * 2)
    await scene.wait(6 * 3600)
    assert not copy.exists()


async def test_traces_that_a_backup_is_reading_go_when_it_ends(scene):
    await scene.begin(variant="easy")
    await scene.play()
    ala = scene.members[0]
    with closing(sqlite3.connect(scene.settings.database)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM games").fetchall()
        assert "except for traces" in await forget(scene, ala)
        await scene.wait(12)
        assert files_naming(scene, ala)
    await scene.wait(6)
    assert files_naming(scene, ala) == []


@pytest.mark.parametrize("place", ["lobby", "removed", "hourglass", "begin", "stopper", "rematch"])
async def test_wherever_they_were_nothing_names_them(scene, place):
    ala, bartek = scene.members[:2]
    if place in ("lobby", "hourglass", "begin"):
        await getattr(scene, place)(3)
    elif place == "removed":
        await scene.lobby()
        await scene.press(ala, "kick", on=await scene.press(ala, "kick"))
    elif place == "stopper":
        await scene.begin(3)
        await scene.until_it_counts()
        await scene.press(bartek, "stop", on=await scene.slash(bartek, "stop"))
    else:
        await scene.begin()
        await scene.until_it_counts()
        await scene.leave(ala)
        await scene.press(ala, "rematch")
    assert files_naming(scene, bartek)
    assert "nothing stored" in await forget(scene, bartek)
    assert files_naming(scene, bartek) == []
    await scene.wait(200)
    await scene.restart()
    assert files_naming(scene, bartek) == []
    assert not scene.cards_in_sight()
