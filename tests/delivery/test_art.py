"""The bot's own emojis: how they get to Discord, and that no trouble with them touches a game."""

import asyncio
import re
from io import BytesIO
from math import inf

import pytest
from PIL import Image

from bot.delivery import uploader
from bot.delivery.uploader import FIRST_WAIT_SECONDS, emoji_names
from bot.game.pieces import Token
from bot.screens.signs import DRAWINGS
from bot.screens.words import slot_name
from harness.loopback_scene import until
from harness.process import Party
from harness.reading import sign_of

DAY = 24 * 3600


def ids_in(*messages):
    """Of the application's emojis, in text and on buttons."""
    found = re.findall(r"<:\w+:(\d+)>|'emoji': {'id': '(\d+)'", str([m.components for m in messages]))
    return {int(in_text or on_button) for in_text, on_button in found}


def has_art(scene):
    return bool(ids_in(scene.table.panel))


def named(scene, sign):
    return [emoji for emoji in scene.world.emojis.values() if sign_of(emoji.name) == sign]


async def first_start(scene):
    """Start again as a new application, which has no emojis."""
    await scene.switch_off()
    scene.settings.database.unlink()
    scene.world.emojis.clear()
    await scene.switch_on()


async def miss(scene):
    assert await scene.flip("red") is None
    await scene.reveal()


async def test_it_is_uploaded_once_and_drawn_from_the_first_message_after_a_restart(scene):
    await first_start(scene)
    uploaded = list(scene.world.emojis.values())
    assert sorted(sign_of(emoji.name) for emoji in uploaded) == sorted(DRAWINGS)
    assert len({Image.open(BytesIO(emoji.png)).tobytes() for emoji in uploaded}) == len(uploaded)
    scene.discord.fail("get_emojis", 503, times=inf)
    await scene.restart()
    await scene.begin()
    assert has_art(scene) and scene.calls().count("add_emoji") == len(uploaded)


async def test_a_token_is_one_emoji_in_the_pool_on_the_die_and_on_every_board(scene):
    await scene.begin(roll="blue grey")
    mover, (blue,) = scene.mover, named(scene, "blue")
    await scene.flip("blue")
    assert blue.id in ids_in(scene.table.the("flip"))
    assert f"🎲 <:{blue.name}:{blue.id}>" in scene.table.panel.raw_text
    await scene.press(mover, "place")
    assert f"-# <:{blue.name}:" in scene.table.panel.raw_text
    assert blue.id in ids_in(scene.dms(mover)[0])


async def test_a_back_tells_its_slot_and_nothing_of_its_colour(scene):
    deals = []
    for _ in range(2):
        await scene.begin(4)
        backs = [button["emoji"] for pool in scene.table.having("flip") for button in pool.buttons()]
        deals.append((scene.state.game.pool, backs))
        scene.room = scene.world.new_room()
    (one_pool, one_backs), (other_pool, other_backs) = deals
    assert one_pool != other_pool and one_backs == other_backs
    assert [sign_of(back["name"]) for back in one_backs] == [*map(slot_name, range(52))]


async def test_a_changed_drawing_goes_up_beside_the_old_one(scene, monkeypatch):
    await scene.begin(roll="red grey")
    (old,) = named(scene, "red")
    monkeypatch.setitem(DRAWINGS, "red", lambda: Image.new("RGBA", (128, 128), "red"))
    for cached in ("emoji_names", "emoji_png"):
        monkeypatch.setattr(uploader, cached, getattr(uploader, cached).__wrapped__)
    await scene.restart()
    kept, new = named(scene, "red")
    assert kept == old and new.name != old.name and scene.calls().count("add_emoji") == 1
    await scene.flip("red")
    assert new.id in ids_in(scene.table.panel)


async def test_emojis_that_someone_else_made_are_left_alone_even_under_our_names(scene):
    await scene.switch_off()
    scene.world.emojis.clear()
    theirs = [scene.world.new_emoji(name, author=7) for name in ("red", emoji_names()["red"], "A1_party")]
    await scene.switch_on()
    await scene.restart()
    await scene.begin(roll="red grey")
    assert has_art(scene) and not ids_in(*scene.table.messages) & {emoji.id for emoji in theirs}
    assert list(scene.world.emojis.values())[:3] == theirs
    assert len(scene.world.emojis) == len(theirs) + len(DRAWINGS)


@pytest.mark.parametrize(
    ("route", "fault"),
    [
        ("get_emojis", {"status": 403, "code": 50001}),
        ("get_emojis", {"reset": True}),
        ("add_emoji", {"status": 400, "code": 30008, "skip": 9}),  # the application has too many
        ("add_emoji", {"status": 500, "after": True}),
        ("add_emoji", {"status": 429, "retry_after": 900}),
        ("add_emoji", {"status": 429, "html": True}),
    ],
)
async def test_a_game_is_plain_while_the_upload_fails_and_gets_the_art_later(scene, route, fault):
    scene.discord.fail(route, times=inf, **fault)
    await first_start(scene)
    await scene.begin(roll="blue grey")
    await miss(scene)
    assert not ids_in(*scene.table.messages) and set(scene.table.pool) == {"❓"}
    scene.discord.faults.clear()
    await scene.wait(3700)
    assert len(scene.world.emojis) == len(DRAWINGS)
    scene.room = scene.world.new_room()
    await scene.begin()
    assert has_art(scene)


async def test_a_game_does_not_wait_for_a_slow_upload_and_changes_over_in_its_course(host):
    world = host.discord.world
    world.emojis.clear()
    slow = host.discord.fail("add_emoji", gate=asyncio.Event())
    await host.start()
    await until(lambda: slow.hits)
    party = Party(host.discord, 2, variant="easy")
    await party.play(until=lambda: party.table.having("board"))
    assert not ids_in(*party.table.messages)
    slow.gate.set()
    await until(lambda: "drawn with the bot's own emojis" in host.log.read_text())
    await party.play()
    await until(lambda: all(map(ids_in, party.table.messages)))


async def test_an_emoji_deleted_in_mid_game_costs_no_move_and_is_uploaded_again(scene):
    await scene.begin(roll="blue grey")
    (red,) = named(scene, "red")
    del scene.world.emojis[red.id]
    await scene.flip("red")
    assert "❤️" in scene.table.pool and not ids_in(scene.table.the("flip"))
    await scene.wait(FIRST_WAIT_SECONDS)
    await scene.reveal()
    await scene.flip("red")
    assert named(scene, "red")[0].id in ids_in(scene.table.the("flip"))


@pytest.mark.parametrize("code", [50035, 10014, 0])
async def test_a_whole_game_is_played_where_every_message_with_the_art_is_refused(scene, code):
    scene.discord.fail("send|edit|callback|token_edit", 400, code, times=inf, holding="14000000000000000")
    await scene.begin(variant="easy")
    await scene.play()
    assert scene.table.the("rematch").files == ["result.png"] and not ids_in(*scene.table.messages)


async def test_refusals_that_are_days_apart_are_each_mended_as_soon(scene):
    for _ in range(4):
        scene.room = scene.world.new_room()
        scene.discord.fail("callback", 400, 50035, holding="14000000000000000")
        await scene.lobby(1)
        assert not ids_in(scene.table.the("join"))
        await scene.wait(FIRST_WAIT_SECONDS)
        await scene.press(scene.members[1], "join")
        assert ids_in(scene.table.the("join"))
        await scene.wait(DAY)


async def test_switched_off_it_asks_nothing_and_a_running_game_goes_plain(scene):
    await scene.begin(roll="blue grey")
    since = len(scene.discord.calls)
    await scene.use_art(False)
    await miss(scene)
    assert not ids_in(*scene.table.messages, *scene.dms(scene.mover))
    assert not {"get_emojis", "add_emoji"} & set(scene.calls(since=since))


@pytest.mark.parametrize("art", [True, False])
async def test_no_mark_of_a_sign_reaches_discord(scene, art):
    await scene.use_art(art)
    await scene.lobby(3, variant="easy", coordinates=True)
    await scene.press(scene.members[0], "helper")
    await scene.press(scene.members[0], "begin")
    await scene.get_ready(3)
    await scene.play()
    assert not re.search("[\ue000-\ue002]|\\\\ue00", str([call.body for call in scene.discord.calls]))


async def test_text_to_copy_stays_plain(ala):
    await ala.begin("daily")
    await ala.play()
    assert Token.MULTI in ala.scene.bot.app.delivery.api.art.emojis
    copy = await ala.press("share")
    assert "❌" in copy.text and "<:" not in copy.raw_text
