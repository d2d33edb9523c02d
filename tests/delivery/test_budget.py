"""What the bot sends, and how much of it."""

import asyncio
from collections import Counter
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from bot.delivery.pacer import PERMITS
from bot.delivery.reconciler import LATE_SAVE_SECONDS
from bot.settings import Settings
from harness.loopback.limits import Limits
from harness.loopback.server import EXEMPT
from harness.loopback.world import V2, ApiError, World
from harness.loopback_scene import PATIENCE_SECONDS, until
from harness.reading import Player


async def test_a_flip_shows_in_its_own_response_and_a_miss_costs_no_budget(scene):
    await scene.begin(roll="blue grey")
    await scene.flip("red")
    await scene.reveal()
    await scene.flip("blue")
    await scene.press(scene.mover, "place")
    since = len(scene.discord.calls)
    await scene.flip("red")
    (response,) = [call.body for call in scene.discord.calls[since:] if call.route == "callback"]
    assert response["type"] == 7
    assert "'red_" in str(response)
    await scene.reveal()
    assert Counter(scene.calls(since=since)) == {"callback": 1, "token_edit": 3}


async def test_a_response_does_not_wait_for_the_librarys_sleep_after_the_last_edit_allowed(
    scene, monkeypatch
):
    await scene.begin(roll="blue grey")
    asleep, wake = [], asyncio.Event()

    async def sleep(seconds):
        asleep.append(seconds)
        await wake.wait()

    monkeypatch.setattr("discord.http.asyncio.sleep", sleep)
    scene.discord.limits.on = True
    for _ in range(4):
        scene.discord.limits.check("write", str(scene.room.id), False)
    scene.bot.http._buckets.clear()
    await scene.discord.click(scene.mover, *scene.table.flip(scene.slot_of("blue")))
    await until(lambda: asleep)
    placing = await scene.discord.click(scene.mover, scene.table.panel, scene.table.panel.button("place"))
    assert (await placing.answered).kind == 7
    wake.set()


async def deal_to_twenty_tables(scene):
    for _ in range(20):
        scene.room = scene.world.new_room()
        scene.members = [scene.world.new_person("Someone") for _ in range(4)]
        await scene.hourglass(4, hourglass=300)


async def test_requests_that_bunch_up_on_their_way_still_keep_the_global_limit(scene):
    await deal_to_twenty_tables(scene)
    gate, since = asyncio.Event(), len(scene.discord.calls)
    held = scene.discord.fail("send|edit", gate=gate, times=1000)
    scene.time += 300
    scene.clock.ring_due()
    await until(lambda: held.hits == PERMITS)
    scene.time += 2
    scene.clock.ring_due()
    await asyncio.sleep(0)
    gate.set()
    await scene.settle()
    arrivals = Counter(call.at for call in scene.discord.calls[since:] if call.route not in EXEMPT)
    assert max(arrivals.values()) == PERMITS
    assert not scene.cards_in_sight()


async def test_a_long_wait_for_the_global_limit_does_not_block_requests_for_ever(scene, monkeypatch):
    await scene.begin(roll="blue grey")
    asleep, wake = asyncio.Event(), asyncio.Event()

    async def sleep(seconds):
        asleep.set()
        await wake.wait()

    monkeypatch.setattr("discord.http.asyncio.sleep", sleep)
    monkeypatch.setattr("bot.delivery.wire.CALL_SECONDS", 0)
    scene.discord.limits.on = True
    for _ in range(50):
        scene.discord.limits.check(None, None, True)
    flip = await scene.discord.click(scene.mover, *scene.table.flip(scene.slot_of("blue")))
    await asyncio.wait([flip.answered])
    await until(lambda: 429 in [call.status for call in scene.discord.calls])
    await asyncio.wait_for(asleep.wait(), PATIENCE_SECONDS)
    monkeypatch.setattr("bot.delivery.wire.CALL_SECONDS", 120)
    scene.discord.limits.on = False
    await asyncio.sleep(0.001)
    wake.set()
    await until(lambda: scene.table.offering("place"))


async def test_requests_are_paced_with_cards_first_and_dm_boards_last(scene):
    await deal_to_twenty_tables(scene)
    await scene.switch_off()
    scene.time += 300
    since = len(scene.discord.calls)
    await scene.switch_on()
    ordinary = [call for call in scene.discord.calls[since:] if call.route in ("send", "edit", "delete")]
    assert Counter(call.route for call in ordinary) == {"edit": 80, "send": 60}
    assert all(later.at - call.at >= 1 for call, later in zip(ordinary, ordinary[PERMITS:], strict=False))
    assert [call.route for call in ordinary[:70]] == ["edit"] * 70
    assert not scene.cards_in_sight()


async def test_computers_keep_to_five_edits_in_five_seconds(scene):
    scene.settings = replace(scene.settings, reveal_seconds=Settings().reveal_seconds)
    await scene.restart()
    await scene.begin(1, computers=3, level="hard")
    scene.discord.fail("token_edit", 401, 50027, times=1000)  # as when nobody has clicked for 15 minutes
    person, edits = Player(0), []
    while not scene.table.having("rematch"):
        since, computer = len(scene.discord.calls), scene.table.computers_turn
        click = person.next_click(scene.table)
        await (scene.send_click(scene.members[0], *click[1:]) if click else scene.wait(1))
        edits += [call.at for call in scene.discord.calls[since:] if computer and call.route == "edit"]
    assert len(edits) > 100
    assert all(sixth - first >= 5 for first, sixth in zip(edits, edits[5:], strict=False))


async def test_a_restart_redraws_only_what_changed(scene):
    await scene.begin(4, roll="blue grey")
    await scene.flip("blue")
    await scene.press(scene.mover, "place")
    since = len(scene.discord.calls)
    await scene.restart(crash=True)
    assert not {*EXEMPT, "send", "edit", "delete"} & set(scene.calls(since=since))


@pytest.mark.parametrize(("quiet_for", "redrawn"), [(0, 2), (LATE_SAVE_SECONDS, 0)])
async def test_a_flip_is_one_commit_and_a_crash_soon_after_it_only_redraws_the_table(
    scene, quiet_for, redrawn
):
    await scene.begin(roll="blue grey", turn_timer=600)
    statements = []
    await scene.database._writer.set_trace_callback(statements.append)
    await scene.flip("blue")
    assert statements.count("COMMIT") == 1
    await scene.wait(quiet_for)
    shown, written = [message.components for message in scene.table.messages], []
    scene.world.on_write = written.append
    await scene.restart(crash=True)
    assert len(written) == redrawn
    assert [message.components for message in scene.table.messages] == shown


async def test_a_restart_while_a_dm_board_lags_redraws_that_board_alone(scene):
    await scene.begin(4, roll="blue grey")
    scene.discord.fail("edit|token_edit", 503, times=100, holding=":field:")
    await scene.flip("blue")
    await scene.press(scene.mover, "place")
    scene.discord.faults.clear()
    written = []
    scene.world.on_write = written.append
    await scene.restart()
    assert [message.faces("field").count("🔵") for message in written] == [1]


@pytest.mark.parametrize(
    "name", ["@everyone", "**a** `b` ||c|| # d", "\u202eשלום", "🎉" * 32, "<@1>'; DROP TABLE games"]
)
async def test_a_nickname_never_reaches_a_message(scene, name):
    scene.members[0] = scene.world.new_person(name)
    written = []
    scene.world.on_write = written.append
    await scene.begin(variant="easy")
    await scene.play()
    await scene.slash(scene.members[1], "stats", player=scene.members[0])
    await scene.slash(scene.members[0], "leaderboard")
    assert not any(
        name in str(call.body) or ascii(name)[1:-1] in ascii(call.body) for call in scene.discord.calls
    )
    assert [message.pings for message in dict.fromkeys(written) if message.pings] == [[scene.members[0].id]]


async def test_the_loopback_enforces_what_it_claims():
    now = [0]
    world, limits = World(lambda: now[0]), Limits(lambda: now[0])
    room, person = world.new_room(), world.new_person("Ala")
    late, prompt = (world.new_interaction(person, room, None) for _ in range(2))
    world.respond(prompt.token, {"type": 4, "data": {"content": "hello"}}, [])
    now[0] = 901
    for attempt, code in (
        (lambda: world.respond(late.token, {"type": 6}, []), 10062),
        (lambda: world.respond(prompt.token, {"type": 6}, []), 40060),
        (lambda: world.original(prompt.token), 50027),
        (
            lambda: world.send(room.id, {"flags": V2, "components": [{"type": 10, "content": "x"}] * 41}, []),
            50035,
        ),
    ):
        with pytest.raises(ApiError) as refused:
            attempt()
        assert refused.value.code == code
    limits.on = True
    assert [limits.check("write", 1, False)[1] for _ in range(6)] == [None] * 5 + [5]
    assert [limits.check(None, None, True)[1] for _ in range(51)] == [None] * 50 + [1]


async def test_the_loopback_ignores_a_request_that_is_cut_off(scene):
    address = urlsplit(scene.discord.api_base)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    head = f"POST {address.path}/channels/{scene.room.id}/messages HTTP/1.1\r\nHost: {address.netloc}\r\n"
    writer.write(f"{head}Content-Length: 100\r\nExpect: 100-continue\r\n\r\n".encode())
    await reader.readline()
    writer.transport.abort()
    await until(lambda: scene.discord.hang_ups)
    assert not scene.room.messages
