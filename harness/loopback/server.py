"""The REST routes and the gateway, with delay and faults."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

import orjson
from aiohttp import web

from harness.loopback import payloads
from harness.loopback.limits import Limits
from harness.loopback.world import GUILD_ID, ApiError, World

TOKEN = "OTAwMDAw.loopback.not-a-real_token"
MESSAGES, WEBHOOK = "/channels/{channel_id}/messages", "/webhooks/{webhook_id}/{webhook_token}"
# Paths are spelt as in Discord's OpenAPI description.
ROUTES = {
    "me": ("GET", "/users/@me"),
    "application": ("GET", "/oauth2/applications/@me"),
    "gateway": ("GET", "/gateway/bot"),
    "get_commands": ("GET", "/applications/{application_id}/commands"),
    "put_commands": ("PUT", "/applications/{application_id}/commands"),
    "get_emojis": ("GET", "/applications/{application_id}/emojis"),
    "add_emoji": ("POST", "/applications/{application_id}/emojis"),
    "open_dm": ("POST", "/users/@me/channels"),
    "get_channel": ("GET", "/channels/{channel_id}"),
    "archive": ("PATCH", "/channels/{channel_id}"),
    "history": ("GET", MESSAGES),
    "send": ("POST", MESSAGES),
    "edit": ("PATCH", MESSAGES + "/{message_id}"),
    "delete": ("DELETE", MESSAGES + "/{message_id}"),
    "start_thread": ("POST", "/channels/{channel_id}/threads"),
    "active_threads": ("GET", "/guilds/{guild_id}/threads/active"),
    "callback": ("POST", "/interactions/{interaction_id}/{interaction_token}/callback"),
    "follow_up": ("POST", WEBHOOK),
    "token_edit": ("PATCH", WEBHOOK + "/messages/@original"),
    "token_delete": ("DELETE", WEBHOOK + "/messages/@original"),
}
EXEMPT = {"callback", "follow_up", "token_edit", "token_delete"}


class Call(NamedTuple):
    route: str
    status: int
    at: float
    body: object


@dataclass
class Fault:
    routes: str  # a regular expression for names in ROUTES
    status: int | None = None
    code: int = 0
    reset: bool = False
    after: bool = False  # the write takes effect first
    times: float = 1
    holding: str = ""  # only requests whose path or body has this in it
    skip: int = 0  # so many are let through first
    gate: asyncio.Event | None = None  # the request waits here
    then: Callable[[], object] | None = None
    html: bool = False  # the answer is a page from something in front of the API
    retry_after: float | None = None
    hits: int = 0


class Loopback:
    def __init__(self, now=time.monotonic, shards=1):
        self.world, self.limits = World(now), Limits(now)
        self.faults, self.calls, self.keep_bodies = [], [], True
        self.logins_left, self.hang_ups = 1000, 0
        self.peers = set()  # the ports that requests came from
        self.delay = 0  # seconds each way, or a function that gives them
        self.undelayed, self.arriving = set(), 0  # routes; how many delayed requests have yet to take effect
        self.in_guild, self.close_code, self.identifies = True, None, 0
        self.connected = asyncio.Event()  # every shard is
        self.shards, self._sockets, self._sequence = shards, {}, 0

    @asynccontextmanager
    async def serving(self, tls=None):
        app = web.Application(client_max_size=10 << 20, middlewares=[self._allow_hanging_up])
        app.router.add_get("/gateway{tail:/?}", self._gateway)
        for name, (method, path) in ROUTES.items():
            app.router.add_route(method, f"/api/v10{path}", self._handle, name=name)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048, ssl_context=tls).start()
        rest = f"{'s' if tls else ''}://127.0.0.1:{runner.addresses[0][1]}"
        self.api_base, self.gateway_url = f"http{rest}/api/v10", f"ws{rest}/gateway"
        try:
            yield self
        finally:
            await runner.cleanup()

    @web.middleware
    async def _allow_hanging_up(self, request, handler):
        """A bot may be killed halfway through a request, which then has no effect."""
        if peer := request.get_extra_info("peername"):
            self.peers.add(peer[1])
        try:
            return await handler(request)
        except ConnectionError:
            self.hang_ups += 1
            return web.Response(status=400)

    def fail(self, routes, status=None, code=0, **more):
        self.faults.append(Fault(routes, status, code, **more))
        return self.faults[-1]

    def shard_of(self, guild_id):
        return (guild_id >> 22) % self.shards

    def new_guild(self, shard=0):
        """Its id. A bot that is already connected hears of it from `set_guild_available`."""
        guild_id = max(self.world.guilds | {GUILD_ID}) + (1 << 22)
        while self.shard_of(guild_id) != shard % self.shards:
            guild_id += 1 << 22
        self.world.guilds.add(guild_id)
        return guild_id

    # What people do. What Discord's own app would not let them do raises ValueError.

    async def slash(self, person, room, name, **options):
        for command in self.world.commands:
            if command["name"] == "pstro" and int(room.type == 1) not in (command.get("contexts") or (0, 1)):
                raise ValueError("the command is not offered here")
        return await self._interact(person, room, None, payloads.command(name, options))

    async def click(self, person, message, custom_id):
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._interact(person, self.world.rooms[message.channel_id], message, data)

    async def _interact(self, person, room, message, data):
        interaction = self.world.new_interaction(person, room, message)
        interaction.custom_id = data.get("custom_id", "")
        if not message or message.author == self.world.application_id:  # else it goes to the old application
            await self.dispatch("INTERACTION_CREATE", payloads.interaction(self.world, interaction, data))
        return interaction

    # The gateway

    async def dispatch(self, event, data, shard=None):
        if shard is None:
            guild_id = data.get("guild_id", data.get("id", 0) if event.startswith("GUILD_") else 0)
            shard = self.shard_of(int(guild_id))
        self._sequence += 1
        if shard in self._sockets:
            with suppress(ConnectionError):
                await self._sockets[shard].send_str(
                    orjson.dumps({"op": 0, "t": event, "s": self._sequence, "d": data}).decode()
                )

    async def drop_gateway(self, code=4000, shard=0):
        socket = self._sockets.pop(shard)
        self.connected.clear()
        await (socket.close(code=code) if code else socket.send_json({"op": 9, "d": False}))

    async def set_guild_available(self, guild_id, available):
        """Only what the gateway says: add a fault for its requests to fail too."""
        if available:
            self.world.unavailable.discard(guild_id)
            await self.dispatch("GUILD_CREATE", payloads.guild(guild_id, self.world.rooms_of(guild_id)))
        else:
            self.world.unavailable.add(guild_id)
            await self.dispatch("GUILD_DELETE", payloads.unavailable(guild_id))

    async def _gateway(self, request):
        if fault := self._take_fault("socket", ""):
            if fault.gate:
                await fault.gate.wait()
            if fault.status:
                return web.Response(status=fault.status)
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            op = frame.json()["op"] if frame.type is web.WSMsgType.TEXT else None
            if op == 1:
                await socket.send_json({"op": 11})
            elif op in (2, 6) and self.close_code:
                await socket.close(code=self.close_code)
            elif op in (2, 6):
                said = frame.json()["d"]
                shard = said.get("shard", [0])[0] if op == 2 else int(said["session_id"])
                self._sockets[shard] = socket
                await (self._welcome(shard) if op == 2 else self.dispatch("RESUMED", {}, shard))
                if len(self._sockets) == self.shards:
                    self.connected.set()
        for shard in [shard for shard, held in self._sockets.items() if held is socket]:
            del self._sockets[shard]
            self.connected.clear()
        return socket

    async def _welcome(self, shard):
        self.identifies += 1
        world = self.world
        guilds = [
            g for g in sorted(world.guilds - world.botless) if self.in_guild and self.shard_of(g) == shard
        ]
        ready = {
            "user": payloads.bot(world.application_id),
            "application": payloads.application(world),
            "shard": [shard, self.shards],
            "session_id": str(shard),
            "guilds": [payloads.unavailable(guild_id) for guild_id in guilds],
            "resume_gateway_url": self.gateway_url,
        }
        await self.dispatch("READY", ready, shard)
        for guild_id in guilds:
            if guild_id not in world.unavailable:
                await self.set_guild_available(guild_id, True)

    # REST

    async def _handle(self, request):
        name, where = request.match_info.route.name, request.match_info
        raw, uploads = await _read(request)
        body = orjson.loads(raw) if raw else None
        fault = self._take_fault(name, f"{request.path} {raw}") if self.faults else None
        headers, wait = self.limits.check(*self._bucket(name, where), name not in EXEMPT)
        await self._travel(name)
        status, answer = 200, None
        try:
            if name not in EXEMPT and request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise ApiError(401, 0)
            if wait is not None:
                raise ApiError(429, 0)
            if fault and not fault.after:
                await _strike(fault, request)
            answer = self._serve(name, where, body, uploads)
            if name == "start_thread":
                await self.dispatch("THREAD_CREATE", answer | {"newly_created": True})
            if fault and fault.after:
                await _strike(fault, request)
        except ApiError as error:
            status, answer = error.status, {"code": error.code, "message": error.message}
        struck = fault and fault.status == status
        if struck and fault.retry_after is not None:
            wait, headers["Retry-After"] = fault.retry_after, str(fault.retry_after)
        if status == 429:
            answer |= {"retry_after": wait or 0.01, "global": "X-RateLimit-Global" in headers}
            headers["Via"] = "1.1 google"
        self.calls.append(Call(name, status, self.world.now(), body if self.keep_bodies else None))
        await self._travel(name, arriving=False)
        if struck and fault.html:
            headers = {key: value for key, value in headers.items() if key == "Retry-After"}
            page = f"<!doctype html><title>Error {status}</title>"
            return web.Response(text=page, status=status, headers=headers, content_type="text/html")
        if answer is None:
            return web.Response(status=204, headers=headers)
        return web.Response(
            body=orjson.dumps(answer), status=status, headers=headers, content_type="application/json"
        )

    async def _travel(self, route, arriving=True):
        if self.delay and route not in self.undelayed:
            self.arriving += arriving
            try:
                await asyncio.sleep(self.delay() if callable(self.delay) else self.delay)
            finally:
                self.arriving -= arriving

    def _take_fault(self, name, text):
        for fault in self.faults:
            if fault.hits < fault.times and re.fullmatch(fault.routes, name) and fault.holding in text:
                fault.skip -= 1
                if fault.skip < 0:
                    fault.hits += 1
                    return fault
        return None

    def _bucket(self, name, where):
        if "webhook_token" in where:
            return "token", where["webhook_token"]
        if "channel_id" not in where:
            return None, None
        room = self.world.rooms.get(int(where["channel_id"]))
        if name not in ("send", "edit"):
            return name, room.guild_id if room and name == "start_thread" else where["channel_id"]
        message = room and room.messages.get(int(where.get("message_id", 0)))
        old = message and self.world.now() - message.created > 3600
        return "old write" if old else "write", where["channel_id"]

    def _serve(self, name, where, body, uploads):
        world, token = self.world, where.get("webhook_token")
        match name:
            case "me":
                return payloads.bot(world.application_id)
            case "application":
                return payloads.application(world)
            case "gateway":
                logins = {"total": 1000, "remaining": self.logins_left, "reset_after": 36_000_000}
                return {"url": self.gateway_url, "shards": self.shards, "session_start_limit": logins}
            case "get_commands" | "put_commands":
                if body is not None:
                    world.overwrite_commands(body)
                return world.commands
            case "get_emojis":
                return {"items": [*map(payloads.emoji, world.emojis.values())]}
            case "add_emoji":
                return payloads.emoji(world.upload_emoji(body))
            case "open_dm":
                return payloads.channel(world.open_dm(int(body["recipient_id"])))
            case "get_channel":
                return payloads.channel(world.room(where["channel_id"]))
            case "history":
                return [*map(payloads.message, world.history(where["channel_id"]))]
            case "archive":
                return payloads.channel(world.archive(where["channel_id"], body))
            case "send":
                return payloads.message(world.send(where["channel_id"], body, uploads))
            case "start_thread":
                return payloads.channel(world.start_thread(where["channel_id"], body))
            case "active_threads":
                threads = world.active_threads(int(where["guild_id"]))
                return {"threads": [*map(payloads.channel, threads)], "members": [], "has_more": False}
            case "token_edit":
                return payloads.message(world.edit_original(token, body, uploads))
            case "follow_up":
                return payloads.message(world.follow_up(token, body, uploads))
            case "callback":
                made = world.respond(where["interaction_token"], body, uploads)
                resource = {"message": payloads.message(made.original)} if made.kind in (4, 7) else {}
                return {
                    "interaction": {"id": str(made.id), "type": 3},
                    "resource": {"type": made.kind, **resource},
                }
        message = world.original(token) if token else world.message(where["channel_id"], where["message_id"])
        return payloads.message(world.write(message, body, uploads)) if body else world.delete(message)


async def _read(request):
    if not request.content_type.startswith("multipart/"):
        return await request.text(), []
    form = await request.post()
    files = [value for value in form.values() if isinstance(value, web.FileField)]
    for upload in files:
        with upload.file:
            assert upload.file.read(4) == b"\x89PNG"
    return form["payload_json"], [upload.filename for upload in files]


async def _strike(fault, request):
    if fault.then:
        fault.then()
    if fault.gate:
        await fault.gate.wait()
    if fault.reset and request.transport:
        request.transport.abort()
    if fault.status or fault.reset:
        raise ApiError(fault.status or 599, fault.code)
