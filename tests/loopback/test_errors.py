"""Each error that Discord documents, and outages before and after a write took effect."""

import pytest

from harness.loopback.world import NEEDED, SEND, VIEW
from harness.rig import assert_tidy_result, until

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
async def test_a_game_survives_every_other_call_failing(rig, route, outage):
    for _ in range(40):
        rig.discord.fail(route, **OUTAGES[outage])
        rig.discord.fail(route)  # no fault: this one gets through
    await rig.hourglass(variant="easy")
    await rig.press(rig.members[0], "card")
    assert len(rig.cards_in_sight()) == 3
    await rig.wait(100)
    assert not rig.cards_in_sight()
    await rig.play()
    assert rig.discord.faults[0].hits
    assert_tidy_result(rig)


async def test_retries_back_off_and_cards_go_once_discord_answers_again(rig):
    await rig.hourglass()
    await rig.press(rig.members[0], "card")
    outage = rig.discord.fail(".*", reset=True, times=10_000)
    await rig.wait(100 + 600)
    assert len(rig.cards_in_sight()) == 3
    assert outage.hits < 4 * 2 * 45  # four messages, one try in 20 s, and aiohttp's own second go at a DELETE
    rig.discord.faults.clear()
    await rig.wait(20)
    assert not rig.cards_in_sight()
    assert (rig.state.game.turn, rig.state.paused) == (1, False)  # nobody lost a turn that they could not see
    await rig.play()
    assert_tidy_result(rig)


async def test_the_reveal_is_counted_from_when_discord_accepted_it(rig):
    await rig.begin(roll="blue grey")
    rig.discord.fail("callback", 404, 10062)
    rig.discord.fail("edit", 503, times=6, holding=":flip:")
    await rig.discord.click(rig.mover, *rig.table.flip(rig.slot_of("red")))
    await rig.until_called("callback", 404)
    await rig.wait(14.5)
    assert "❤️" not in rig.table.pool
    await rig.wait(1)
    assert "❤️" in rig.table.pool
    await rig.wait(rig.settings.reveal_seconds - 1)
    assert "❤️" in rig.table.pool
    await rig.wait(1)
    assert "❤️" not in rig.table.pool


@pytest.mark.parametrize(("status", "code"), [(404, 10062), (400, 40060)])
async def test_a_late_or_doubled_response_leaves_the_move_standing(rig, status, code):
    await rig.begin(roll="blue grey")
    rig.discord.fail("callback", status, code)
    await rig.discord.click(rig.mover, *rig.table.flip(rig.slot_of("blue")))
    await rig.until_called("callback", status)
    assert "🔵" in rig.table.pool
    assert rig.table.offering("place")


@pytest.mark.parametrize(("status", "code"), [(401, 50027), (404, 10015)])
async def test_a_dead_interaction_token_is_forgotten(rig, status, code):
    await rig.begin(roll="blue grey")
    await rig.flip("red")
    dead = rig.discord.fail("token_edit", status, code, times=100)
    await rig.reveal()
    assert "❤️" not in rig.table.pool
    assert dead.hits == 1


async def test_an_expired_interaction_token_is_not_tried(rig):
    await rig.begin(roll="blue grey", turn_timer=600)
    await rig.flip("red")
    await rig.restart(down_for=901)
    await rig.reveal()
    assert "❤️" not in rig.table.pool
    assert not rig.calls(401, 404)


@pytest.mark.parametrize("code", [10003, 10004])
async def test_a_channel_or_server_that_is_gone_closes_the_game(rig, code):
    await rig.hourglass()
    rig.discord.fail("send", 404, code, holding=str(rig.room.id))
    await rig.wait(100)
    assert not rig.cards_in_sight()
    assert "could not reach this channel" in rig.dms(rig.members[0])[0].text
    assert await rig.database.read("SELECT * FROM games") == []


@pytest.mark.parametrize("code", [50001, 50013, 160005])
async def test_a_403_pauses_the_game_and_is_not_looped_on(rig, code):
    await rig.begin(roll="blue grey")
    refused = rig.discord.fail("send|edit", 403, code, times=1000, holding=str(rig.room.id))
    await rig.flip("blue")
    await rig.wait(1800)
    assert refused.hits == 1
    rig.discord.faults.clear()
    assert "was paused" in (await rig.press(rig.mover, "board")).text
    assert rig.table.offering("place")
    assert not any(seat.lost_turns for seat in rig.state.game.seats)
    await rig.play()
    assert_tidy_result(rig)


async def test_permissions_lost_and_given_back(rig):
    await rig.hourglass()
    rig.room.permissions = NEEDED & ~SEND
    await rig.wait(400)
    assert not rig.cards_in_sight()
    answer = await rig.press(rig.members[0], "ready")
    assert "paused" in answer.text
    assert "Send Messages" in answer.text
    assert rig.calls(403) == ["send"]
    rig.room.permissions = NEEDED
    await rig.slash(rig.members[0], "table")
    await rig.play()
    assert_tidy_result(rig)


async def test_a_game_paused_for_an_hour_frees_its_channel(rig):
    await rig.begin(roll="blue grey")
    rig.room.permissions = NEEDED & ~VIEW
    await rig.flip("red")
    await rig.wait(3 * 3600)
    assert len(rig.calls(403)) <= 4
    assert await rig.database.read("SELECT * FROM games") == []
    rig.room.permissions = NEEDED
    await rig.lobby()


async def test_a_result_that_could_not_be_posted_comes_at_the_next_click(rig):
    await rig.begin()
    await rig.until_it_counts()
    rig.room.permissions = NEEDED & ~SEND
    await rig.leave(rig.members[1])
    assert not rig.table.having("rematch")
    rig.room.permissions = NEEDED
    await rig.press(rig.members[0], "board")
    assert_tidy_result(rig)


async def test_an_archived_thread_is_reopened_by_posting_anew(rig):
    rig.room = rig.world.new_room(type=11)
    await rig.begin(roll="blue grey")
    await rig.flip("red")
    rig.room.archived = True
    await rig.reveal()
    await rig.wait(5)
    assert not rig.room.archived
    assert len(rig.table.messages) == 2
    rig.dice.roll = None
    await rig.play()
    assert_tidy_result(rig)


async def test_what_an_archived_thread_would_not_delete_goes_once_it_is_open(rig):
    rig.room = rig.world.new_room(type=11)
    await rig.hourglass()
    await rig.press(rig.members[0], "card")
    rig.discord.fail("token_delete|delete", 400, 50083, times=100)
    await rig.wait(125)
    assert rig.cards_in_sight()
    rig.discord.faults.clear()
    await rig.wait(20)
    assert not rig.cards_in_sight()
    assert not rig.table.having("ready")


async def test_a_private_card_in_a_locked_thread_goes_once_it_is_unlocked(rig):
    await rig.hourglass()
    await rig.press(rig.members[0], "card")
    locked = rig.discord.fail("token_delete|send", 403, 160005, times=100)
    await rig.wait(160)
    assert locked.hits == 2
    rig.discord.faults.clear()
    await rig.slash(rig.members[0], "table")
    assert not rig.cards_in_sight()


async def test_a_private_card_goes_though_its_ready_met_an_outage(rig):
    await rig.hourglass()
    card = await rig.press(rig.members[0], "card")
    outage = rig.discord.fail("callback", 503, times=100)
    await rig.discord.click(rig.members[0], card, card.button("ready"))
    await until(lambda: outage.hits)
    await rig.settle()
    rig.discord.faults.clear()
    await rig.wait(160)
    assert rig.table.having("board")
    assert not rig.cards_in_sight()


async def test_a_locked_thread_is_named_as_the_cause(rig):
    rig.room = rig.world.new_room(type=11)
    await rig.begin(roll="blue grey")
    rig.room.locked = True
    await rig.flip("blue")
    assert "locked" in (await rig.press(rig.mover, "board")).text
    rig.room.locked = False
    await rig.press(rig.mover, "board")
    assert rig.table.offering("place")


@pytest.mark.parametrize(("status", "code"), [(403, 50007), (403, 50278), (400, 50033), (403, 20009)])
async def test_a_refused_dm_points_to_the_private_buttons(rig, status, code):
    refused = rig.discord.fail("open_dm", status, code, times=100, holding=str(rig.members[1].id))
    await rig.hourglass()
    assert f"could not DM <@{rig.members[1].id}>" in rig.table.the("card").text
    await rig.wait(100)
    await rig.play()
    assert refused.hits == 1


async def test_a_dm_opened_too_fast_is_tried_again(rig):
    rig.discord.fail("open_dm", 400, 40003, times=5, holding=str(rig.members[1].id))
    await rig.hourglass()
    assert "on their way" in rig.table.the("card").text
    await rig.wait(10)
    assert len(rig.cards_in_sight()) == 2
    assert "could not DM" not in rig.table.the("card").text


async def test_dms_closed_in_mid_game_do_not_keep_the_card(rig):
    await rig.hourglass()
    refused = rig.discord.fail(
        "edit|send", 403, 50007, times=100, holding=str(rig.world.dm(rig.members[0].id).id)
    )
    await rig.wait(100)
    assert not rig.cards_in_sight()
    await rig.play()
    assert refused.hits == 1


async def test_a_message_too_old_to_edit_is_posted_anew(rig):
    await rig.begin(roll="blue grey")
    old_panel = rig.table.panel.id
    rig.discord.fail("edit", 429, 30046, times=100, holding=str(old_panel))
    await rig.flip("blue")
    assert rig.table.panel.id != old_panel
    assert rig.table.offering("place")


async def test_an_invalid_body_is_logged_and_not_retried(rig, caplog):
    await rig.begin(roll="blue grey")
    invalid = rig.discord.fail("edit", 400, 50035, times=100, holding=":place:")
    await rig.flip("blue")
    await rig.wait(20)
    assert invalid.hits == 1
    assert "game 1: panel: invalid (HTTP 400, code 50035" in caplog.text
