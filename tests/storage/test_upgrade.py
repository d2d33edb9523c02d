"""A format 2 database with a game in every phase, and the messages that its release had posted."""

import itertools
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness.loopback.world import Message, Person, Room

FIXTURE = Path(__file__).parents[1] / "fixtures" / "every-phase-2"
THEN = json.loads(FIXTURE.with_suffix(".json").read_bytes())


async def start_on_fixture(scene, fixture, then, rooms):
    """The loopback hands out the same ids on every run, so the scene's members are the fixture's people."""
    await scene.switch_off()
    scene.settings.database.unlink()
    with closing(sqlite3.connect(scene.settings.database)) as connection:
        connection.executescript(fixture.with_suffix(".sql").read_text("utf-8"))
    world, scene.time = scene.world, then["time"]
    world.rooms |= {room.id: room for room in rooms}
    for user_id, room in then["dms"].items():
        world.rooms[room] = world.dms[int(user_id)] = Room(room, type=1)
    for fields in then["messages"]:
        world.rooms[fields[1]].messages[fields[0]] = Message(*fields)
    for number, user_id, room, created, message, kind in then["tokens"]:
        world._ids, clicked = iter([number]), world.rooms[room].messages[message]
        made = world.new_interaction(Person(user_id, "Someone"), world.rooms[room], clicked)
        made.created, made.kind = created, kind
    world._ids = itertools.count(max(world.rooms) + 10_000)
    await scene.switch_on()


@pytest.fixture
async def upgraded(scene):
    await start_on_fixture(scene, FIXTURE, THEN, map(Room, THEN["rooms"].values()))
    return scene


def enter(scene, name):
    scene.room = scene.world.rooms[THEN["rooms"][name]]


@pytest.mark.parametrize("name", THEN["reviews"])
async def test_a_finished_game_reviews_as_before(upgraded, name):
    enter(upgraded, name)
    for member, review in zip(upgraded.members, THEN["reviews"][name], strict=False):
        assert (await upgraded.press(member, "review")).text == review


@pytest.mark.parametrize(
    "name", ["lobby", "dealing", "hourglass", "reveal", "computer", "kept multi", "paused", "forgotten"]
)
async def test_an_open_game_plays_on_to_its_result(upgraded, name):
    scene = upgraded
    enter(scene, name)
    if name == "lobby":
        await scene.press(scene.members[0], "begin")
    if name in ("lobby", "dealing", "hourglass"):
        await scene.wait(scene.state.options.hourglass + 1)
    await scene.play()
    assert (await scene.press(scene.members[0], "review")).files == ["review.png"]
    assert not [card for card in scene.cards_in_sight() if card.channel_id == scene.room.id]


async def test_a_button_works_as_it_was_posted(upgraded):
    enter(upgraded, "computer")
    (panel,) = [Message(*m) for m in THEN["messages"] if m[1] == upgraded.room.id and ":place:" in str(m[3])]
    empty = upgraded.state.game.seats[0].board.count(None)
    assert await upgraded.press(upgraded.members[0], "place", on=panel) is None
    assert upgraded.state.game.seats[0].board.count(None) == empty - 1


async def test_a_game_ends_under_the_rulings_that_it_began_with(upgraded):
    enter(upgraded, "one turn lost")
    await upgraded.wait(4 * 60 + 5)
    assert "Only one player was left" in upgraded.table.the("rematch").text


async def test_a_closed_game_says_so_and_the_ratings_stay(upgraded):
    enter(upgraded, "closed")
    assert "stopped" in upgraded.table.messages[0].text
    assert (await upgraded.slash(upgraded.members[0], "leaderboard")).text.count("2 games") == 2


async def test_forget_reaches_games_of_the_old_format(upgraded):
    ala = upgraded.members[0]
    await upgraded.press(ala, "forget", on=await upgraded.slash(ala, "forget"))
    assert await upgraded.database.read("SELECT id FROM games WHERE instr(snapshot, ?)", str(ala.id)) == []
