"""The loopback Discord's own rules, where a mistake would let a wrong bot pass."""

from types import SimpleNamespace

import aiohttp
import pytest

from harness.loopback.server import TOKEN, Loopback
from harness.loopback.world import (
    ATTACH,
    CONNECT,
    CREATE_THREADS,
    EPHEMERAL,
    EVERYTHING,
    GUILD_ID,
    SILENT,
    ApiError,
)


@pytest.fixture
async def wire():
    async with (
        Loopback(shards=2).serving() as discord,
        aiohttp.ClientSession(headers={"Authorization": f"Bot {TOKEN}"}) as session,
    ):

        async def ask(method, path, **body):
            async with session.request(method, discord.api_base + path, json=body or None) as answer:
                return await answer.json()

        async def identify(shard):
            socket = await session.ws_connect((await ask("GET", "/gateway/bot"))["url"])
            await socket.receive_json()
            await socket.send_json({"op": 2, "d": {"shard": [shard, 2]}})
            for _ in (await socket.receive_json())["d"]["guilds"]:
                await socket.receive_json()
            return socket

        person = discord.world.new_person("Ala")
        yield SimpleNamespace(
            discord=discord, world=discord.world, session=session, ask=ask, identify=identify, person=person
        )


def code_of(action, *arguments):
    with pytest.raises(ApiError) as raised:
        action(*arguments)
    return raised.value.code


async def test_a_thread_is_started_and_listed(wire):
    room = wire.world.new_room()
    thread = await wire.ask("POST", f"/channels/{room.id}/threads", name="Game", type=11)
    assert (thread["parent_id"], thread["name"]) == (str(room.id), "Game")
    assert (await wire.ask("GET", f"/guilds/{GUILD_ID}/threads/active"))["threads"] == [thread]


@pytest.mark.parametrize(
    ("room", "kind", "code"),
    [
        ({"type": 2}, 11, 50024),
        ({"permissions": EVERYTHING & ~CREATE_THREADS}, 11, 50013),
        ({}, None, 50035),
        ({"type": 2, "permissions": EVERYTHING & ~CONNECT}, 11, 50001),
        ({"type": 12, "bot_is_member": False}, 11, 50001),
    ],
)
async def test_a_thread_is_refused(wire, room, kind, code):
    path = f"/channels/{wire.world.new_room(**room).id}/threads"
    assert (await wire.ask("POST", path, name="Game", type=kind))["code"] == code


async def test_events_go_to_their_own_shard(wire):
    guild_id = wire.discord.new_guild(shard=1)
    sockets = [await wire.identify(shard) for shard in (0, 1)]
    await wire.discord.slash(wire.person, wire.world.new_room(guild_id=guild_id), "rules")
    await wire.discord.slash(wire.person, wire.world.dm(wire.person.id), "rules")
    await wire.discord.set_guild_available(guild_id, False)
    assert [(await socket.receive_json())["d"]["context"] for socket in sockets] == [1, 0]
    assert (await sockets[1].receive_json())["d"] == {"id": str(guild_id), "unavailable": True}


@pytest.mark.parametrize(("how", "violations"), [("edit_original", 0), ("follow_up", 1)])
async def test_a_deferred_reply_is_completed_by_an_edit(wire, how, violations):
    asked = await wire.discord.slash(wire.person, wire.world.new_room(), "rules")
    wire.world.respond(asked.token, {"type": 5, "data": {"flags": EPHEMERAL}}, [])
    assert not asked.private
    getattr(wire.world, how)(asked.token, {"content": "Hello"}, [])
    assert [message.text for message in asked.private] == ["Hello"]
    assert len(wire.world.violations) == violations


async def test_only_a_new_loud_message_notifies(wire):
    room, body = wire.world.new_room(), {"content": "<@1> <@2>", "allowed_mentions": {"users": ["1", "3"]}}
    loud, quiet = (wire.world.send(room.id, body | {"flags": flags}, []) for flags in (0, SILENT))
    wire.world.write(quiet, body, [])
    assert (loud.pings, quiet.pings, quiet.named) == ([1], [], [1, 3])


async def test_edits_need_attach_files_and_the_same_application(wire):
    room = wire.world.new_room(permissions=EVERYTHING & ~ATTACH)
    message = wire.world.send(room.id, {"content": "Hello"}, [])
    assert code_of(wire.world.write, message, {}, ["card.png"]) == 50013
    wire.world.change_application()
    assert code_of(wire.world.message, room.id, message.id) == 50005


async def test_a_ban_is_a_page_and_not_json(wire):
    wire.discord.delay = lambda: 0
    wire.discord.fail("me", 429, html=True, retry_after=1800)
    async with wire.session.get(f"{wire.discord.api_base}/users/@me") as answer:
        assert (answer.status, answer.content_type) == (429, "text/html")
        assert (answer.headers["Retry-After"], answer.headers.get("Via")) == ("1800", None)


async def test_sends_and_edits_share_a_limit(wire):
    wire.discord.limits.on = True
    messages = f"/channels/{wire.world.new_room().id}/messages"
    for _ in range(3):
        posted = await wire.ask("POST", messages, content="a")
    edits = [await wire.ask("PATCH", f"{messages}/{posted['id']}", content="b") for _ in range(3)]
    assert ["retry_after" in answer for answer in edits] == [False, False, True]


@pytest.mark.parametrize(("limit", "code"), [("too_fast_after", 40003), ("quarantine_after", 20026)])
async def test_opening_many_dms_at_once_is_refused(wire, limit, code):
    setattr(wire.world.dm_limits, limit, 2)
    answers = [await wire.ask("POST", "/users/@me/channels", recipient_id=str(user)) for user in (1, 2, 3)]
    assert [answer.get("code") for answer in answers] == [None, None, code]
    sent = await wire.ask("POST", f"/channels/{answers[0]['id']}/messages", content="a")
    assert sent.get("code") == (code if limit == "quarantine_after" else None)


async def test_loud_and_silent_messages_and_a_threads_line_are_blocks_of_their_own(wire):
    world, room = wire.world, wire.world.new_room()
    sent = [world.send(room.id, {"content": "a", "flags": flags}, []) for flags in (0, SILENT, SILENT)]
    thread = world.start_thread(room.id, {"name": "a", "type": 11})
    assert world.blocks(room) == [sent[:1], sent[1:], [room.messages[thread.id]]]
    link = f"https://discord.com/channels/{GUILD_ID}/{room.id}/{sent[0].id}"
    assert world.follow(link) is sent[0]
    world.delete(sent[0])
    assert world.follow(link) is None
