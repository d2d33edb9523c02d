"""What the bot sends, and how much of it."""

import asyncio
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from jsonschema import Draft202012Validator

from bot.delivery.pacer import PERMITS
from bot.settings import Settings
from harness.loopback.limits import Limits
from harness.loopback.server import EXEMPT, ROUTES
from harness.loopback.world import V2, ApiError, World
from harness.reading import Player
from harness.rig import PATIENCE_SECONDS, until

OPENAPI = Path(__file__).parents[3] / "shared" / "discord" / "openapi.json"


@pytest.mark.skipif(not OPENAPI.exists(), reason="Discord's OpenAPI description is not beside the checkout")
async def test_every_request_body_fits_discords_own_description(rig):
    ala, bartek = rig.members[:2]
    await rig.lobby(computers=1, variant="easy")
    await rig.press(ala, "begin")
    await rig.press(ala, "card")
    await rig.wait(150)
    await rig.press(bartek, "board")
    for command in ("table", "stop", "forget", "settings", "rules"):
        await rig.slash(ala, command)
    await rig.play()
    await rig.press(ala, "review")
    for command in ("stats", "leaderboard"):
        await rig.slash(ala, command)

    description = json.loads(OPENAPI.read_bytes())
    sent = {(call.route, json.dumps(call.body)) for call in rig.discord.calls if call.body is not None}
    assert {route for route, _ in sent} == {
        "put_commands",
        "open_dm",
        "send",
        "edit",
        "callback",
        "token_edit",
    }
    for route, body in sent:
        method, path = ROUTES[route]
        schema = description["paths"][path][method.lower()]["requestBody"]["content"]["application/json"][
            "schema"
        ]
        validator = Draft202012Validator(schema | {"components": description["components"]})
        validator.validate(json.loads(body))
        assert (
            not validator.is_valid(json.loads(body.replace('"type": 2', '"type": 99')))
            or '"type": 2' not in body
        )


async def test_a_flip_shows_in_its_own_response_and_a_miss_costs_no_budget(rig):
    await rig.begin(roll="blue grey")
    await rig.flip("red")
    await rig.reveal()
    await rig.flip("blue")
    await rig.press(rig.mover, "place")
    since = len(rig.discord.calls)
    await rig.flip("red")
    (response,) = [call.body for call in rig.discord.calls[since:] if call.route == "callback"]
    assert response["type"] == 7
    assert "❤️" in str(response)
    await rig.reveal()
    assert Counter(rig.calls(since=since)) == {"callback": 1, "token_edit": 3}


async def test_a_response_does_not_wait_for_the_librarys_sleep_after_the_last_edit_allowed(rig, monkeypatch):
    await rig.begin(roll="blue grey")
    asleep, wake = [], asyncio.Event()

    async def sleep(seconds):
        asleep.append(seconds)
        await wake.wait()

    monkeypatch.setattr("discord.http.asyncio.sleep", sleep)
    rig.discord.limits.on = True
    for _ in range(4):
        rig.discord.limits.check("edit", str(rig.room.id), False)
    rig.bot.http._buckets.clear()
    await rig.discord.click(rig.mover, *rig.table.flip(rig.slot_of("blue")))
    await until(lambda: asleep)
    placing = await rig.discord.click(rig.mover, rig.table.panel, rig.table.panel.button("place"))
    assert (await placing.answered).kind == 7
    wake.set()


async def deal_to_twenty_tables(rig):
    for _ in range(20):
        rig.room = rig.world.new_room()
        rig.members = [rig.world.new_person("Someone") for _ in range(4)]
        await rig.hourglass(4, hourglass=300)


async def test_requests_that_bunch_up_on_their_way_still_keep_the_global_limit(rig):
    await deal_to_twenty_tables(rig)
    gate, since = asyncio.Event(), len(rig.discord.calls)
    held = rig.discord.fail("send|edit", gate=gate, times=1000)
    rig.time += 300
    rig.clock.ring_due()
    await until(lambda: held.hits == PERMITS)
    rig.time += 2
    rig.clock.ring_due()
    await asyncio.sleep(0)
    gate.set()
    await rig.settle()
    arrivals = Counter(call.at for call in rig.discord.calls[since:] if call.route not in EXEMPT)
    assert max(arrivals.values()) == PERMITS
    assert not rig.cards_in_sight()


async def test_a_long_wait_for_the_global_limit_does_not_block_requests_for_ever(rig, monkeypatch):
    await rig.begin(roll="blue grey")
    asleep, wake = asyncio.Event(), asyncio.Event()

    async def sleep(seconds):
        asleep.set()
        await wake.wait()

    monkeypatch.setattr("discord.http.asyncio.sleep", sleep)
    monkeypatch.setattr("bot.delivery.wire.CALL_SECONDS", 0)
    rig.discord.limits.on = True
    for _ in range(50):
        rig.discord.limits.check(None, None, True)
    flip = await rig.discord.click(rig.mover, *rig.table.flip(rig.slot_of("blue")))
    await asyncio.wait([flip.answered])
    await until(lambda: 429 in [call.status for call in rig.discord.calls])
    await asyncio.wait_for(asleep.wait(), PATIENCE_SECONDS)
    monkeypatch.setattr("bot.delivery.wire.CALL_SECONDS", 120)
    rig.discord.limits.on = False
    await asyncio.sleep(0.001)
    wake.set()
    await until(lambda: rig.table.offering("place"))


async def test_requests_are_paced_with_cards_first_and_dm_boards_last(rig):
    await deal_to_twenty_tables(rig)
    await rig.switch_off()
    rig.time += 300
    since = len(rig.discord.calls)
    await rig.switch_on()
    ordinary = [call for call in rig.discord.calls[since:] if call.route in ("send", "edit", "delete")]
    assert Counter(call.route for call in ordinary) == {"edit": 80, "send": 60}
    assert all(later.at - call.at >= 1 for call, later in zip(ordinary, ordinary[PERMITS:], strict=False))
    assert [call.route for call in ordinary[:70]] == ["edit"] * 70
    assert not rig.cards_in_sight()


async def test_computers_keep_to_five_edits_in_five_seconds(rig):
    rig.settings = replace(rig.settings, reveal_seconds=Settings().reveal_seconds)
    await rig.restart()
    await rig.begin(1, computers=3, level="hard")
    rig.discord.fail("token_edit", 401, 50027, times=1000)  # as when nobody has clicked for 15 minutes
    person, edits = Player(0), []
    while not rig.table.having("rematch"):
        since, computer = len(rig.discord.calls), rig.table.computers_turn
        click = person.next_click(rig.table)
        await (rig.send_click(rig.members[0], *click[1:]) if click else rig.wait(1))
        edits += [call.at for call in rig.discord.calls[since:] if computer and call.route == "edit"]
    assert len(edits) > 100
    assert all(sixth - first >= 5 for first, sixth in zip(edits, edits[5:], strict=False))


async def test_a_restart_redraws_only_what_changed(rig):
    await rig.begin(4, roll="blue grey")
    await rig.flip("blue")
    await rig.press(rig.mover, "place")
    since = len(rig.discord.calls)
    await rig.restart(crash=True)
    assert not {*EXEMPT, "send", "edit", "delete"} & set(rig.calls(since=since))


async def test_a_restart_while_a_dm_board_lags_redraws_that_board_alone(rig):
    await rig.begin(4, roll="blue grey")
    rig.discord.fail("edit", 503, times=100, holding=":field:")
    await rig.flip("blue")
    await rig.press(rig.mover, "place")
    rig.discord.faults.clear()
    written = []
    rig.world.on_write = written.append
    await rig.restart()
    assert [message.faces("field").count("🔵") for message in written] == [1]


@pytest.mark.parametrize(
    "name", ["@everyone", "**a** `b` ||c|| # d", "\u202eשלום", "🎉" * 32, "<@1>'; DROP TABLE games"]
)
async def test_a_nickname_never_reaches_a_message(rig, name):
    rig.members[0] = rig.world.new_person(name)
    written = []
    rig.world.on_write = written.append
    await rig.begin(variant="easy")
    await rig.play()
    await rig.slash(rig.members[1], "stats", player=rig.members[0])
    await rig.slash(rig.members[0], "leaderboard")
    assert not any(
        name in str(call.body) or ascii(name)[1:-1] in ascii(call.body) for call in rig.discord.calls
    )
    assert not any(message.pings for message in written)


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
    assert [limits.check("edit", 1, False)[1] for _ in range(6)] == [None] * 5 + [5]
    assert [limits.check(None, None, True)[1] for _ in range(51)] == [None] * 50 + [1]


async def test_the_loopback_ignores_a_request_that_is_cut_off(rig):
    address = urlsplit(rig.discord.api_base)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    head = f"POST {address.path}/channels/{rig.room.id}/messages HTTP/1.1\r\nHost: {address.netloc}\r\n"
    writer.write(f"{head}Content-Length: 100\r\nExpect: 100-continue\r\n\r\n".encode())
    await reader.readline()
    writer.transport.abort()
    await until(lambda: rig.discord.hang_ups)
    assert not rig.room.messages
