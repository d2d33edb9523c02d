"""Every call to Discord that shows something. Each either succeeds or raises `Failure`."""

import asyncio
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import aiohttp
import discord

from bot.delivery import raw
from bot.delivery.failures import diagnose
from bot.delivery.payload import Payload

WIRE_SECONDS = 10  # for Discord to answer one request
CALL_SECONDS = 120  # for the whole call, with the library's own waits and retries

Landed = Callable[[], None]

_MESSAGES = "/channels/{channel_id}/messages"
_MESSAGE = _MESSAGES + "/{message_id}"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
_ORIGINAL = _WEBHOOK + "/messages/@original"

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


class Api:
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    # These count towards the global limit: take a permit from the pacer first.

    async def open_dm(self, user_id: int, landed: Landed) -> int:
        payload = Payload({"recipient_id": str(user_id)})
        return int((await self._call("POST", "/users/@me/channels", payload, landed))["id"])

    async def post(self, channel_id: int, payload: Payload, landed: Landed) -> int:
        return int((await self._call("POST", _MESSAGES, payload, landed, channel_id=channel_id))["id"])

    async def edit(self, channel_id: int, message_id: int, payload: Payload, landed: Landed) -> None:
        await self._call("PATCH", _MESSAGE, payload, landed, channel_id=channel_id, message_id=message_id)

    async def delete(self, channel_id: int, message_id: int, landed: Landed) -> None:
        await self._call("DELETE", _MESSAGE, None, landed, channel_id=channel_id, message_id=message_id)

    # These go by an interaction token, and are exempt.

    async def respond(
        self, interaction_id: int, token: str, kind: int, payload: Payload | None
    ) -> int | None:
        """Returns the id of the message, if this made a new one."""
        whole = (
            Payload({"type": kind, "data": payload.body}, payload.upload)
            if payload
            else Payload({"type": kind})
        )
        new_message = kind == discord.InteractionResponseType.channel_message.value
        answer = await self._call(
            "POST",
            "/interactions/{webhook_id}/{webhook_token}/callback",
            whole,
            params={"with_response": "1"} if new_message else None,
            webhook_id=interaction_id,
            webhook_token=token,
        )
        message = (answer.get("resource") or {}).get("message") if isinstance(answer, dict) else None
        return int(message["id"]) if message else None

    async def follow_up(self, token: str, payload: Payload) -> None:
        await self._call("POST", _WEBHOOK, payload, params={"wait": "true"}, **self._by(token))

    async def edit_original(self, token: str, payload: Payload, landed: Landed | None = None) -> int:
        return int((await self._call("PATCH", _ORIGINAL, payload, landed, **self._by(token)))["id"])

    async def delete_original(self, token: str) -> None:
        await self._call("DELETE", _ORIGINAL, **self._by(token))

    def _by(self, token: str) -> dict[str, Any]:
        return {"webhook_id": self._client.application_id, "webhook_token": token}

    async def _call(
        self,
        method: str,
        path: str,
        payload: Payload | None = None,
        landed: Landed | None = None,
        **more: Any,
    ) -> Any:
        body, upload = (payload.body, payload.upload) if payload else (None, None)
        try:
            async with asyncio.timeout(CALL_SECONDS) as timeout:
                _current_call.set((timeout, landed))
                return await raw.request(self._client, method, path, body, upload, **more)
        except (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError) as error:
            raise diagnose(error, by_token="webhook_token" in more) from None
        finally:
            _current_call.set(None)
