"""Watches each request as it really goes out and comes back, which the library's own calls hide.

The library sleeps before and after a request to keep within rate limits. Those sleeps must neither count
as a timeout nor make a message look busy when the next click wants to redraw it. It also takes any 429
for a rate limit to wait out, and any 403 or 404 for Discord's own word.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import aiohttp
import discord
import orjson

from bot.delivery.failures import DMS_TOO_FAST, TOO_OLD_TO_EDIT, Cause, Failure

WIRE_SECONDS = 10  # for Discord to answer one request
CALL_SECONDS = 120  # for the whole call, with the library's own waits and retries
BAN_SECONDS = 60  # if the answer does not say

OnAnswer = Callable[[], None]  # called as soon as Discord has accepted a request


class Banned(Failure):
    """Something in front of the API turns away all requests from this address."""

    def __init__(self, seconds: float) -> None:
        super().__init__(Cause.OUTAGE, f"this address is turned away for {seconds:.0f} s")
        self.seconds = seconds


class Accepted(Exception):
    """Carries Discord's answer past the library, which might sleep for minutes or parse it for nothing."""

    def __init__(self, answer: Any) -> None:
        self.answer = answer


@dataclass(slots=True)
class Call:
    """The request that the present task is making."""

    on_answer: OnAnswer | None
    timeout: asyncio.Timeout | None = None  # a call by token has none: its session limits each attempt
    answer_needed: bool = True
    in_doubt: int = 0  # how many of the library's attempts have gone out and not been turned down


current_call: ContextVar[Call | None] = ContextVar("call", default=None)


def watch_the_wire() -> aiohttp.TraceConfig:
    """Make the hooks for the library's own session."""
    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(_sent)
    trace.on_request_end.append(_answered)
    trace.on_request_headers_sent.append(_went_out)
    return trace


def session_for_tokens(connector: aiohttp.BaseConnector) -> aiohttp.ClientSession:
    """Make the session for calls by an interaction token. They are most calls, and tracing them is costly."""
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=WIRE_SECONDS),
        raise_for_status=_inspect,
    )


async def _sent(*_: object) -> None:
    if (call := current_call.get()) and call.timeout:
        call.timeout.reschedule(asyncio.get_running_loop().time() + WIRE_SECONDS)


async def _went_out(*_: object) -> None:
    if call := current_call.get():
        call.in_doubt += 1


async def _answered(_session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
    if call := current_call.get():
        # By HTTP's meaning, a 503 did not take the request up. A server's other faults may follow its effect.
        call.in_doubt -= 400 <= end.response.status < 500 or end.response.status == 503
    await _inspect(end.response)


async def _inspect(response: aiohttp.ClientResponse) -> None:
    """Look at a response before the library does, and raise whatever it must not handle itself."""
    if (call := current_call.get()) is None:
        return
    if failure := await _misread_by_the_library(response):
        response.close()
        raise failure
    # The library must not learn of a limit that lasts minutes, as that on threads. We obey its 429 instead.
    if response.status != 429 and float(response.headers.get("X-RateLimit-Reset-After", 0)) > WIRE_SECONDS:
        answer = orjson.loads(await response.read() or b"null")
        raise Accepted(answer) if response.status < 300 else discord.HTTPException(response, answer)
    # With requests to spare, the library returns at once, and the caller runs `on_answer` itself.
    if response.status < 300 and response.headers.get("X-RateLimit-Remaining") not in ("0", "1"):
        if not call.answer_needed:
            await response.read()  # so that the connection can be used again
            raise Accepted(None)
        return
    # Cut short in its wait for the global limit, the library would hold up all requests for ever.
    must_wait = "X-RateLimit-Global" in response.headers
    if call.timeout and not call.timeout.expired():
        call.timeout.reschedule(None if must_wait else asyncio.get_running_loop().time() + CALL_SECONDS)
    if call.on_answer and response.status < 300:
        call.on_answer()


async def _misread_by_the_library(response: aiohttp.ClientResponse) -> Failure | None:
    """Give the true failure behind a response that the library would take for something else."""
    from_the_api = response.status == 204 or "application/json" in response.headers.get("Content-Type", "")
    if response.status == 429 and not (from_the_api and "Via" in response.headers):
        asked = response.headers.get("Retry-After", "")
        return Banned(min(float(asked), 86_400) if asked.replace(".", "", 1).isdecimal() else BAN_SECONDS)
    if not from_the_api:
        return Failure(Cause.OUTAGE, f"HTTP {response.status} from something other than Discord's API")
    if response.status >= 500 and response.url.path.endswith("/threads"):  # its retry could make a second
        return Failure(Cause.OUTAGE, f"HTTP {response.status}")
    if response.status == 429:
        with suppress(ValueError, TypeError, AttributeError):
            body = orjson.loads(await response.read())
            detail, wait = f"HTTP 429, code {body.get('code', 0)}", float(body.get("retry_after", 0))
            if body.get("code") == TOO_OLD_TO_EDIT:
                return Failure(Cause.NEEDS_NEW_MESSAGE, detail)
            if body.get("code") == DMS_TOO_FAST:
                return Failure(Cause.TOO_FAST, detail, wait=wait)
            if wait > WIRE_SECONDS and not body.get("global"):
                # As in slow mode. The library would sleep with a permit in hand, which all servers share.
                return Failure(Cause.OUTAGE, f"{detail}, for {wait:.0f} s", wait=wait)
    return None
