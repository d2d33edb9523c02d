"""Being away, being helped, saying Ready, and a lobby that is in hand."""

import pytest


async def go_away(club, member):
    """The others play on meanwhile."""
    while not club.state.game.seats[club.state.seat_of(member.id)].away:
        await club.play(until=lambda table: table.to_move == member.id)
        await club.wait(60)


@pytest.mark.parametrize("button", ["back", "flip", "board", "field"])
async def test_h13_any_button_brings_back_someone_who_is_away(club, button):
    ala, bartek = club.members[:2]
    await club.begin(roll="blue grey")
    await go_away(club, bartek)
    assert f"💤 <@{bartek.id}> is away" in club.table.panel.text
    await club.flip("red")
    await club.reveal()
    await club.restart()
    assert club.mover is ala
    assert "not away" in (await club.press(ala, "back")).text
    await club.press(bartek, button, on=club.dms(bartek)[0] if button == "field" else None)
    assert f"<@{bartek.id}> is back" in club.table.panel.text
    assert not club.table.having("back")
    await club.flip("red")
    await club.reveal()
    assert club.mover is bartek


async def test_h13_an_away_board_is_scored_as_it_stands(club):
    bartek = club.members[1]
    await club.begin(variant="easy")
    await go_away(club, bartek)
    await club.play()
    assert f"<@{bartek.id}> · 0 points · 💤 away" in club.table.the("rematch").text


async def test_h13_computers_wait_for_the_only_person(club):
    ala = club.members[0]
    await club.begin(1, computers=1, level="easy")
    await go_away(club, ala)
    shown = str(club.table.messages)
    await club.wait(800)
    assert str(club.table.messages) == shown
    assert "Nobody is here" in shown
    await club.press(ala, "back")
    await club.play()


async def test_h14_a_helped_player_keeps_the_card_and_the_game_is_not_rated(club):
    ala, bartek = club.members[:2]
    await club.lobby(1, variant="easy")
    for member, verb in ((bartek, "helper"), (bartek, "helper"), (ala, "helper"), (ala, "nohelp")):
        await club.press(member, verb)
    assert f"<@{bartek.id}> 🧸 with help" in club.table.the("join").text
    await club.press(ala, "begin")
    await club.get_ready(2)
    await club.restart()
    assert [card.id for card in club.cards_in_sight()] == [club.dms(bartek)[0].id]
    assert "1 kept Multi" in club.dms(bartek)[0].text
    assert [(await club.press(member, "board")).files for member in (ala, bartek)] == [[], ["card.png"]]
    await club.play()
    assert not club.cards_in_sight()
    assert "🧸" in club.table.the("rematch").text
    assert (await club.press(bartek, "review")).files
    assert "Nobody is ranked" in (await club.slash(ala, "leaderboard")).text


async def test_the_card_has_the_clock_and_a_ready_button(club):
    ala, bartek = club.members[:2]
    await club.hourglass(variant="easy")
    (card,) = club.dms(ala)
    assert f"100 seconds. Cards vanish <t:{club.state.deadline:.0f}:R>" in card.text
    assert await club.press(ala, "ready", on=card) is None
    assert f"✅ <@{ala.id}>" in club.table.the("ready").text
    assert "You are ready" in club.dms(ala)[0].text
    await club.press(bartek, "ready", on=club.dms(bartek)[0])
    assert club.table.having("flip")
    for member in (ala, bartek):
        assert club.dms(member)[0].faces("field") == ["🔲"] * 4
        assert "secret card" not in club.dms(member)[0].text


async def test_with_closed_dms_ready_shows_the_card_first(club):
    club.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await club.hourglass(1, computers=1)
    assert (await club.press(club.members[0], "ready")).files == ["card.png"]
    assert not club.table.having("flip")
    await club.press(club.members[0], "ready")
    assert club.table.having("flip")


async def test_the_host_removes_a_person_who_cannot_rejoin(club):
    ala, bartek, celina = club.members[:3]
    await club.lobby(3)
    assert "Only the host" in (await club.press(bartek, "kick")).text
    question = await club.press(ala, "kick")
    await club.press(ala, "kick", bartek.id, on=question)
    await club.restart()
    assert str(bartek.id) not in club.table.the("join").text
    assert str(celina.id) in club.table.the("join").text
    for verb in ("join", "helper"):
        assert "removed you" in (await club.press(bartek, verb)).text
    await club.press(bartek, "forget", on=await club.slash(bartek, "forget"))
    assert await club.database.read("SELECT id FROM games WHERE instr(snapshot, ?)", str(bartek.id)) == []


async def test_anyone_seated_begins_once_the_host_has_been_idle_for_two_minutes(club):
    ala, bartek = club.members[:2]
    await club.lobby()
    await club.wait(100)
    await club.press(ala, "computer")
    await club.wait(110)
    assert "two minutes" in (await club.press(bartek, "begin")).text
    await club.wait(10)
    assert "not playing" in (await club.press(club.members[4], "begin")).text
    assert await club.press(bartek, "begin") is None


async def test_the_lobbys_buttons_keep_their_places(club):
    await club.lobby(1)
    places = [button["custom_id"] for button in club.table.the("join").buttons()]
    for _ in range(3):
        await club.press(club.members[0], "computer")
        assert [button["custom_id"] for button in club.table.the("join").buttons()] == places


async def test_a_leave_that_meets_begin_asks_first(club):
    await club.lobby(3)
    lobby = club.table.the("leave")
    await club.press(club.members[0], "begin")
    question = await club.press(club.members[1], "leave", on=lobby)
    assert "costs nothing" in question.text
    assert len(club.state.people) == 3
    await club.press(club.members[1], "quit", on=question)
    assert len(club.state.people) == 2


async def test_h15_leaving_a_rated_game_says_the_cost(club):
    await club.begin()
    await club.until_it_counts()
    assert "your rating will fall" in (await club.slash(club.members[1], "leave")).text
    assert len(club.state.people) == 2


async def test_a_rematch_is_for_the_players_and_keeps_the_score(club):
    ala, bartek = club.members[:2]
    await club.begin()
    for loser, score in (
        (bartek, None),
        (bartek, "2 games: <@{0}> **2** · <@{1}> **0**"),
        (ala, "3 games: <@{0}> **2** · <@{1}> **1**"),
    ):
        await club.until_it_counts()
        await club.leave(loser)
        result = club.table.having("rematch")[-1]
        assert score.format(ala.id, bartek.id) in result.text if score else "Wins after" not in result.text
        assert "those who played" in (await club.press(club.members[4], "rematch", on=result)).text
        await club.restart()
        for member in (ala, bartek):
            await club.press(member, "rematch", on=result)
        await club.press(ala, "begin")
        await club.get_ready(2)
    await club.press(ala, "forget", on=await club.slash(ala, "forget"))
    assert await club.database.read("SELECT id FROM games WHERE instr(snapshot, ?)", str(ala.id)) == []
