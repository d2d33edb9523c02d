"""A night gives back the time that a failure took, as a table does."""

from math import inf

import pytest

from bot.night.time_limits import ROUND_SECONDS
from bot.table.time_limits import PAUSE_SECONDS
from harness.loopback.world import EVERYTHING, VIEW
from harness.loopback_scene import break_storage, public
from harness.night import SceneNight


@pytest.fixture
async def night(scene):
    """Two people in a round whose game counts, and whose turns are too long for it to end by itself."""
    night = SceneNight(scene, 2)
    await night.begin(turn_timer=600)
    night.ends, (night.thread,) = scene.time + ROUND_SECONDS, night.threads()
    await night.play_until_it_counts(night.thread)
    return night


async def start_failure(scene, night, how):
    """Returns what ends it."""
    if how in ("full", "locked"):
        return await break_storage(scene, how)
    if how == "503":
        scene.discord.fail("send|edit|token_edit|delete", 503, times=inf)
    else:
        night.thread.permissions &= ~VIEW
        scene.discord.fail("token_edit", 403, 50001, times=inf)

    async def mend():
        scene.discord.faults.clear()
        night.thread.permissions = EVERYTHING
        if how != "503":
            await night.slash(night.host, "table", night.thread)

    return mend


async def assert_it_goes_on_and_ends(scene, night):
    await scene.wait(300)
    assert not night.points() and await scene.database.read("SELECT * FROM ratings") == []
    await night.play(night.thread)
    assert "cut short" not in public(night.thread).the("review").text
    assert sum(night.points().values()) == 6


@pytest.mark.parametrize("how", ["503", "full", "locked", "shut out"])
async def test_a_failure_that_lasts_past_the_rounds_end_cuts_no_game_short(scene, night, how):
    await scene.wait(500)
    mend = await start_failure(scene, night, how)
    await scene.wait(night.ends + 60 - scene.time)
    await mend()
    await assert_it_goes_on_and_ends(scene, night)


@pytest.mark.parametrize("how", ["503", "full", "locked"])
async def test_nor_does_one_that_ends_just_before_it(scene, night, how):
    await scene.wait(500)
    mend = await start_failure(scene, night, how)
    await scene.wait(night.ends - 10 - scene.time)
    await mend()
    await assert_it_goes_on_and_ends(scene, night)


@pytest.mark.parametrize("how", ["503", "locked"])
async def test_nor_does_one_that_nobody_has_noticed_by_then(scene, night, how):
    await scene.wait(night.ends - 5 - scene.time)
    mend = await start_failure(scene, night, how)
    await scene.wait(100)
    await mend()
    await scene.wait(30)
    assert not night.points()


async def test_after_a_restart_the_round_starts_afresh_and_the_standings_say_when_it_ends(scene, night):
    await scene.restart(down_for=night.ends - 10 - scene.time, crash=True)
    ends = scene.time + ROUND_SECONDS
    await scene.wait(31)
    assert f"<t:{ends:.0f}:t>" in night.standings.text
    await scene.wait(ends - 2 - scene.time)
    assert not night.points()
    await scene.wait(3)
    assert "scored as it stood" in public(night.thread).the("review").text
    assert sum(night.points().values()) == 6


async def test_a_round_whose_threads_meet_an_outage_is_played_afterwards(scene):
    night = SceneNight(scene, 2)
    outage = scene.discord.fail("start_thread|active_threads", 503, times=inf)
    await night.begin(rounds=1)
    await scene.wait(ROUND_SECONDS + 60)
    scene.discord.faults.remove(outage)
    await scene.wait(10)
    assert len(night.cards()) == 2


async def test_standings_that_discord_refuses_do_not_hold_up_the_rounds_end(scene, night):
    scene.discord.fail("edit", 403, 50001, times=inf, holding=f"channels/{night.room.id}/")
    await scene.wait(night.ends + 5 - scene.time)
    assert "scored as it stood" in public(night.thread).the("review").text


async def test_time_spent_waiting_for_cards_is_given_back(scene):
    night = SceneNight(scene, 2)
    scene.discord.fail("open_dm", 503, times=inf)
    await night.begin(turn_timer=600)
    await scene.wait(ROUND_SECONDS - 120)
    assert not night.cards()
    scene.discord.faults.clear()
    await scene.wait(25)
    (night.thread,) = night.threads()
    await night.play_until_it_counts(night.thread)
    await assert_it_goes_on_and_ends(scene, night)


async def test_cards_that_are_still_not_out_at_the_rounds_end_get_more_time(scene):
    night = SceneNight(scene, 2)
    scene.discord.fail("open_dm", 400, 40004, times=inf)
    await night.begin(turn_timer=600)
    await scene.wait(ROUND_SECONDS + 5)
    scene.discord.faults.clear()
    await scene.wait(25)
    assert len(night.cards()) == 2


async def test_a_round_does_not_wait_for_its_threads_for_ever(scene):
    night = SceneNight(scene, 2)
    scene.discord.fail("start_thread", 400, 40006, times=inf)
    await night.begin(rounds=1)
    await scene.wait(PAUSE_SECONDS + ROUND_SECONDS + 10)
    assert "could not open threads" in night.standings.text
    assert not list(scene.bot.app.nights)


async def test_standings_that_discord_calls_invalid_are_not_written_over_and_over(scene, night):
    await scene.wait(night.ends - 1 - scene.time)
    fault = scene.discord.fail("edit", 400, 50035, times=300, holding=f"channels/{night.room.id}/")
    await scene.wait(2)
    assert 0 < fault.hits < 10
    assert "scored as it stood" in public(night.thread).the("review").text


async def test_the_standings_show_the_new_end_after_a_failure_at_one_table(scene, night):
    mend = await break_storage(scene, "locked")
    await scene.wait(20)
    await scene.outcome(await night.party(night.thread).next_action())
    await mend()
    ends = scene.time + ROUND_SECONDS
    await scene.wait(60)
    assert f"<t:{ends:.0f}:t>" in night.standings.text
