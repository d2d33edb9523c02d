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
    "open_dm": ("POST", "/users/@me/channels"),
    "send": ("POST", MESSAGES),
    "edit": ("PATCH", MESSAGES + "/{message_id}"),
    "delete": ("DELETE", MESSAGES + "/{message_id}"),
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
    hits: int = 0


class Loopback:
    def __init__(self, now=time.monotonic):
        self.world, self.limits = World(now), Limits(now)
        self.faults, self.calls, self.keep_bodies = [], [], True
        self.logins_left, self.hang_ups = 1000, 0
        self.delay = 0  # seconds each way
        self.in_guild, self.close_code, self.identifies = True, None, 0
        self.connected = asyncio.Event()
        self._socket, self._sequence = None, 0

    @asynccontextmanager
    async def serving(self):
        app = web.Application(client_max_size=10 << 20, middlewares=[self._allow_hanging_up])
        app.router.add_get("/gateway{tail:/?}", self._gateway)
        for name, (method, path) in ROUTES.items():
            app.router.add_route(method, f"/api/v10{path}", self._handle, name=name)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
        self._address = f"127.0.0.1:{runner.addresses[0][1]}"
        self.api_base = f"http://{self._address}/api/v10"
        try:
            yield self
        finally:
            await runner.cleanup()

    @web.middleware
    async def _allow_hanging_up(self, request, handler):
        """A bot may be killed halfway through a request, which then has no effect."""
        try:
            return await handler(request)
        except ConnectionError:
            self.hang_ups += 1
            return web.Response(status=400)

    def fail(self, routes, status=None, code=0, **more):
        self.faults.append(Fault(routes, status, code, **more))
        return self.faults[-1]

    # What people do

    async def slash(self, person, room, name, **options):
        return await self._interact(person, room, None, payloads.command(name, options))

    async def click(self, person, message, custom_id):
        room = self.world.rooms[message.channel_id]
        return await self._interact(person, room, message, {"custom_id": custom_id, "component_type": 2})

    async def _interact(self, person, room, message, data):
        interaction = self.world.new_interaction(person, room, message)
        interaction.custom_id = data.get("custom_id", "")
        await self.dispatch("INTERACTION_CREATE", payloads.interaction(interaction, data))
        return interaction

    # The gateway

    async def dispatch(self, event, data):
        self._sequence += 1
        if self._socket is not None:
            with suppress(ConnectionError):
                await self._socket.send_str(
                    orjson.dumps({"op": 0, "t": event, "s": self._sequence, "d": data}).decode()
                )

    async def drop_gateway(self, code=4000):
        socket, self._socket = self._socket, None
        self.connected.clear()
        await (socket.close(code=code) if code else socket.send_json({"op": 9, "d": False}))

    async def _gateway(self, request):
        if fault := self._take_fault("socket", ""):
            await fault.gate.wait()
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
                self._socket = socket
                await (self._welcome() if op == 2 else self.dispatch("RESUMED", {}))
                self.connected.set()
        if self._socket is socket:
            self._socket = None
            self.connected.clear()
        return socket

    async def _welcome(self):
        self.identifies += 1
        ready = {
            "user": payloads.BOT,
            "application": payloads.APPLICATION,
            "shard": [0, 1],
            "session_id": "s",
        }
        ready["guilds"] = [{"id": str(GUILD_ID), "unavailable": True}] * self.in_guild
        await self.dispatch("READY", ready | {"resume_gateway_url": f"ws://{self._address}/gateway"})
        if self.in_guild:
            await self.dispatch("GUILD_CREATE", payloads.guild(self.world.rooms.values()))

    # REST

    async def _handle(self, request):
        name, where = request.match_info.route.name, request.match_info
        raw, uploads = await _read(request)
        body = orjson.loads(raw) if raw else None
        fault = self._take_fault(name, f"{request.path} {raw}") if self.faults else None
        headers, wait = self.limits.check(*self._bucket(name, where), name not in EXEMPT)
        if self.delay:
            await asyncio.sleep(self.delay)
        status, answer = 200, None
        try:
            if name not in EXEMPT and request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise ApiError(401, 0)
            if wait is not None:
                raise ApiError(429, 0)
            if fault and not fault.after:
                await _strike(fault, request)
            answer = self._serve(name, where, body, uploads)
            if fault and fault.after:
                await _strike(fault, request)
        except ApiError as error:
            status, answer = error.status, {"code": error.code, "message": error.message}
        if status == 429:
            answer |= {"retry_after": wait or 0.01, "global": "X-RateLimit-Global" in headers}
            headers["Via"] = "1.1 google"
        self.calls.append(Call(name, status, self.world.now(), body if self.keep_bodies else None))
        if self.delay:
            await asyncio.sleep(self.delay)
        if answer is None:
            return web.Response(status=204, headers=headers)
        return web.Response(
            body=orjson.dumps(answer), status=status, headers=headers, content_type="application/json"
        )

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
        message = room and room.messages.get(int(where.get("message_id", 0)))
        old = name == "edit" and message and self.world.now() - message.created > 3600
        return "old edit" if old else name, where["channel_id"]

    def _serve(self, name, where, body, uploads):
        world, token = self.world, where.get("webhook_token")
        match name:
            case "me":
                return payloads.BOT
            case "application":
                return payloads.APPLICATION
            case "gateway":
                logins = {"total": 1000, "remaining": self.logins_left, "reset_after": 36_000_000}
                return {"url": f"ws://{self._address}/gateway", "shards": 1, "session_start_limit": logins}
            case "get_commands" | "put_commands":
                if body is not None:
                    world.commands = [
                        {"id": "1", "application_id": payloads.BOT["id"], **each} for each in body
                    ]
                return world.commands
            case "open_dm":
                return payloads.channel(world.dm(int(body["recipient_id"])))
            case "send":
                return payloads.message(world.send(where["channel_id"], body, uploads))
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
