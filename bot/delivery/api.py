"""Every call to Discord that shows something. Each either succeeds or raises `Trouble`."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from typing import Any

import aiohttp
import discord
import orjson
from discord.http import HTTPClient, Route
from discord.webhook.async_ import async_context

from bot.delivery.trouble import diagnose
from bot.screens.parts import Screen

EPHEMERAL, COMPONENTS_V2 = 1 << 6, 1 << 15
WIRE_SECONDS = 10  # for Discord to answer one request
CALL_SECONDS = 120  # for the whole call, with the library's own waits and retries

Landed = Callable[[], None]

# One thread, or many games dealing at once would crowd out the clicks. Private answers do not queue for it.
_EASEL = ThreadPoolExecutor(1)

_MESSAGES = "/channels/{channel_id}/messages"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"


@dataclass(frozen=True, slots=True)
class Letter:
    """A screen made ready to send."""

    body: dict[str, Any]
    upload: tuple[str, bytes] | None = None


async def seal(screen: Screen, *, private: bool = False, **extra: Any) -> Letter:
    mentions = {"parse": [], "users": [str(screen.ping)]} if screen.ping else {"parse": []}
    flags = EPHEMERAL if private else 0
    if screen.plain is not None:
        return Letter({"content": screen.plain, "flags": flags, "allowed_mentions": mentions, **extra})
    # `attachments` always goes along: without it, an edit would keep the card.
    body = {"components": screen.parts, "flags": flags | COMPONENTS_V2, "attachments": []}
    body |= {"allowed_mentions": mentions, **extra}
    picture = screen.picture
    if picture is None:
        return Letter(body)
    body["attachments"] = [{"id": "0", "filename": picture.name}]
    png = await asyncio.get_running_loop().run_in_executor(None if private else _EASEL, picture.draw)
    return Letter(body, (picture.name, png))


_current_call: ContextVar[tuple[asyncio.Timeout, Landed | None] | None] = ContextVar("call", default=None)


def watch_the_wire() -> aiohttp.TraceConfig:
    """Tells a call when its request is really out, and when Discord has accepted it.

    The library sleeps before and after a request to keep within rate limits. Those sleeps must neither
    count as a timeout nor make a message look busy when the next click wants to redraw it.
    """

    async def sent(*_: object) -> None:
        if call := _current_call.get():
            call[0].reschedule(asyncio.get_running_loop().time() + WIRE_SECONDS)

    async def answered(_session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
        if call := _current_call.get():
            timeout, landed = call
            # Cut short in its wait for the global limit, the library would hold up all requests for ever.
            must_wait = "X-RateLimit-Global" in end.response.headers
            if not timeout.expired():
                timeout.reschedule(None if must_wait else asyncio.get_running_loop().time() + CALL_SECONDS)
            if landed and end.response.status < 300:
                landed()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(sent)
    trace.on_request_end.append(answered)
    return trace


def sweep_buckets_rarely(http: HTTPClient) -> None:
    """The library looks through all of its rate-limit buckets for each new one, and every DM makes two."""
    sweep, calls = http._try_clear_expired_ratelimits, count()
    http._try_clear_expired_ratelimits = lambda: None if next(calls) % 256 else sweep()  # type: ignore[method-assign]


class Api:
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    # These count towards the global limit: take a permit from the pacer first.

    async def open_dm(self, user_id: int, landed: Landed) -> int:
        letter = Letter({"recipient_id": str(user_id)})
        return int((await self._call(Route("POST", "/users/@me/channels"), letter, landed))["id"])

    async def post(self, channel_id: int, letter: Letter, landed: Landed) -> int:
        return int((await self._call(Route("POST", _MESSAGES, channel_id=channel_id), letter, landed))["id"])

    async def edit(self, channel_id: int, message_id: int, letter: Letter, landed: Landed) -> None:
        route = Route("PATCH", _MESSAGES + "/{message_id}", channel_id=channel_id, message_id=message_id)
        await self._call(route, letter, landed)

    async def delete(self, channel_id: int, message_id: int, landed: Landed) -> None:
        route = Route("DELETE", _MESSAGES + "/{message_id}", channel_id=channel_id, message_id=message_id)
        await self._call(route, None, landed)

    # These go by an interaction token, and are exempt.

    async def respond(self, interaction_id: int, token: str, kind: int, letter: Letter | None) -> int | None:
        """Returns the id of the message, if this made a new one."""
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        route = Route("POST", path, webhook_id=interaction_id, webhook_token=token)
        whole = (
            Letter({"type": kind, "data": letter.body}, letter.upload) if letter else Letter({"type": kind})
        )
        new_message = kind == discord.InteractionResponseType.channel_message.value
        answer = await self._call(route, whole, params={"with_response": "1"} if new_message else None)
        message = (answer.get("resource") or {}).get("message") if isinstance(answer, dict) else None
        return int(message["id"]) if message else None

    async def follow_up(self, token: str, letter: Letter) -> None:
        await self._call(self._by_token("POST", "", token), letter, params={"wait": "true"})

    async def edit_original(self, token: str, letter: Letter, landed: Landed | None = None) -> int:
        message = await self._call(self._by_token("PATCH", "/messages/@original", token), letter, landed)
        return int(message["id"])

    async def delete_original(self, token: str) -> None:
        await self._call(self._by_token("DELETE", "/messages/@original", token))

    def _by_token(self, method: str, tail: str, token: str) -> Route:
        return Route(method, _WEBHOOK + tail, webhook_id=self._client.application_id, webhook_token=token)

    async def _call(
        self,
        route: Route,
        letter: Letter | None = None,
        landed: Landed | None = None,
        params: dict[str, str] | None = None,
    ) -> Any:
        body, files = letter.body if letter else None, None
        form: list[dict[str, Any]] | None = None
        if letter and letter.upload:
            name, png = letter.upload
            files = [discord.File(BytesIO(png), name)]
            upload = {"name": "files[0]", "value": files[0].fp, "filename": name, "content_type": "image/png"}
            body, form = None, [{"name": "payload_json", "value": orjson.dumps(body).decode()}, upload]
        http, by_token = self._client.http, route.webhook_token is not None
        try:
            async with asyncio.timeout(CALL_SECONDS) as timeout:
                _current_call.set((timeout, landed))
                if by_token:
                    # The webhook adapter keeps no bucket for each token, unlike `http.request`.
                    session = http._HTTPClient__session  # type: ignore[attr-defined]
                    return await async_context.get().request(
                        route, session, payload=body, multipart=form, files=files, params=params
                    )
                return await http.request(route, files=files, form=form, **({"json": body} if body else {}))
        except (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError) as error:
            raise diagnose(error, by_token=by_token) from None
        finally:
            _current_call.set(None)
