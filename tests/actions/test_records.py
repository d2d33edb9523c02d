"""The review, stats, the leaderboard, and forgetting."""

import re

from bot.storage.erasure import KEEP_DEPARTED_SECONDS


def ranking(board):
    return [
        (int(place), int(user), int(points))
        for place, user, points in re.findall(r"(\d+)\\\. <@(\d+)> · rating \*\*(\d+)", board.text)
    ]


async def concede(sim, *leavers, players=2):
    await sim.begin(players)
    await sim.until_it_counts()
    for leaver in leavers:
        await sim.leave(leaver)


def stored_bytes(sim):
    return b"".join(
        path.read_bytes() for path in sim.settings.database.parent.glob("pstro.db*") if "shm" not in path.name
    )


async def test_with_no_games_they_say_how_to_start_one(sim):
    for command in ("stats", "leaderboard"):
        assert "/pstro start" in (await sim.slash(sim.members[0], command)).text


async def test_the_review_and_stats_tell_what_happened(sim):
    await sim.begin(roll="blue grey")
    first, second = sim.mover, sim.waiter
    card = sim.state.game.seats[sim.state.game.active].card
    wrong = next(field for field, colour in enumerate(card) if colour != "red")
    sim.dice.roll = "red grey"
    await sim.flip("red")
    await sim.reveal()
    await sim.flip("green")  # walks past that red
    await sim.reveal()
    await sim.flip("red")
    await sim.press(first, "place", wrong)
    await sim.leave(second)

    review = await sim.press(first, "review")
    assert review.files == ["review.png"]
    assert "0 of 1 colours" in review.text
    assert "The card had: top " in review.text
    assert "from memory: 1 of 1" in review.text
    assert "walked past 1 match" in (await sim.press(second, "review")).text
    assert "those who played" in (await sim.press(sim.members[4], "review")).text

    stats = await sim.slash(second, "stats", player=first)
    assert "**Hard (9 fields):** 1 game, 1 win\n🔵 card accuracy 0%\n🔶 pool recall 100%" in stats.text
    assert stats.files == ["trend.png"]
    assert re.search(r"Rating: \*\*1\d{3}\*\*", stats.text)
    sim.locales = {second.id: "pl"}
    assert "1 gra, 0 wygranych" in (await sim.slash(second, "stats")).text
    assert "Umknął ci 1 pasujący żeton" in (await sim.press(second, "review")).text


async def test_leavers_share_the_last_place(sim):
    ala, bartek, celina, darek, ewa = sim.members
    await concede(sim, bartek, celina, darek, players=4)
    board = await sim.slash(celina, "leaderboard")
    assert [(place, user) for place, user, _ in ranking(board)] == [
        (1, ala.id),
        (2, bartek.id),
        (2, celina.id),
        (2, darek.id),
    ]
    assert "Your place: **2**" in board.text
    assert "not ranked yet" in (await sim.slash(ewa, "leaderboard")).text
    await sim.restart()
    assert ranking(await sim.slash(ewa, "leaderboard")) == ranking(board)


async def test_the_leaderboard_is_paged_and_of_this_server_alone(sim):
    asker = sim.members[0]
    rows = [(sim.guild.id, user, 2000 - user) for user in range(1, 25)] + [
        (sim.guild.id, asker.id, 5),
        (1, 99, 9000),
    ]
    await sim.database.write(*(("INSERT INTO ratings VALUES (?, ?, 25, 8, ?, 1, 0)", row) for row in rows))
    board = await sim.slash(asker, "leaderboard")
    assert [user for _, user, _ in ranking(board)] == list(range(1, 11))
    assert "Your place: **25**" in board.text
    await sim.press(asker, "leaderboard", 1, on=board)
    board = await sim.press(asker, "leaderboard", 2, on=sim.private(asker)[-1]) or sim.private(asker)[-1]
    assert [place for place, _, _ in ranking(board)] == [21, 22, 23, 24, 25]


async def test_forget_removes_the_id_from_every_byte_and_leaves_the_others_right(sim):
    ala, bartek, celina = sim.members[:3]
    await concede(sim, bartek)
    first_result = sim.table.the("review")
    alas = (await sim.slash(ala, "stats")).text, ranking(await sim.slash(ala, "leaderboard"))[0]
    await sim.begin(3, variant="easy")
    spellings = (str(bartek.id).encode(), bartek.id.to_bytes(8, "big"))
    assert all(spelling in stored_bytes(sim) for spelling in spellings)

    question = await sim.slash(bartek, "forget")
    assert str(bartek.id) in sim.table.panel.text
    await sim.press(bartek, "forget", on=question)

    assert "nothing stored" in sim.private(bartek)[-1].text
    assert not any(spelling in stored_bytes(sim) for spelling in spellings)
    assert "🚪 a former player left" in sim.table.panel.text
    assert "has not finished a game" in (await sim.slash(bartek, "stats")).text
    assert ((await sim.slash(ala, "stats")).text, *ranking(await sim.slash(ala, "leaderboard"))) == alas
    await sim.play(until=lambda table: len(table.having("rematch")) == 2)
    assert (await sim.press(ala, "review", on=first_result)).files
    assert {user for _, user, _ in ranking(await sim.slash(ala, "leaderboard"))} == {ala.id, celina.id}


async def test_forget_that_ends_a_game_still_gives_the_other_the_win(sim):
    ala, bartek = sim.members[:2]
    await sim.begin()
    await sim.until_it_counts()
    await sim.press(bartek, "forget", on=await sim.slash(bartek, "forget"))
    assert [user for _, user, _ in ranking(await sim.slash(ala, "leaderboard"))] == [ala.id]
    assert str(bartek.id).encode() not in stored_bytes(sim)


async def test_a_servers_data_goes_thirty_days_after_the_bot_is_removed(sim):
    async def rows():
        tables = ("games", "moves", "results", "tallies", "ratings", "departures")
        return [len(await sim.database.read(f"SELECT * FROM {table}")) for table in tables]

    await concede(sim, sim.members[1])
    await sim.hourglass()
    sim.env.backend.remove_guild(sim.guild.id)
    await sim.env.settle()
    assert not sim.cards_in_sight()
    await sim.restart(down_for=KEEP_DEPARTED_SECONDS - 3600)
    await sim.wait(10)
    assert all(await rows())
    await sim.wait(7 * 3600)
    assert not any(await rows())
