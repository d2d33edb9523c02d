"""Every kind of request that the bot sends, against Discord's own OpenAPI description."""

import json
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator, ValidationError, validators

from harness.habit import manager
from harness.loopback.server import ROUTES
from harness.night import SceneNight
from harness.solo import Pupil

OPENAPI = Path(__file__).parents[3] / "shared" / "discord" / "openapi.json"

pytestmark = pytest.mark.skipif(
    not OPENAPI.exists(), reason="Discord's OpenAPI description is not beside the checkout"
)


@cache
def description():
    return json.loads(OPENAPI.read_bytes())


@cache
def first_fault(schema_name, text):
    """Why some JSON does not fit a named schema, or None. Most buttons are sent hundreds of times."""
    schema = description()["components"]["schemas"][schema_name]
    error = next(Validator(schema).iter_errors(json.loads(text)), None)
    return error and f"not a {schema_name}: {error.message}"


def follow_reference(validator, reference, instance, schema):
    if fault := first_fault(reference.removeprefix("#/components/schemas/"), json.dumps(instance)):
        yield ValidationError(fault)


Validator = validators.extend(Draft202012Validator, {"$ref": follow_reference})


class Checked:
    """The requests of a scene, once each body has been found to fit."""

    def __init__(self, scene):
        self.sent = {
            (call.route, json.dumps(call.body, ensure_ascii=False))
            for call in scene.discord.calls
            if call.body is not None
        }
        self.routes = {route for route, _ in self.sent}
        for route, body in self.sent:
            method, path = ROUTES[route]
            content = description()["paths"][path][method.lower()]["requestBody"]["content"]
            validator = Validator(content["application/json"]["schema"])
            validator.validate(json.loads(body))
            if '"type": 2' in body:  # a spoilt button shows that the check reaches that deep
                assert not validator.is_valid(json.loads(body.replace('"type": 2', '"type": 99')))

    def routes_with(self, *words):
        """The routes of the bodies that hold all of these words."""
        return {route for route, body in self.sent if all(each in body for each in words)}


async def test_the_upload_of_an_emoji(scene):
    scene.world.emojis.popitem()
    await scene.restart()
    assert "add_emoji" in Checked(scene).routes


async def test_a_game_and_the_commands(scene):
    ala, bartek = scene.members[:2]
    await scene.lobby(computers=1, variant="easy")
    await scene.press(ala, "begin")
    await scene.press(ala, "card")
    await scene.wait(150)
    await scene.press(bartek, "board")
    for command in ("table", "stop", "forget", "settings", "rules"):
        await scene.slash(ala, command)
    await scene.play()
    await scene.press(ala, "review")
    for command in ("stats", "leaderboard"):
        await scene.slash(ala, command)

    assert Checked(scene).routes == {"put_commands", "open_dm", "send", "edit", "callback", "token_edit"}


@pytest.mark.parametrize(("channel_type", "thread_type"), [(0, 11), (5, 10)])
async def test_a_table_in_a_thread(scene, channel_type, thread_type):
    scene.room = scene.world.new_room(type=channel_type)
    await scene.restart()
    await scene.slash(scene.members[0], "start", thread=True)
    (thread,) = [room for room in scene.world.rooms.values() if room.is_thread]

    checked = Checked(scene)
    assert checked.routes_with(f'"type": {thread_type}', thread.name) == {"start_thread"}
    assert checked.routes_with(f"<#{thread.id}>") == {"callback"}
    assert checked.routes_with(":join") == {"send"}


async def test_a_night_from_its_lobby_to_its_trophy(scene):
    night = SceneNight(scene, 2)
    await night.begin(rounds=2)
    await night.play(*night.threads(1))
    await night.press(night.host, "next")
    await night.slash(night.host, "stop")
    await night.cut_round()

    checked = Checked(scene)
    assert checked.routes_with(":night:", ":begin") >= {"callback"}
    for number, thread in enumerate(night.threads(), start=1):
        assert checked.routes_with(thread.name) == {"start_thread"}
        assert checked.routes_with(f"Round {number} of 2", f"<#{thread.id}>")
    for words in ("After round 1 of 2", "Stop the night", "End the round"):
        assert checked.routes_with(words), words
    assert checked.routes_with("result.png", "Standings") >= {"send"}
    assert checked.routes_with("🏆", "2 rounds") == {"send"}


async def test_the_daily_deal_and_its_sharing(ala, scene):
    await ala.play_daily(scene.room)
    await ala.press("share")
    await ala.press("share")
    await ala.slash("daily", scene.room)
    await scene.slash(manager(scene), "settings", daily_channel=scene.room)
    await ala.slash("leaderboard", scene.room, board="month")
    await scene.wait(2 * 24 * 3600)

    checked = Checked(scene)
    assert checked.routes_with("Your daily deal is ready", ":daily") == {"send"}
    assert checked.routes_with("Daily deal", "card.png")
    assert checked.routes_with("Daily deal", ":flip:")
    assert checked.routes_with("Daily deal", "result.png", ":share") == {"send"}
    assert checked.routes_with("The replay opens", ":daily", "enforce_nonce") == {"send"}
    assert checked.routes_with("played yesterday", ":daily", "enforce_nonce") == {"send"}
    for words in (
        "Go to the game",
        "Shared in",
        "Copy this",
        "Today's best on this server",
        ":morning:",
        ":ranking:",
    ):
        assert checked.routes_with(words) == {"callback"}, words


async def test_the_lesson(ala, scene):
    await ala.begin("learn")
    await ala.play(Pupil().next_click)

    checked = Checked(scene)
    assert checked.routes_with("A short game with hints") == {"callback"}
    assert checked.routes_with("card.png")
    assert checked.routes_with("Rebuild your card on the board", ":flip:")
    assert checked.routes_with("now you can play!", "result.png") == {"send"}


async def test_the_rehearsal(scene):
    await scene.slash(scene.world.new_person("Owner", permissions=1 << 5), "check")
    assert Checked(scene).routes == {"put_commands", "send", "edit", "start_thread", "archive", "callback"}


async def test_replay(scene):
    ala = scene.members[0]
    await scene.begin(variant="easy")
    await scene.play()
    replay = await scene.press(ala, "replay")
    for way in ("next", "mistake", "last", "back", "first"):
        await scene.press(ala, "replay", way, on=replay)

    checked = Checked(scene)
    assert checked.routes_with('{"type": 4', "replay.png", "The deal") == {"callback"}
    for words in ("The deal", "Turn 1", "The end"):
        assert checked.routes_with('{"type": 7', "replay.png", words) == {"callback"}, words
