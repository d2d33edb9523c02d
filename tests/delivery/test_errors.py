"""Each error that Discord documents, and outages before and after a write took effect."""

import pytest

from harness.loopback.world import NEEDED, SEND, VIEW
from harness.loopback_scene import assert_tidy_result, until

OUTAGES = {
    "429": {"status": 429},
    "500": {"status": 500},
    "503": {"status": 503},
    "reset": {"reset": True},
    "500 after": {"status": 500, "after": True},
    "503 after": {"status": 503, "after": True},
    "reset after": {"reset": True, "after": True},
}


@pytest.mark.parametrize("outage", OUTAGES)
@pytest.mark.parametrize("route", ["open_dm", "send", "edit", "callback", "token_edit", "token_delete"])
async def test_a_game_survives_every_other_call_failing(scene, route, outage):
    for _ in range(40):
        scene.discord.fail(route, **OUTAGES[outage])
        scene.discord.fail(route)  # no fault: this one gets through
    await scene.hourglass(variant="easy")
    await scene.press(scene.members[0], "card")
    assert len(scene.cards_in_sight()) == 3
    await scene.wait(100)
    assert not scene.cards_in_sight()
    await scene.play()
    assert scene.discord.faults[0].hits
    assert_tidy_result(scene)


async def test_retries_back_off_and_cards_go_once_discord_answers_again(scene):
    await scene.hourglass()
    await scene.press(scene.members[0], "card")
    outage = scene.discord.fail(".*", reset=True, times=10_000)
    await scene.wait(100 + 600)
    assert len(scene.cards_in_sight()) == 3
    assert outage.hits < 4 * 2 * 45  # four messages, one try in 20 s, and aiohttp's own second go at a DELETE
    scene.discord.faults.clear()
    await scene.wait(20)
    assert not scene.cards_in_sight()
    assert (scene.state.game.turn, scene.state.paused) == (
        1,
        False,
    )  # nobody lost a turn that they could not see
    await scene.play()
    assert_tidy_result(scene)


async def test_the_reveal_is_counted_from_when_discord_accepted_it(scene):
    await scene.begin(roll="blue grey")
    scene.discord.fail("callback", 404, 10062)
    scene.discord.fail("edit", 503, times=6, holding=":flip:")
    await scene.discord.click(scene.mover, *scene.table.flip(scene.slot_of("red")))
    await scene.until_called("callback", 404)
    await scene.wait(14.5)
    assert "❤️" not in scene.table.pool
    await scene.wait(1)
    assert "❤️" in scene.table.pool
    await scene.wait(scene.settings.reveal_seconds - 1)
    assert "❤️" in scene.table.pool
    await scene.wait(1)
    assert "❤️" not in scene.table.pool


@pytest.mark.parametrize(("status", "code"), [(404, 10062), (400, 40060)])
async def test_a_late_or_doubled_response_leaves_the_move_standing(scene, status, code):
    await scene.begin(roll="blue grey")
    scene.discord.fail("callback", status, code)
    await scene.discord.click(scene.mover, *scene.table.flip(scene.slot_of("blue")))
    await scene.until_called("callback", status)
    assert "🔵" in scene.table.pool
    assert scene.table.offering("place")


@pytest.mark.parametrize(("status", "code"), [(401, 50027), (404, 10015)])
async def test_a_dead_interaction_token_is_forgotten(scene, status, code):
    await scene.begin(roll="blue grey")
    await scene.flip("red")
    dead = scene.discord.fail("token_edit", status, code, times=100)
    await scene.reveal()
    assert "❤️" not in scene.table.pool
    assert dead.hits == 1


async def test_an_expired_interaction_token_is_not_tried(scene):
    await scene.begin(roll="blue grey", turn_timer=600)
    await scene.flip("red")
    await scene.restart(down_for=901)
    await scene.reveal()
    assert "❤️" not in scene.table.pool
    assert not scene.calls(401, 404)


@pytest.mark.parametrize("code", [10003, 10004])
async def test_a_channel_or_server_that_is_gone_closes_the_game(scene, code):
    await scene.hourglass()
    scene.discord.fail("send", 404, code, holding=str(scene.room.id))
    await scene.wait(100)
    assert not scene.cards_in_sight()
    assert "could not reach this channel" in scene.dms(scene.members[0])[0].text
    assert await scene.database.read("SELECT * FROM games") == []


@pytest.mark.parametrize("code", [50001, 50013, 160005])
async def test_a_403_pauses_the_game_and_is_not_looped_on(scene, code):
    await scene.begin(roll="blue grey")
    refused = scene.discord.fail("send|edit", 403, code, times=1000, holding=str(scene.room.id))
    await scene.flip("blue")
    await scene.wait(1800)
    assert refused.hits == 1
    scene.discord.faults.clear()
    assert "was paused" in (await scene.press(scene.mover, "board")).text
    assert scene.table.offering("place")
    assert not any(seat.lost_turns for seat in scene.state.game.seats)
    await scene.play()
    assert_tidy_result(scene)


async def test_permissions_lost_and_given_back(scene):
    await scene.hourglass()
    scene.room.permissions = NEEDED & ~SEND
    await scene.wait(400)
    assert not scene.cards_in_sight()
    answer = await scene.ready(scene.members[0])
    assert "paused" in answer.text
    assert "Send Messages" in answer.text
    assert scene.calls(403) == ["send"]
    scene.room.permissions = NEEDED
    await scene.slash(scene.members[0], "table")
    await scene.play()
    assert_tidy_result(scene)


async def test_a_game_paused_for_an_hour_frees_its_channel(scene):
    await scene.begin(roll="blue grey")
    scene.room.permissions = NEEDED & ~VIEW
    await scene.flip("red")
    await scene.wait(3 * 3600)
    assert len(scene.calls(403)) <= 4
    assert await scene.database.read("SELECT * FROM games") == []
    scene.room.permissions = NEEDED
    await scene.lobby()


async def test_a_result_that_could_not_be_posted_comes_at_the_next_click(scene):
    await scene.begin()
    await scene.until_it_counts()
    scene.room.permissions = NEEDED & ~SEND
    await scene.leave(scene.members[1])
    assert not scene.table.having("rematch")
    scene.room.permissions = NEEDED
    await scene.press(scene.members[0], "board")
    assert_tidy_result(scene)


async def test_an_archived_thread_is_reopened_by_posting_anew(scene):
    scene.room = scene.world.new_room(type=11)
    await scene.begin(roll="blue grey")
    await scene.flip("red")
    scene.room.archived = True
    await scene.reveal()
    await scene.wait(5)
    assert not scene.room.archived
    assert len(scene.table.messages) == 2
    scene.dice.roll = None
    await scene.play()
    assert_tidy_result(scene)


async def test_what_an_archived_thread_would_not_delete_goes_once_it_is_open(scene):
    scene.room = scene.world.new_room(type=11)
    await scene.hourglass()
    await scene.press(scene.members[0], "card")
    scene.discord.fail("token_delete|delete", 400, 50083, times=100)
    await scene.wait(125)
    assert scene.cards_in_sight()
    scene.discord.faults.clear()
    await scene.wait(20)
    assert not scene.cards_in_sight()
    assert not scene.table.having("ready")


async def test_a_private_card_in_a_locked_thread_goes_once_it_is_unlocked(scene):
    await scene.hourglass()
    await scene.press(scene.members[0], "card")
    locked = scene.discord.fail("token_delete|send", 403, 160005, times=100)
    await scene.wait(160)
    assert locked.hits == 2
    scene.discord.faults.clear()
    await scene.slash(scene.members[0], "table")
    assert not scene.cards_in_sight()


async def test_a_private_card_goes_though_its_ready_met_an_outage(scene):
    await scene.hourglass()
    card = await scene.press(scene.members[0], "card")
    outage = scene.discord.fail("callback", 503, times=100)
    await scene.discord.click(scene.members[0], card, card.button("ready"))
    await until(lambda: outage.hits)
    await scene.settle()
    scene.discord.faults.clear()
    await scene.wait(160)
    assert scene.table.having("board")
    assert not scene.cards_in_sight()


async def test_a_locked_thread_is_named_as_the_cause(scene):
    scene.room = scene.world.new_room(type=11)
    await scene.begin(roll="blue grey")
    scene.room.locked = True
    await scene.flip("blue")
    assert "locked" in (await scene.press(scene.mover, "board")).text
    scene.room.locked = False
    await scene.press(scene.mover, "board")
    assert scene.table.offering("place")


@pytest.mark.parametrize(("status", "code"), [(403, 50007), (403, 50278), (400, 50033), (403, 20009)])
async def test_a_refused_dm_points_to_the_private_buttons(scene, status, code):
    refused = scene.discord.fail("open_dm", status, code, times=100, holding=str(scene.members[1].id))
    await scene.lobby()
    assert refused.hits == 1  # at Join. The deal asks once more: their DMs may be open by then.
    refused.hits = 0
    await scene.press(scene.members[0], "begin")
    assert f"could not DM <@{scene.members[1].id}>" in scene.table.the("card").text
    await scene.wait(100)
    await scene.play()
    assert refused.hits == 1


async def test_a_dm_opened_too_fast_is_tried_again(scene):
    scene.discord.fail("open_dm", 400, 40003, times=5, holding=str(scene.members[1].id))
    await scene.hourglass()
    assert "on their way" in scene.table.the("card").text
    await scene.wait(10)
    assert len(scene.cards_in_sight()) == 2
    assert "could not DM" not in scene.table.the("card").text


async def test_dms_closed_in_mid_game_do_not_keep_the_card(scene):
    await scene.hourglass()
    refused = scene.discord.fail(
        "edit|send", 403, 50007, times=100, holding=str(scene.world.dm(scene.members[0].id).id)
    )
    await scene.wait(100)
    assert not scene.cards_in_sight()
    await scene.play()
    assert refused.hits == 1


async def test_a_message_too_old_to_edit_is_posted_anew(scene):
    await scene.begin(roll="blue grey")
    old_panel = scene.table.panel.id
    scene.discord.fail("edit", 429, 30046, times=100, holding=str(old_panel))
    await scene.flip("blue")
    assert scene.table.panel.id != old_panel
    assert scene.table.offering("place")


async def test_an_invalid_body_is_logged_and_not_retried(scene, caplog):
    await scene.begin(roll="blue grey")
    invalid = scene.discord.fail("edit", 400, 50035, times=100, holding=":place:")
    await scene.flip("blue")
    await scene.wait(20)
    assert invalid.hits == 2  # with the art, and without
    assert "game 1: panel: invalid (HTTP 400, code 50035" in caplog.text
