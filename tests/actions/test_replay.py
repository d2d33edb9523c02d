"""Stepping through a finished game."""

import re

import pytest

from tests.storage.test_upgrade import THEN, enter, upgraded

__all__ = ["upgraded"]


def position(message):
    return tuple(map(int, re.search(r"\((\d+)/(\d+)\)", message.text).groups()))


def ways(message):
    return {button["custom_id"].rpartition(":")[2] for button in message.buttons("replay", enabled=True)}


async def go(scene, member, message, way):
    assert await scene.press(member, "replay", way, on=message) is None
    assert message.files == ["replay.png"]
    return message.text


async def test_one_private_message_steps_through_the_game(scene):
    await scene.begin(variant="easy")
    await scene.play()
    ala, onlooker = scene.members[0], scene.members[4]
    replay = await scene.press(ala, "replay")
    assert replay.private and "The deal" in replay.text and not ways(replay) & {"first", "back"}
    assert re.search(r"Turn 1 🎲 .*\n<@\d+> flips: [A-F]\d is", await go(scene, ala, replay, "next"))
    await scene.restart()
    assert "points" in await go(scene, ala, replay, "last") and not ways(replay) & {"next", "last"}
    await go(scene, ala, replay, "back")
    assert position(replay)[0] == position(replay)[1] - 1
    assert "The deal" in await go(scene, ala, replay, "first")
    assert ways(await scene.press(onlooker, "replay")) == {"next", "last"}


async def test_my_next_mistake_visits_those_of_the_review(scene):
    await scene.begin()
    await scene.play()
    ala, game_id = scene.members[0], int(scene.table.the("replay").button("replay").split(":")[1])
    review = (await scene.bot.app.games.review(await scene.bot.app.games.load_finished(game_id)))[0]
    replay, visited = await scene.press(ala, "replay"), []
    while (text := await go(scene, ala, replay, "mistake")) not in visited:
        assert text.splitlines()[2].startswith(f"<@{ala.id}>")
        visited.append(text)
    assert sum("The card has" in text for text in visited) == len(review.mistakes) > 0
    assert sum("had been shown" in text for text in visited) == len(review.walked_past)


@pytest.mark.parametrize("name", THEN["reviews"])
async def test_a_game_of_an_older_release_replays_from_its_review(upgraded, name):
    scene, ala = upgraded, upgraded.members[0]
    enter(scene, name)
    replay = await scene.press(ala, "replay", on=await scene.press(ala, "review"))
    told = [await go(scene, ala, replay, "next") for _ in range(position(replay)[1] - 1)]
    assert "The end" in told[-1]
    assert any(("ran out of time" if name == "timed out" else "places") in text for text in told)


async def test_a_damaged_log_is_said_to_be_gone(ala, scene):
    await ala.begin("learn")
    await ala.play()
    await scene.database.write(("DELETE FROM moves WHERE number > 3", ()))
    assert "cannot replay" in (await ala.press("replay")).text
