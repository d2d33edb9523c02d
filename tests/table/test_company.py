"""Being away, being helped, saying Ready, and a lobby that is in hand."""

import pytest


async def go_away(sim, member):
    """The others play on meanwhile."""
    while not sim.state.game.seats[sim.state.seat_of(member.id)].away:
        await sim.play(until=lambda table: table.to_move == member.id)
        await sim.wait(60)


@pytest.mark.parametrize("button", ["back", "flip", "board", "look", "field in the DM", "back in the DM"])
async def test_h13_any_button_brings_back_someone_who_is_away(sim, button):
    ala, bartek = sim.members[:2]
    await sim.begin(roll="blue grey")
    await go_away(sim, bartek)
    assert f"💤 <@{bartek.id}> is away" in sim.table.panel.text
    await sim.flip("red")
    await sim.reveal()
    await sim.restart()
    assert sim.mover is ala
    assert await sim.press(ala, "back") is None and sim.table.having("back")
    assert "You are away" in sim.dms(bartek)[0].text
    await sim.press(bartek, button.split()[0], on=sim.dms(bartek)[0] if "DM" in button else None)
    assert "away" not in sim.dms(bartek)[0].text
    assert f"<@{bartek.id}> is back" in sim.table.panel.text
    assert not sim.table.having("back")
    await sim.flip("red")
    await sim.reveal()
    assert sim.mover is bartek


async def test_h13_an_away_board_is_scored_as_it_stands(sim):
    bartek = sim.members[1]
    await sim.begin(variant="easy")
    await go_away(sim, bartek)
    await sim.play()
    assert f"<@{bartek.id}> · 0 points · 💤 away" in sim.table.the("rematch").text


async def test_h13_computers_wait_for_the_only_person(sim):
    ala = sim.members[0]
    await sim.begin(1, computers=1, level="easy")
    await go_away(sim, ala)
    shown = str(sim.table.messages)
    await sim.wait(800)
    assert str(sim.table.messages) == shown
    assert "Nobody is here" in shown
    await sim.press(ala, "back")
    await sim.play()


async def test_h14_a_helped_player_keeps_the_card_and_the_game_is_not_rated(sim):
    ala, bartek = sim.members[:2]
    await sim.lobby(1, variant="easy")
    for member in (bartek, bartek, ala):
        await sim.press(member, "helper")
    await sim.more(ala, "nohelp")
    assert "Not rated" in sim.table.the("join").text
    assert f"<@{bartek.id}> 🧸 with help" in sim.table.the("join").text
    await sim.press(ala, "begin")
    await sim.get_ready(2)
    await sim.restart()
    assert [card.id for card in sim.cards_in_sight()] == [sim.dms(bartek)[0].id]
    assert "1 kept Multi" in sim.dms(bartek)[0].text
    assert [(await sim.press(member, "board")).files for member in (ala, bartek)] == [[], ["card.png"]]
    await sim.play()
    assert not sim.cards_in_sight()
    assert "🧸 A game with help is not rated" in sim.table.the("rematch").text
    assert "card accuracy –" in (await sim.slash(bartek, "stats")).text
    assert "card accuracy –" not in (await sim.slash(ala, "stats")).text
    assert (await sim.press(bartek, "review")).files
    assert "Nobody is ranked" in (await sim.slash(ala, "leaderboard")).text


async def test_the_card_has_the_clock_and_a_ready_button(sim):
    ala, bartek = sim.members[:2]
    await sim.hourglass(variant="easy")
    (card,) = sim.dms(ala)
    assert f"100 seconds. Your card vanishes <t:{sim.state.deadline:.0f}:R>" in card.text
    assert await sim.press(ala, "ready", on=card) is None
    assert f"✅ <@{ala.id}>" in sim.table.the("card").text
    assert not sim.table.having("ready")
    assert "You are ready" in sim.dms(ala)[0].text
    await sim.press(bartek, "ready", on=sim.dms(bartek)[0])
    assert sim.table.having("flip")
    for member in (ala, bartek):
        assert sim.dms(member)[0].faces("field") == ["🔲"] * 4
        assert "secret card" not in sim.dms(member)[0].text


async def test_the_ready_that_older_releases_put_in_the_channel_shows_the_card_first(sim):
    sim.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await sim.hourglass(1, computers=1)
    click = sim.members[0], sim.table.the("card"), "pstro:1:ready"
    assert (await sim.send_click(*click)).files == ["card.png"]
    assert not sim.table.having("flip")
    await sim.send_click(*click)
    assert sim.table.having("flip")


async def test_the_host_removes_a_person_who_cannot_rejoin(sim):
    ala, bartek, celina = sim.members[:3]
    await sim.lobby(3)
    assert "Only the host" in (await sim.send_click(bartek, sim.table.the("join"), "pstro:1:kick")).text
    assert not (await sim.press(bartek, "more")).buttons("kick")
    question = await sim.more(ala, "kick")
    await sim.press(ala, "kick", bartek.id, on=question)
    await sim.restart()
    assert str(bartek.id) not in sim.table.the("join").text
    assert str(celina.id) in sim.table.the("join").text
    for verb in ("join", "helper"):
        assert "removed you" in (await sim.press(bartek, verb)).text
    await sim.press(bartek, "forget", on=await sim.slash(bartek, "forget"))
    assert await sim.database.read("SELECT id FROM games WHERE instr(snapshot, ?)", str(bartek.id)) == []


async def test_anyone_seated_begins_once_the_host_has_been_idle_for_two_minutes(sim):
    ala, bartek = sim.members[:2]
    await sim.lobby()
    await sim.wait(100)
    await sim.press(ala, "computer")
    await sim.wait(110)
    assert "two minutes" in (await sim.press(bartek, "begin")).text
    await sim.wait(10)
    assert "not playing" in (await sim.press(sim.members[4], "begin")).text
    assert await sim.press(bartek, "begin") is None


async def test_the_lobbys_buttons_keep_their_places(sim):
    await sim.lobby(1)
    places = [button["custom_id"] for button in sim.table.the("join").buttons()]
    for _ in range(3):
        await sim.press(sim.members[0], "computer")
        assert [button["custom_id"] for button in sim.table.the("join").buttons()] == places


async def test_a_leave_that_meets_begin_asks_first(sim):
    await sim.lobby(3)
    lobby = sim.table.the("leave")
    await sim.press(sim.members[0], "begin")
    question = await sim.press(sim.members[1], "leave", on=lobby)
    assert "costs nothing" in question.text
    assert len(sim.state.people) == 3
    await sim.press(sim.members[1], "quit", on=question)
    assert len(sim.state.people) == 2


async def test_h15_leaving_a_rated_game_says_the_cost(sim):
    await sim.begin()
    await sim.until_it_counts()
    assert "your rating will fall" in (await sim.slash(sim.members[1], "leave")).text
    assert len(sim.state.people) == 2


async def test_a_rematch_is_for_the_players_and_keeps_the_score(sim):
    ala, bartek = sim.members[:2]
    await sim.begin()
    for loser, score in (
        (bartek, None),
        (bartek, "2 games: <@{0}> **2** · <@{1}> **0**"),
        (ala, "3 games: <@{0}> **2** · <@{1}> **1**"),
    ):
        await sim.until_it_counts()
        await sim.leave(loser)
        result = sim.table.having("rematch")[-1]
        assert score.format(ala.id, bartek.id) in result.text if score else "Wins after" not in result.text
        assert "those who played" in (await sim.press(sim.members[4], "rematch", on=result)).text
        await sim.restart()
        for member in (ala, bartek):
            await sim.press(member, "rematch", on=result)
        await sim.press(ala, "begin")
        await sim.get_ready(2)
    await sim.press(ala, "forget", on=await sim.slash(ala, "forget"))
    assert await sim.database.read("SELECT id FROM games WHERE instr(snapshot, ?)", str(ala.id)) == []
