"""Stepping through a finished game."""

import re

import pytest

from tests.loopback.test_upgrade import THEN, enter, upgraded

__all__ = ["upgraded"]


def position(message):
    return tuple(map(int, re.search(r"\((\d+)/(\d+)\)", message.text).groups()))


def ways(message):
    return {button["custom_id"].rpartition(":")[2] for button in message.buttons("replay", enabled=True)}


async def go(rig, member, message, way):
    assert await rig.press(member, "replay", way, on=message) is None
    assert message.files == ["replay.png"]
    return message.text


async def test_one_private_message_steps_through_the_game(rig):
    await rig.begin(variant="easy")
    await rig.play()
    ala, onlooker = rig.members[0], rig.members[4]
    replay = await rig.press(ala, "replay")
    assert replay.private and "The deal" in replay.text and not ways(replay) & {"first", "back"}
    assert re.search(r"Turn 1 🎲 .*\n<@\d+> flips: [A-F]\d is", await go(rig, ala, replay, "next"))
    await rig.restart()
    assert "points" in await go(rig, ala, replay, "last") and not ways(replay) & {"next", "last"}
    await go(rig, ala, replay, "back")
    assert position(replay)[0] == position(replay)[1] - 1
    assert "The deal" in await go(rig, ala, replay, "first")
    assert ways(await rig.press(onlooker, "replay")) == {"next", "last"}


async def test_my_next_mistake_visits_those_of_the_review(rig):
    await rig.begin()
    await rig.play()
    ala, game_id = rig.members[0], int(rig.table.the("replay").button("replay").split(":")[1])
    review = (await rig.bot.app.games.review(await rig.bot.app.games.load_finished(game_id)))[0]
    replay, visited = await rig.press(ala, "replay"), []
    while (text := await go(rig, ala, replay, "mistake")) not in visited:
        assert text.splitlines()[2].startswith(f"<@{ala.id}>")
        visited.append(text)
    assert sum("The card has" in text for text in visited) == len(review.mistakes) > 0
    assert sum("had been shown" in text for text in visited) == len(review.walked_past)


@pytest.mark.parametrize("name", THEN["reviews"])
async def test_a_game_of_an_older_release_replays_from_its_review(upgraded, name):
    rig, ala = upgraded, upgraded.members[0]
    enter(rig, name)
    replay = await rig.press(ala, "replay", on=await rig.press(ala, "review"))
    told = [await go(rig, ala, replay, "next") for _ in range(position(replay)[1] - 1)]
    assert "The end" in told[-1]
    assert any(("ran out of time" if name == "timed out" else "places") in text for text in told)


async def test_a_damaged_log_is_said_to_be_gone(ala, rig):
    await ala.begin("learn")
    await ala.play()
    await rig.database.write(("DELETE FROM moves WHERE number > 3", ()))
    assert "cannot replay" in (await ala.press("replay")).text
