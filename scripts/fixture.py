"""Writes tests/fixtures/format-N.sql for the present format. Run it once, with each new migration."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import discord

from bot.storage.files import MIGRATIONS
from harness.reading import Channel, Player
from harness.simcord_scene import open_simcord_scene

ROOMS = ("finished", "playing", "hourglass", "lobby")


async def win_a_month(sim, member):
    await sim.slash(member, "daily")
    for verb in ("daily", "ready"):
        await sim.press(member, verb, on=sim.dms(member)[-1])
    player = Player(0)
    while not (table := Channel(sim.dms(member))).having("share"):
        click = player.next_click(table)
        await (sim.send_click(member, *click[1:]) if click else sim.reveal())
    await sim.wait(33 * 24 * 3600)


async def leave_games_open(path):
    async with open_simcord_scene(path) as sim:
        rooms = {name: sim.guild.create_text_channel(name) for name in ROOMS}
        sim.room = rooms["finished"]
        await sim.begin(2, variant="easy")
        await sim.play()
        await win_a_month(sim, sim.members[3])
        sim.room = rooms["playing"]
        await sim.begin(2, variant="easy", computers=1)
        await sim.play(until=lambda table: sim.state.game.turn > 6 and table.offering("place"))
        sim.room = rooms["hourglass"]
        await sim.hourglass(3, variant="easy", hourglass=300, language="pt-BR")
        await sim.press(sim.members[0], "card")
        sim.room = rooms["lobby"]
        await sim.lobby(2, variant="easy", language="pl")
        sim.room = rooms["finished"]
        await sim.slash(sim.members[0], "night", rounds=1, variant="easy")
        await sim.press(sim.members[1], "night", "join")
        sim.room = rooms["lobby"]
        await sim.slash(sim.members[2], "night", starts_in="30d")
        await sim.press(sim.members[3], "night", "remind")
        sim.room = rooms["finished"]
        await sim.slash(sim.members[4], "daily")
        await sim.press(sim.members[4], "daily", on=sim.dms(sim.members[4])[-1])
        role = sim.guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
        admin = sim.guild.add_member(sim.env.create_user("Admin"), roles=[role])
        await sim.slash(admin, "settings", daily_channel=sim.room)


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
