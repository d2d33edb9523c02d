"""/pstro start in the bot's DM."""

import asyncio

import pytest

from bot.table.phases import Phase
from harness.solo import DAY


async def until_own_turn(ala):
    await ala.play(until=lambda: not ala.table.computers_turn)


async def test_the_card_has_the_clock_and_then_gives_way_to_the_table(ala, scene):
    assert "no turn timer" in (await ala.slash("start")).text
    (card,) = ala.table.messages
    assert card.files == ["card.png"] and "Hourglass: 100 seconds" in card.text
    await ala.press("ready")
    pool, panel = ala.table.messages
    assert pool.buttons("flip") and "Robo" in panel.text and not scene.cards_in_sight()


async def test_the_card_goes_on_time_even_if_the_table_cannot_be_posted(ala, scene):
    await ala.slash("start")
    ala.dm.closed = True
    await scene.wait(101)
    assert not scene.cards_in_sight() and ala.state.paused
    ala.dm.closed = False
    await ala.slash("table")
    assert (await ala.play()).buttons("rematch")


async def test_it_counts_only_in_the_dm_and_has_a_review_and_a_rematch(ala, scene):
    assert "not finished a game here" in (await ala.slash("stats")).text
    await ala.begin("start", variant="easy", computers=2, level="easy")
    await ala.play()
    assert "1 game" in (await ala.slash("stats")).text
    assert "has not finished" in (await ala.slash("stats", scene.room)).text
    assert "Nobody is ranked" in (await ala.slash("leaderboard", scene.room)).text
    assert (await ala.press("review")).files == ["review.png"]
    await ala.press("rematch")
    await ala.press("ready")
    assert "Wins after 2 games" in (await ala.play()).text


async def test_it_waits_a_day_in_silence_through_restarts(ala, scene):
    await ala.begin("start")
    await until_own_turn(ala)
    before, messages = ala.state.game, len(ala.dm.messages)
    await scene.wait(DAY / 2)
    await scene.restart(crash=True)
    await scene.wait(DAY / 2 - 100)
    assert (ala.state.game, len(ala.dm.messages)) == (before, messages)
    await scene.wait(200)
    assert "waited a day" in ala.last.text and not ala.state


async def test_table_leave_stop_and_rules_work_there(ala):
    assert "/pstro learn" in (await ala.slash("rules")).text
    await ala.slash("start")
    assert "press **Ready**" in (await ala.slash("table")).text
    await ala.press("ready")
    old = ala.table.panel.id
    await ala.slash("table")
    assert ala.table.panel.id > old
    await ala.slash("leave")
    assert "You have left" in ala.last.text
    await ala.begin("start")
    await ala.confirm("stop", "stop")
    assert "stopped" in ala.last.text and not ala.state


@pytest.mark.parametrize("command", ["leaderboard", "settings"])
async def test_a_command_that_needs_a_server_says_so(ala, command):
    assert "only in a server" in (await ala.slash(command)).text


async def test_nobody_else_sees_a_persons_private_stats(sim):
    ala, bartek = (member.user for member in sim.members[:2])
    answer = await ala.slash("pstro stats", player=bartek)
    assert "only your own stats" in answer.response.content


async def test_a_second_game_is_refused_and_uses_no_try(ala, scene):
    await ala.begin("start")
    game = ala.state.id
    for command, room in [("start", None), ("learn", None), ("daily", scene.room)]:
        assert "already have a game" in (await ala.slash(command, room)).text
    assert ala.state.id == game and len(ala.table.having("flip")) == 1
    await ala.confirm("stop", "stop")
    await ala.slash("daily")
    assert ala.state.phase is Phase.HOURGLASS


@pytest.mark.parametrize("command", ["start", "daily", "learn"])
async def test_two_requests_at_once_deal_one_card(ala, scene, command):
    asked = [await scene.discord.slash(ala.person, ala.dm, command) for _ in range(2)]
    answers = await asyncio.gather(*map(scene.outcome, asked))
    assert len({answer.text for answer in answers}) == 2
    assert len(scene.cards_in_sight()) == 1


async def test_forget_leaves_neither_the_person_nor_their_dm_in_any_file(ala, scene):
    await ala.play_daily(scene.room)
    await ala.begin("learn")
    await ala.play()
    await ala.begin("start")
    await ala.play(until=lambda: ala.state.counts)
    await ala.confirm("forget", "forget")
    stored = b"".join(path.read_bytes() for path in scene.settings.database.parent.iterdir())
    for number in (ala.id, ala.dm.id):
        assert str(number).encode() not in stored and number.to_bytes(8) not in stored
    assert "not finished a game here" in (await ala.slash("stats")).text
