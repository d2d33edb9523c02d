"""When Discord refuses one thing, the rest of the game goes on, and people are told the true cause."""

from math import inf

import pytest

from harness.loopback.world import ATTACH, CONNECT, EVERYTHING, SEND, SEND_IN_THREADS, VIEW
from harness.rig import assert_tidy_result, until

PICTURE_REFUSALS = [(403, 50013), (403, 400001), (413, 40005), (400, 50045), (400, 50046), (400, 20009)]


async def test_the_result_shows_when_attach_files_is_taken_away(rig):
    await rig.begin(variant="easy")
    rig.room.permissions &= ~ATTACH
    await rig.play()
    result = rig.table.the("rematch")
    assert (result.files, "🏆" in result.text, rig.calls(403)) == ([], True, ["send"])


@pytest.mark.parametrize("refusal", PICTURE_REFUSALS, ids=str)
async def test_whichever_picture_is_refused_its_text_comes(rig, refusal):
    ala = rig.members[0]
    rig.discord.fail(".*", *refusal, times=inf, holding=".png")
    await rig.hourglass(variant="easy")
    card = "\n".join(line for line in rig.dms(ala)[0].text.splitlines() if line.startswith("# "))
    assert card
    assert card in (await rig.press(ala, "card")).text
    await rig.wait(100)
    assert not any(card in m.text for m in (*rig.room.messages.values(), *rig.dms(ala)))
    await rig.play()
    assert not (await rig.press(ala, "review")).files
    assert "game" in (await rig.slash(ala, "stats")).text


async def test_a_private_thread_says_to_mention_the_bot(rig):
    rig.room = rig.world.new_room(type=12, bot_is_member=False)
    assert "Mention me here" in (await rig.slash(rig.members[0], "start")).text
    assert await rig.database.read("SELECT * FROM games") == []
    rig.room.bot_is_member = True
    await rig.slash(rig.members[0], "start")
    assert rig.table.having("join")


async def test_a_new_application_posts_open_tables_anew(rig):
    await rig.begin(variant="easy")
    await rig.switch_off()
    rig.world.change_application()
    await rig.switch_on()
    assert not rig.calls(403)
    for message in (*rig.table.messages[:2], *(rig.dms(member)[0] for member in rig.members[:2])):
        assert message.author != rig.world.application_id
        rig.world.delete(message)
    await rig.play()
    assert_tidy_result(rig)


async def test_a_message_of_another_author_is_replaced(rig):
    await rig.begin(roll="blue grey")
    panel = rig.table.panel
    panel.author = 1
    await rig.flip("blue")
    assert [message.author for message in rig.table.offering("place")] == [rig.world.application_id]


@pytest.mark.parametrize(
    ("kind", "permission", "name"),
    [
        (2, CONNECT, "Connect"),
        (0, VIEW, "View Channel"),
        (0, SEND, "Send Messages"),
        (11, SEND_IN_THREADS, "Send Messages in Threads"),
    ],
)
async def test_the_missing_permission_is_named_at_the_start_and_in_a_pause(rig, kind, permission, name):
    rig.room = rig.world.new_room(type=kind, permissions=EVERYTHING & ~permission)
    assert f"**{name}**" in (await rig.slash(rig.members[0], "start")).text
    rig.room.permissions = EVERYTHING
    await rig.hourglass()
    rig.room.permissions &= ~permission
    await rig.wait(101)
    assert f"**{name}**" in (await rig.press(rig.members[0], "ready")).text


async def test_an_old_message_is_posted_anew_without_the_librarys_wait(rig):
    await rig.begin(roll="blue grey")
    old = rig.discord.fail("edit", 429, 30046, retry_after=5, times=inf, holding=str(rig.table.panel.id))
    await rig.flip("blue")
    assert (old.hits, len(rig.table.offering("place")), len(rig.table.messages)) == (1, 1, 2)


async def test_slow_mode_is_waited_out_once_and_costs_no_turn(rig):
    await rig.hourglass()
    slow = rig.discord.fail("send", 429, 20016, retry_after=300, times=inf, holding=str(rig.room.id))
    await rig.wait(100 + 290)
    assert "not taking my messages" in (await rig.slash(rig.members[0], "table")).text
    assert slow.hits == 1
    rig.discord.faults.clear()
    await rig.wait(60)
    assert (rig.state.game.turn, len(rig.table.having("flip"))) == (1, 1)


@pytest.mark.parametrize("refusal", [(400, 200000), (400, 240000), (400, 50024), (400, 987654), (405, 0)])
async def test_any_other_refusal_pauses_the_game_rather_than_let_it_run_unseen(rig, refusal):
    await rig.begin(roll="blue grey")
    refused = rig.discord.fail("send|edit", *refusal, times=inf, holding=str(rig.room.id))
    await rig.flip("blue")
    await rig.wait(600)
    assert (refused.hits, rig.state.game.turn) == (1, 1)
    assert "does not let me post" in (await rig.press(rig.mover, "board")).text
    rig.discord.faults.clear()
    await rig.press(rig.mover, "board")
    assert rig.table.offering("place")


async def test_a_refused_reminder_does_not_pause_the_game(rig):
    for member in rig.members:
        rig.world.dm(member.id).closed = True
    await rig.begin()
    rig.room.permissions &= ~SEND
    await rig.wait(61)
    assert (rig.state.paused, rig.state.game.turn) == (False, 2)


async def test_a_refused_deletion_does_not_pause_the_game(rig):
    await rig.hourglass(variant="easy")
    by_token = rig.discord.fail("token_delete", 403, 50013, times=inf)
    by_channel = rig.discord.fail("delete", 403, 50013, times=inf, holding=str(rig.room.id))
    await rig.wait(100)
    await rig.play()
    assert (by_token.hits, by_channel.hits) == (2, 2)  # the hourglass and the panel, each way once


async def test_a_deferred_reply_is_completed_by_editing_it(rig):
    alarms = len(rig.clock._alarms)
    async with rig.database._lock:
        interaction = await rig.discord.slash(rig.members[0], rig.room, "start")
        await until(lambda: len(rig.clock._alarms) > alarms)
        rig.time += 2
        rig.clock.ring_due()
        assert (await interaction.answered).kind == 5
    assert await rig.outcome(interaction) is interaction.original
    assert "follow_up" not in rig.calls()


async def test_a_server_with_the_commands_and_no_bot_is_given_the_link(rig):
    rig.room = rig.world.new_room(guild_id=rig.discord.new_guild())
    rig.world.botless.add(rig.room.guild_id)
    answer = await rig.slash(rig.members[0], "start")
    assert f"client_id={rig.world.application_id}" in answer.text
    assert "scope=bot" in answer.text
    assert await rig.database.read("SELECT * FROM games") == []


async def test_a_second_copy_on_the_same_token_is_named_in_the_log(rig, caplog):
    rig.discord.fail("callback", reset=True, after=True)  # our own answer, whose receipt was lost
    await rig.slash(rig.members[0], "rules")
    assert (rig.calls(400), "DISCORD_TOKEN" in caplog.text) == (["callback"], False)
    interaction = await rig.discord.slash(rig.members[0], rig.room, "rules")
    rig.world.respond(interaction.token, {"type": 4, "data": {"content": "from the other folder"}}, [])
    await until(lambda: len(rig.calls(400)) == 2)
    await rig.settle()
    assert "another copy of the bot is running with the same DISCORD_TOKEN" in caplog.text
