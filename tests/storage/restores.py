"""A host who backs up the scene's database, and later puts the backup in its place."""

import shutil
import sqlite3
from contextlib import closing

from bot.storage.files import back_up
from bot.storage.paths import beside, files_of
from bot.storage.restoring import restore

# The ways in which the old database cannot tell what has happened since the backup.
BLIND = ["lost", "damaged", "started afresh"]


def execute(path, sql, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql, values).fetchall()


def take_backup(scene, name="backup.db"):
    back_up(scene.settings.database, backup := scene.settings.database.with_name(name))
    return backup


def lose_database(scene):
    for file in (*files_of(scene.settings.database), beside(scene.settings.database, ".lock")):
        file.unlink(missing_ok=True)


def run_restore(scene, backup):
    return restore(scene.settings.database, backup, scene.time)


async def put_back(scene, backup, old="readable", times=1):
    """Stop the bot, restore so many times, and start it. Returns what the first restore reported."""
    await scene.switch_off()
    if old == "damaged":
        with scene.settings.database.open("r+b") as file:
            file.seek(4096)
            file.write(b"\xff" * 2000)
    elif old != "readable":
        lose_database(scene)
    if old == "started afresh":  # as on a new host, or when a service manager restarts the bot
        await scene.switch_on()
        await scene.switch_off()
    if old == "by hand":
        shutil.copyfile(backup, scene.settings.database)
    reports = [None] if old == "by hand" else [run_restore(scene, backup) for _ in range(times)]
    assert all(report.repeated for report in reports[1:])
    await scene.switch_on()
    return reports[0]
