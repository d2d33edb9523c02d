"""When Discord refuses one thing, the rest of the game goes on, and people are told the true cause."""

from math import inf

import pytest

from harness.loopback.world import ATTACH, CONNECT, EVERYTHING, SEND, SEND_IN_THREADS, VIEW
from harness.loopback_scene import assert_tidy_result, until

PICTURE_REFUSALS = [(403, 50013), (403, 400001), (413, 40005), (400, 50045), (400, 50046), (400, 20009)]


async def test_the_result_shows_when_attach_files_is_taken_away(scene):
    await scene.begin(variant="easy")
    scene.room.permissions &= ~ATTACH
    await scene.play()
    result = scene.table.the("rematch")
    assert (result.files, "🏆" in result.text, scene.calls(403)) == ([], True, ["send"])


@pytest.mark.parametrize("refusal", PICTURE_REFUSALS, ids=str)
async def test_whichever_picture_is_refused_its_text_comes(scene, refusal):
    ala = scene.members[0]
    scene.discord.fail(".*", *refusal, times=inf, holding=".png")
    await scene.hourglass(variant="easy")
    card = "\n".join(line for line in scene.dms(ala)[0].text.splitlines() if line.startswith("# "))
    assert card
    assert card in (await scene.press(ala, "card")).text
    await scene.wait(100)
    assert not any(card in m.text for m in (*scene.room.messages.values(), *scene.dms(ala)))
    await scene.play()
    assert not (await scene.press(ala, "review")).files
    assert "game" in (await scene.slash(ala, "stats")).text


async def test_a_private_thread_says_to_mention_the_bot(scene):
    scene.room = scene.world.new_room(type=12, bot_is_member=False)
    assert "Mention me here" in (await scene.slash(scene.members[0], "start")).text
    assert await scene.database.read("SELECT * FROM games") == []
    scene.room.bot_is_member = True
    await scene.slash(scene.members[0], "start")
    assert scene.table.having("join")


async def test_a_new_application_posts_open_tables_anew(scene):
    await scene.begin(variant="easy")
    await scene.switch_off()
    scene.world.change_application()
    await scene.switch_on()
    assert not scene.calls(403)
    for message in (*scene.table.messages[:2], *(scene.dms(member)[0] for member in scene.members[:2])):
        assert message.author != scene.world.application_id
        scene.world.delete(message)
    await scene.play()
    assert_tidy_result(scene)


async def test_a_message_of_another_author_is_replaced(scene):
    await scene.begin(roll="blue grey")
    panel = scene.table.panel
    panel.author = 1
    await scene.flip("blue")
    assert [message.author for message in scene.table.offering("place")] == [scene.world.application_id]


@pytest.mark.parametrize(
    ("kind", "permission", "name"),
    [
        (2, CONNECT, "Connect"),
        (0, VIEW, "View Channel"),
        (0, SEND, "Send Messages"),
        (11, SEND_IN_THREADS, "Send Messages in Threads"),
    ],
)
async def test_the_missing_permission_is_named_at_the_start_and_in_a_pause(scene, kind, permission, name):
    scene.room = scene.world.new_room(type=kind, permissions=EVERYTHING & ~permission)
    assert f"**{name}**" in (await scene.slash(scene.members[0], "start")).text
    scene.room.permissions = EVERYTHING
    await scene.hourglass()
    scene.room.permissions &= ~permission
    await scene.wait(101)
    assert f"**{name}**" in (await scene.ready(scene.members[0])).text


async def test_an_old_message_is_posted_anew_without_the_librarys_wait(scene):
    await scene.begin(roll="blue grey")
    old = scene.discord.fail("edit", 429, 30046, retry_after=5, times=inf, holding=str(scene.table.panel.id))
    await scene.flip("blue")
    assert (old.hits, len(scene.table.offering("place")), len(scene.table.messages)) == (1, 1, 2)


async def test_slow_mode_is_waited_out_once_and_costs_no_turn(scene):
    await scene.hourglass()
    slow = scene.discord.fail("send", 429, 20016, retry_after=300, times=inf, holding=str(scene.room.id))
    await scene.wait(100 + 290)
    assert "not taking my messages" in (await scene.slash(scene.members[0], "table")).text
    assert slow.hits == 1
    scene.discord.faults.clear()
    await scene.wait(60)
    assert (scene.state.game.turn, len(scene.table.having("flip"))) == (1, 1)


@pytest.mark.parametrize("refusal", [(400, 200000), (400, 240000), (400, 50024), (400, 987654), (405, 0)])
async def test_any_other_refusal_pauses_the_game_rather_than_let_it_run_unseen(scene, refusal):
    await scene.begin(roll="blue grey")
    refused = scene.discord.fail("send|edit", *refusal, times=inf, holding=str(scene.room.id))
    await scene.flip("blue")
    await scene.wait(600)
    tries = 2 if refusal == (400, 987654) else 1  # a code that is not known may be about the art
    assert (refused.hits, scene.state.game.turn) == (tries, 1)
    assert "does not let me post" in (await scene.press(scene.mover, "board")).text
    scene.discord.faults.clear()
    await scene.press(scene.mover, "board")
    assert scene.table.offering("place")


async def test_a_refused_reminder_does_not_pause_the_game(scene):
    for member in scene.members:
        scene.world.dm(member.id).closed = True
    await scene.begin()
    scene.room.permissions &= ~SEND
    await scene.wait(61)
    assert (scene.state.paused, scene.state.game.turn) == (False, 2)


async def test_a_refused_deletion_does_not_pause_the_game(scene):
    await scene.hourglass(variant="easy")
    by_token = scene.discord.fail("token_delete", 403, 50013, times=inf)
    by_channel = scene.discord.fail("delete", 403, 50013, times=inf, holding=str(scene.room.id))
    await scene.wait(100)
    await scene.play()
    assert (by_token.hits, by_channel.hits) == (2, 2)  # the hourglass and the panel, each way once


async def test_a_deferred_reply_is_completed_by_editing_it(scene):
    alarms = len(scene.clock._alarms)
    async with scene.database._lock:
        interaction = await scene.discord.slash(scene.members[0], scene.room, "start")
        await until(lambda: len(scene.clock._alarms) > alarms)
        scene.time += 2
        scene.clock.ring_due()
        assert (await interaction.answered).kind == 5
    assert await scene.outcome(interaction) is interaction.original
    assert "follow_up" not in scene.calls()


async def test_a_server_with_the_commands_and_no_bot_is_given_the_link(scene):
    scene.room = scene.world.new_room(guild_id=scene.discord.new_guild())
    scene.world.botless.add(scene.room.guild_id)
    answer = await scene.slash(scene.members[0], "start")
    assert f"client_id={scene.world.application_id}" in answer.text
    assert "scope=bot" in answer.text
    assert await scene.database.read("SELECT * FROM games") == []


async def test_a_second_copy_on_the_same_token_is_named_in_the_log(scene, caplog):
    scene.discord.fail("callback", reset=True, after=True)  # our own answer, whose receipt was lost
    await scene.slash(scene.members[0], "rules")
    assert (scene.calls(400), "DISCORD_TOKEN" in caplog.text) == (["callback"], False)
    interaction = await scene.discord.slash(scene.members[0], scene.room, "rules")
    scene.world.respond(interaction.token, {"type": 4, "data": {"content": "from the other folder"}}, [])
    await until(lambda: len(scene.calls(400)) == 2)
    await scene.settle()
    assert "another copy of the bot is running with the same DISCORD_TOKEN" in caplog.text
