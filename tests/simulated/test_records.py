"""The review, stats, the leaderboard, and forgetting."""

import re

from bot.storage.erasure import KEEP_DEPARTED_SECONDS


def ranking(board):
    return [
        (int(place), int(user), int(points))
        for place, user, points in re.findall(r"(\d+)\\\. <@(\d+)> · rating \*\*(\d+)", board.text)
    ]


async def concede(club, *leavers, players=2):
    await club.begin(players)
    await club.until_it_counts()
    for leaver in leavers:
        await club.leave(leaver)


def stored_bytes(club):
    return b"".join(
        path.read_bytes()
        for path in club.settings.database.parent.glob("pstro.db*")
        if "shm" not in path.name
    )


async def test_with_no_games_they_say_how_to_start_one(club):
    for command in ("stats", "leaderboard"):
        assert "/pstro start" in (await club.slash(club.members[0], command)).text


async def test_the_review_and_stats_tell_what_happened(club):
    await club.begin(roll="blue grey")
    first, second = club.mover, club.waiter
    card = club.state.game.seats[club.state.game.active].card
    wrong = next(field for field, colour in enumerate(card) if colour != "red")
    club.dice.roll = "red grey"
    await club.flip("red")
    await club.reveal()
    await club.flip("green")  # walks past that red
    await club.reveal()
    await club.flip("red")
    await club.press(first, "place", wrong)
    await club.leave(second)

    review = await club.press(first, "review")
    assert review.files == ["review.png"]
    assert "0 of 1 colours" in review.text
    assert "The card had: top " in review.text
    assert "from memory: 1 of 1" in review.text
    assert "walked past 1 match" in (await club.press(second, "review")).text
    assert "those who played" in (await club.press(club.members[4], "review")).text

    stats = await club.slash(second, "stats", player=first)
    assert "**Hard (9 fields):** 1 game, 1 win\n🔵 card accuracy 0%\n🔶 pool recall 100%" in stats.text
    assert stats.files == ["trend.png"]
    assert re.search(r"Rating: \*\*1\d{3}\*\*", stats.text)
    club.locales = {second.id: "pl"}
    assert "1 gra, 0 wygranych" in (await club.slash(second, "stats")).text
    assert "Umknął ci 1 pasujący żeton" in (await club.press(second, "review")).text


async def test_leavers_share_the_last_place(club):
    ala, bartek, celina, darek, ewa = club.members
    await concede(club, bartek, celina, darek, players=4)
    board = await club.slash(celina, "leaderboard")
    assert [(place, user) for place, user, _ in ranking(board)] == [
        (1, ala.id),
        (2, bartek.id),
        (2, celina.id),
        (2, darek.id),
    ]
    assert "Your place: **2**" in board.text
    assert "not ranked yet" in (await club.slash(ewa, "leaderboard")).text
    await club.restart()
    assert ranking(await club.slash(ewa, "leaderboard")) == ranking(board)


async def test_the_leaderboard_is_paged_and_of_this_server_alone(club):
    asker = club.members[0]
    rows = [(club.guild.id, user, 2000 - user) for user in range(1, 25)] + [
        (club.guild.id, asker.id, 5),
        (1, 99, 9000),
    ]
    await club.database.write(*(("INSERT INTO ratings VALUES (?, ?, 25, 8, ?, 1, 0)", row) for row in rows))
    board = await club.slash(asker, "leaderboard")
    assert [user for _, user, _ in ranking(board)] == list(range(1, 11))
    assert "Your place: **25**" in board.text
    await club.press(asker, "leaderboard", 1, on=board)
    board = await club.press(asker, "leaderboard", 2, on=club.private(asker)[-1]) or club.private(asker)[-1]
    assert [place for place, _, _ in ranking(board)] == [21, 22, 23, 24, 25]


async def test_forget_removes_the_id_from_every_byte_and_leaves_the_others_right(club):
    ala, bartek, celina = club.members[:3]
    await concede(club, bartek)
    first_result = club.table.the("review")
    alas = (await club.slash(ala, "stats")).text, ranking(await club.slash(ala, "leaderboard"))[0]
    await club.begin(3, variant="easy")
    spellings = (str(bartek.id).encode(), bartek.id.to_bytes(8, "big"))
    assert all(spelling in stored_bytes(club) for spelling in spellings)

    question = await club.slash(bartek, "forget")
    assert str(bartek.id) in club.table.panel.text
    await club.press(bartek, "forget", on=question)

    assert "nothing stored" in club.private(bartek)[-1].text
    assert not any(spelling in stored_bytes(club) for spelling in spellings)
    assert "🚪 a former player left" in club.table.panel.text
    assert "has not finished a game" in (await club.slash(bartek, "stats")).text
    assert ((await club.slash(ala, "stats")).text, *ranking(await club.slash(ala, "leaderboard"))) == alas
    assert (await club.press(ala, "review", on=first_result)).files
    await club.play(until=lambda table: len(table.having("rematch")) == 2)
    assert {user for _, user, _ in ranking(await club.slash(ala, "leaderboard"))} == {ala.id, celina.id}


async def test_forget_that_ends_a_game_still_gives_the_other_the_win(club):
    ala, bartek = club.members[:2]
    await club.begin()
    await club.until_it_counts()
    await club.press(bartek, "forget", on=await club.slash(bartek, "forget"))
    assert [user for _, user, _ in ranking(await club.slash(ala, "leaderboard"))] == [ala.id]
    assert str(bartek.id).encode() not in stored_bytes(club)


async def test_a_servers_data_goes_thirty_days_after_the_bot_is_removed(club):
    async def rows():
        tables = ("games", "moves", "results", "tallies", "ratings", "departures")
        return [len(await club.database.read(f"SELECT * FROM {table}")) for table in tables]

    await concede(club, club.members[1])
    await club.hourglass()
    club.env.backend.remove_guild(club.guild.id)
    await club.env.settle()
    assert not club.cards_in_sight()
    await club.restart(down_for=KEEP_DEPARTED_SECONDS - 3600)
    await club.wait(10)
    assert all(await rows())
    await club.wait(7 * 3600)
    assert not any(await rows())
