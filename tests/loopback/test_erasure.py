"""After "I have nothing stored about you", no file that the bot writes holds the person's id."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage.copies import KEEP_DAYS

OLD_DATABASE = Path(__file__).parents[1] / "fixtures" / "every-phase-2.sql"


def files_naming(rig, member):
    forms = str(member.id).encode(), member.id.to_bytes(8)
    folder = rig.settings.database.parent
    return [file.name for file in folder.iterdir() if any(form in file.read_bytes() for form in forms)]


async def forget(rig, member):
    question = await rig.slash(member, "forget")
    await rig.press(member, "forget", on=question)
    return question.text


async def upgrade(rig):
    """The loopback hands out the same ids on every run, so the rig's members are the fixture's people."""
    await rig.switch_off()
    rig.settings.database.unlink()
    with closing(sqlite3.connect(rig.settings.database)) as connection:
        connection.executescript(OLD_DATABASE.read_text("utf-8"))
    await rig.switch_on()
    (copy,) = rig.settings.database.parent.glob("*.bak")
    return copy


async def test_the_copy_from_before_an_upgrade_forgets_too(rig):
    copy, (ala, bartek) = await upgrade(rig), rig.members[:2]
    assert copy.name in files_naming(rig, ala)
    assert "nothing stored" in await forget(rig, ala)
    assert files_naming(rig, ala) == []
    assert copy.name in files_naming(rig, bartek)


async def test_that_copy_expires_while_the_bot_runs(rig):
    copy = await upgrade(rig)
    await rig.wait(6 * 3600)
    assert copy.exists()
    os.utime(copy, (time.time() - KEEP_DAYS * 24 * 3600,) * 2)
    await rig.wait(6 * 3600)
    assert not copy.exists()


async def test_traces_that_a_backup_is_reading_go_when_it_ends(rig):
    await rig.begin(variant="easy")
    await rig.play()
    ala = rig.members[0]
    with closing(sqlite3.connect(rig.settings.database)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM games").fetchall()
        assert "except for traces" in await forget(rig, ala)
        await rig.wait(12)
        assert files_naming(rig, ala)
    await rig.wait(6)
    assert files_naming(rig, ala) == []


@pytest.mark.parametrize("place", ["lobby", "removed", "hourglass", "begin", "stopper", "rematch"])
async def test_wherever_they_were_nothing_names_them(rig, place):
    ala, bartek = rig.members[:2]
    if place in ("lobby", "hourglass", "begin"):
        await getattr(rig, place)(3)
    elif place == "removed":
        await rig.lobby()
        await rig.press(ala, "kick", on=await rig.press(ala, "kick"))
    elif place == "stopper":
        await rig.begin(3)
        await rig.until_it_counts()
        await rig.press(bartek, "stop", on=await rig.slash(bartek, "stop"))
    else:
        await rig.begin()
        await rig.until_it_counts()
        await rig.leave(ala)
        await rig.press(ala, "rematch")
    assert files_naming(rig, bartek)
    assert "nothing stored" in await forget(rig, bartek)
    assert files_naming(rig, bartek) == []
    await rig.wait(200)
    await rig.restart()
    assert files_naming(rig, bartek) == []
    assert not rig.cards_in_sight()
