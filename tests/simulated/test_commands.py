import discord
import pytest


async def test_the_lobby(club):
    ala, bartek, celina, darek, ewa = club.members
    await club.lobby(1)
    assert "by DM" in club.table.the("join").text
    assert "takes two" in (await club.press(ala, "begin")).text
    assert "already have a seat" in (await club.press(ala, "join")).text
    assert "not playing" in (await club.press(bartek, "leave")).text
    lobby = club.table.the("join")
    for member in (bartek, celina, darek):
        await club.press(member, "join")
    assert "full" in (await club.press(ewa, "join", on=lobby)).text
    assert "Only the host" in (await club.press(bartek, "begin")).text
    await club.press(ala, "leave")
    assert f"<@{bartek.id}> 👑" in club.table.the("join").text
    assert await club.press(bartek, "begin") is None
    assert not club.notified()


async def test_the_last_to_leave_closes_the_lobby(club):
    await club.lobby(1, computers=2)
    await club.slash(club.members[0], "leave")
    assert "Everyone has left" in club.table.messages[0].text


@pytest.mark.parametrize("command", ["table", "leave", "stop"])
async def test_with_no_game_here(club, command):
    assert "no game in this channel" in (await club.slash(club.members[0], command)).text


async def test_start_names_each_missing_permission(club):
    denied = discord.PermissionOverwrite(send_messages=False, attach_files=False)
    club.room = club.guild.create_text_channel("quiet", overwrites={club.bot.user: denied})
    answer = await club.slash(club.members[0], "start")
    assert "**Send Messages**, **Attach Files**" in answer.text
    assert await club.database.read("SELECT * FROM games") == []


@pytest.mark.parametrize("phase", ["lobby", "hourglass", "begin"])
async def test_table_posts_it_again_at_the_bottom(club, phase):
    await getattr(club, phase)(3)
    old = club.table.messages
    await club.members[4].send(club.room, "chatter")
    assert "players" in (await club.slash(club.members[4], "table")).text
    assert "Here is the table" in (await club.slash(club.members[1], "table")).text
    assert "only just" in (await club.slash(club.members[1], "table")).text
    chatter, *new = club.table.messages
    assert chatter.content == "chatter"
    assert [message.buttons() for message in new] == [message.buttons() for message in old]
    assert new[0].id > old[-1].id


async def test_leaving_on_your_turn_passes_it_and_the_hosts_role_on(club):
    await club.begin(3, roll="blue grey")
    while club.mover is not club.members[0]:
        await club.flip("red")
        await club.reveal()
    ala, bartek, celina = club.members[:3]
    await club.flip("blue")
    await club.leave(ala)
    assert f"🚪 <@{ala.id}> left. 👑 <@{bartek.id}> hosts" in club.table.panel.text
    assert club.mover is bartek
    assert "🔵" in club.table.pool
    assert "Only the host" in (await club.slash(celina, "stop")).text
    assert (await club.slash(bartek, "stop")).buttons("stop")


@pytest.mark.parametrize("who", ["host", "moderator"])
async def test_stop_asks_first(club, who):
    role = club.guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    stopper = (
        club.members[0] if who == "host" else club.guild.add_member(club.env.create_user("Mod"), roles=[role])
    )
    await club.begin()
    question = await club.slash(stopper, "stop")
    assert club.table.the("flip").buttons(enabled=True)
    await club.press(stopper, "stop", on=question)
    for message in (club.table.messages[-1], club.dms(club.members[1])[0]):
        assert f"was stopped by <@{stopper.id}>" in message.text
    assert not any(message.buttons(enabled=True) for message in club.table.messages + club.private(stopper))
    await club.lobby()


async def test_a_confirmation_is_checked_again_when_it_is_clicked(club):
    await club.begin(3)
    question = await club.slash(club.members[0], "stop")
    await club.slash(club.members[0], "leave")
    assert "Only the host" in (await club.press(club.members[0], "stop", on=question)).text


async def test_rules_are_private_pages_with_pictures(club):
    reader = club.members[0]
    page = await club.slash(reader, "rules")
    for number in (1, 2, 3):
        assert (page.files, bool(page.alt)) == (["rules.png"], True)
        assert [button["label"] for button in page.buttons("rules")] == ["Back", "Next"]
        assert await club.press(reader, "rules", number, on=page) is None
        (page,) = club.private(reader)
    assert "Who wins (4/4)" in page.text
    assert [button["label"] for button in page.buttons("rules", enabled=True)] == ["Back"]
    assert "/pstro forget" in (await club.press(reader, "privacy", on=page)).text
    assert not club.table.messages


async def test_commands_are_registered_only_when_they_have_changed(club):
    await club.restart()
    assert [request.method for request in club.env.http_requests if "commands" in request.path] == [
        "GET",
        "GET",
        "PUT",
        "GET",
    ]


async def test_settings_give_defaults_and_options_win(club):
    ala = club.members[0]
    role = club.guild.create_role("admins", permissions=discord.Permissions(manage_guild=True))
    manager = club.guild.add_member(club.env.create_user("Manager"), roles=[role])
    assert "Manage Server" in (await club.slash(ala, "settings", hourglass=30)).text
    await club.slash(manager, "settings", variant="easy", hourglass=30)
    shown = await club.slash(manager, "settings", turn_timer=45, language="pl")
    assert all(value in shown.text for value in ("Saved", "easy", "30 seconds", "45 seconds", "polski"))
    assert [line.split(":")[0] for line in shown.text.splitlines() if "← changed" in line] == [
        "Turn timer",
        "Language",
    ]
    assert "Saved" not in (await club.slash(manager, "settings")).text
    await club.restart()
    await club.lobby(1, hourglass=77)
    assert "łatwy (4 pola)\n-# Klepsydra: 77 s · tura: 45 s" in club.table.the("join").text
    assert "100 seconds" in (await club.slash(manager, "settings", reset=True)).text
