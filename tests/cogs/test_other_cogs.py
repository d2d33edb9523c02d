"""Someone's own cog, loaded beside ours."""

import discord
from discord import app_commands
from discord.ext import commands


class Vote(discord.ui.DynamicItem[discord.ui.Button], template=r"vote:(?P<what>\w+)"):
    def __init__(self, what):
        super().__init__(discord.ui.Button(label=what, custom_id=f"vote:{what}"))
        self.what = what

    @classmethod
    async def from_custom_id(cls, interaction, item, match):
        return cls(match["what"])

    async def callback(self, interaction):
        await interaction.response.send_message(f"voted {self.what}", ephemeral=True)


class Poll(commands.Cog):
    @app_commands.command()
    async def poll(self, interaction: discord.Interaction):
        async def pressed(click):
            await click.response.send_message("pressed", ephemeral=True)

        view, plain = discord.ui.View(timeout=None), discord.ui.Button(label="Plain", custom_id="plain")
        plain.callback = pressed
        await interaction.response.send_message("?", view=view.add_item(Vote("yes")).add_item(plain))


async def test_its_commands_and_buttons_work_during_a_game(sim):
    await sim.bot.add_cog(Poll())
    sim.bot.add_dynamic_items(Vote)
    await sim.bot.tree.sync()
    await sim.begin(roll="blue grey")
    await sim.members[0].slash(sim.room, "poll")
    poll = sim.table.messages[-1]
    assert (await sim.send_click(sim.members[0], poll, "vote:yes")).text == "voted yes"
    assert (await sim.send_click(sim.members[0], poll, "plain")).text == "pressed"
    assert len(sim.private(sim.members[0])) == 2
    assert await sim.flip("blue") is None


async def test_one_of_ours_can_be_reloaded(sim):
    await sim.bot.reload_extension("cogs.tables")
    await sim.begin()
    assert sim.table.having("flip")
