import discord
import pytest


async def test_the_lobby(sim):
    ala, bartek, celina, darek, ewa = sim.members
    await sim.lobby(1)
    assert "by DM" in sim.table.the("join").text
    assert "takes two" in (await sim.press(ala, "begin")).text
    assert "already have a seat" in (await sim.press(ala, "join")).text
    assert "not playing" in (await sim.press(bartek, "leave")).text
    lobby = sim.table.the("join")
    for member in (bartek, celina, darek):
        await sim.press(member, "join")
    assert "full" in (await sim.press(ewa, "join", on=lobby)).text
    assert "Only the host" in (await sim.press(bartek, "begin")).text
    await sim.press(ala, "leave")
    assert f"<@{bartek.id}> 👑" in sim.table.the("join").text
    assert await sim.press(bartek, "begin") is None
    assert not sim.notified()


async def test_the_last_to_leave_closes_the_lobby(sim):
    await sim.lobby(1, computers=2)
    await sim.slash(sim.members[0], "leave")
    assert "Everyone has left" in sim.table.messages[0].text


@pytest.mark.parametrize("command", ["table", "leave", "stop"])
async def test_with_no_game_here(sim, command):
    assert "no game in this channel" in (await sim.slash(sim.members[0], command)).text


async def test_start_names_each_missing_permission(sim):
    denied = discord.PermissionOverwrite(send_messages=False, attach_files=False)
    sim.room = sim.guild.create_text_channel("quiet", overwrites={sim.bot.user: denied})
    answer = await sim.slash(sim.members[0], "start")
    assert "**Send Messages**, **Attach Files**" in answer.text
    assert await sim.database.read("SELECT * FROM games") == []


@pytest.mark.parametrize("phase", ["lobby", "hourglass", "begin"])
async def test_table_posts_it_again_at_the_bottom(sim, phase):
    await getattr(sim, phase)(3)
    old = sim.table.messages
    await sim.members[4].send(sim.room, "chatter")
    assert "players" in (await sim.slash(sim.members[4], "table")).text
    assert "Here is the table" in (await sim.slash(sim.members[1], "table")).text
    assert "only just" in (await sim.slash(sim.members[1], "table")).text
    chatter, *new = sim.table.messages
    assert chatter.content == "chatter"
    assert [message.buttons() for message in new] == [message.buttons() for message in old]
    assert new[0].id > old[-1].id


async def test_leaving_on_your_turn_passes_it_and_the_hosts_role_on(sim):
    await sim.begin(3, roll="blue grey")
    while sim.mover is not sim.members[0]:
        await sim.flip("red")
        await sim.reveal()
    ala, bartek, celina = sim.members[:3]
    await sim.flip("blue")
    await sim.leave(ala)
    assert f"🚪 <@{ala.id}> left. 👑 <@{bartek.id}> hosts" in sim.table.panel.text
    assert sim.mover is bartek
    assert "🔵" in sim.table.pool
    assert "Only the host" in (await sim.slash(celina, "stop")).text
    assert (await sim.slash(bartek, "stop")).buttons("stop")


@pytest.mark.parametrize("who", ["host", "moderator"])
async def test_stop_asks_first(sim, who):
    role = sim.guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    stopper = (
        sim.members[0] if who == "host" else sim.guild.add_member(sim.env.create_user("Mod"), roles=[role])
    )
    await sim.begin()
    question = await sim.slash(stopper, "stop")
    assert sim.table.the("flip").buttons(enabled=True)
    await sim.press(stopper, "stop", on=question)
    for message in (sim.table.messages[-1], sim.dms(sim.members[1])[0]):
        assert f"was stopped by <@{stopper.id}>" in message.text
    assert not any(message.buttons(enabled=True) for message in sim.table.messages + sim.private(stopper))
    await sim.lobby()


async def test_a_confirmation_is_checked_again_when_it_is_clicked(sim):
    await sim.begin(3)
    question = await sim.slash(sim.members[0], "stop")
    await sim.slash(sim.members[0], "leave")
    assert "Only the host" in (await sim.press(sim.members[0], "stop", on=question)).text


async def test_rules_are_private_pages_with_pictures(sim):
    reader = sim.members[0]
    page = await sim.slash(reader, "rules")
    for number in (1, 2, 3):
        assert (page.files, bool(page.alt)) == (["rules.png"], True)
        assert [button["label"] for button in page.buttons("rules")] == ["Back", "Next"]
        assert await sim.press(reader, "rules", number, on=page) is None
        (page,) = sim.private(reader)
    assert "Who wins (4/4)" in page.text
    assert [button["label"] for button in page.buttons("rules", enabled=True)] == ["Back"]
    assert await sim.press(reader, "privacy", on=page) is None
    (page,) = sim.private(reader)
    assert "/pstro forget" in page.text and not page.files
    await sim.press(reader, "rules", on=page)
    assert "(1/4)" in sim.private(reader)[0].text
    assert not sim.table.messages


async def test_commands_are_registered_only_when_they_have_changed(sim):
    await sim.restart()
    assert [request.method for request in sim.env.http_requests if "commands" in request.path] == [
        "GET",
        "GET",
        "PUT",
        "GET",
    ]


async def test_settings_give_defaults_and_options_win(sim):
    ala = sim.members[0]
    role = sim.guild.create_role("admins", permissions=discord.Permissions(manage_guild=True))
    manager = sim.guild.add_member(sim.env.create_user("Manager"), roles=[role])
    assert "Manage Server" in (await sim.slash(ala, "settings", hourglass=30)).text
    await sim.slash(manager, "settings", variant="easy", hourglass=30)
    shown = await sim.slash(manager, "settings", turn_timer=45, language="pl")
    assert all(value in shown.text for value in ("Saved", "easy", "30 seconds", "45 seconds", "polski"))
    assert [line.split(":")[0] for line in shown.text.splitlines() if "← changed" in line] == [
        "Turn timer",
        "Language",
    ]
    assert "Saved" not in (await sim.slash(manager, "settings")).text
    await sim.restart()
    await sim.lobby(1, hourglass=77)
    assert "Łatwy (4 pola) · nauka 77 s · tura 45 s" in sim.table.the("join").text
    assert "100 seconds" in (await sim.slash(manager, "settings", reset=True)).text
