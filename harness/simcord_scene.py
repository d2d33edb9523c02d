"""A server in SimCord with the real bot in it, and some friends to play."""

from contextlib import asynccontextmanager

import simcord
from simcord import actors

from bot.delivery.payload import SILENT
from bot.demo.page import give_art, give_people_locales
from harness.reading import Channel, Seen
from harness.scene import NAMES, Scene

# SimCord really waits for any timer that is due within its settle timeout. With every timer further off
# than that, time moves only when a test says so.
SETTLE_SECONDS = 5


def seen(message):
    files = [attachment["filename"] for attachment in message.attachments]
    return Seen(
        message.id, message.channel_id, message.content, message.components, files, message.is_ephemeral
    )


async def click_button(env, member, message, custom_id):
    """Click a button, even one that is no longer there, as a client that lags would."""
    stored = env.backend.get_message(message.channel_id, message.id)
    actor = member if env.backend.get_channel(message.channel_id).guild_id else member.user
    return await actors._component_interaction(actor, stored, {"custom_id": custom_id, "component_type": 2})


class SimCordScene(Scene):
    def __init__(self, path, seed):
        super().__init__(path, seed)
        self.locales = {}

    async def switch_off(self):
        await self.bot.app.shut_down()
        await self._storage.aclose()

    async def restart(self, down_for=0):
        await self.switch_off()
        await self.wait(down_for)
        await self.env.restart_bot(await self.new_bot(shard_count=1))
        await self.env.settle()

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    def messages(self, channel=None):
        return list(self.env.backend.messages.get((channel or self.room).id, {}).values())

    @property
    def table(self):
        return Channel([seen(message) for message in self.messages() if not message.is_ephemeral])

    def private(self, member):
        return [seen(m) for m in self.messages() if m.is_ephemeral and m.visible_to(member.id)]

    def dms(self, member):
        return [seen(message) for message in self.messages(member.user.dm_channel)]

    def notified(self):
        """(user id, text) for each mention that still stands and would have made a phone ring."""
        loud = (m for m in self._all_messages() if not m.is_ephemeral and not m.flags & SILENT)
        return [
            (user_id, seen(m).text) for m in loud if not m.edited_timestamp for user_id in m.ping_user_ids
        ]

    def cards_in_sight(self):
        return [message for message in map(seen, self._all_messages()) if "card.png" in message.files]

    async def slash(self, member, command, **options):
        return self._answer(await member.slash(self.room, f"pstro {command}", **options))

    async def send_click(self, member, message, custom_id):
        return self._answer(await click_button(self.env, member, message, custom_id))

    def _all_messages(self):
        return [message for channel in self.env.backend.messages.values() for message in channel.values()]

    def _answer(self, result):
        assert result.acknowledged
        if not (result.response and result.ephemeral):
            return None
        stored = self.env.backend.messages[result.response.channel_id].get(result.response.id)
        return seen(stored)


@asynccontextmanager
async def open_simcord_scene(path, seed=1):
    sim = SimCordScene(path, seed)
    run = simcord.run(await sim.new_bot(shard_count=1), settle_timeout=SETTLE_SECONDS)
    give_art(run)
    async with run as sim.env:
        try:
            give_people_locales(sim.env.backend, lambda user_id: sim.locales.get(user_id, "en-US"))
            sim.guild = sim.env.create_guild()
            sim.room = sim.guild.create_text_channel("games")
            sim.members = [sim.guild.add_member(sim.env.create_user(name)) for name in NAMES]
            await sim.env.settle()
            yield sim
        finally:
            await sim.switch_off()
