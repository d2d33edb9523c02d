"""Every call to Discord that shows something. Each either succeeds or raises `Failure`."""

import asyncio
import logging
from base64 import b64encode
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import aiohttp
import discord

from bot.clock import Clock
from bot.delivery import raw, wire
from bot.delivery.art import Art
from bot.delivery.failures import Cause, Failure, diagnose
from bot.delivery.payload import Payload
from bot.delivery.wire import OnAnswer
from bot.screens.signs import PLAIN

log = logging.getLogger(__name__)

PUBLIC_THREAD, ANNOUNCEMENT_THREAD = 11, 10
ORDINARY, THREAD_CREATED = 0, 18  # types of message: the second is the line "started a thread"

_CHANNEL = "/channels/{channel_id}"
_MESSAGES = _CHANNEL + "/messages"
_MESSAGE = _MESSAGES + "/{message_id}"
_THREADS = _CHANNEL + "/threads"
_ACTIVE_THREADS = "/guilds/{guild_id}/threads/active"
_EMOJIS = "/applications/{application_id}/emojis"
_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
_ORIGINAL = _WEBHOOK + "/messages/@original"


class Api:
    def __init__(self, client: discord.Client, clock: Clock, set_reachable: Callable[[bool], None]) -> None:
        self._client, self._clock, self._set_reachable = client, clock, set_reachable
        self._banned = False
        self.art = Art()

    @property
    def bot_id(self) -> int:
        assert self._client.user
        return self._client.user.id

    # These count towards the global limit: take a permit from the pacer first.

    async def open_dm(self, user_id: int, on_answer: OnAnswer, lane: int = 0) -> int:
        """Open a DM. Until the library has had an answer, it sends one request at a time in each `lane`."""
        payload = Payload({"recipient_id": str(user_id)})
        return await self._open_channel("/users/@me/channels", payload, on_answer, metadata=lane or None)

    async def post(self, channel_id: int, payload: Payload, on_answer: OnAnswer) -> int:
        return int((await self._call("POST", _MESSAGES, payload, on_answer, channel_id=channel_id))["id"])

    async def edit(self, channel_id: int, message_id: int, payload: Payload, on_answer: OnAnswer) -> None:
        await self._call("PATCH", _MESSAGE, payload, on_answer, channel_id=channel_id, message_id=message_id)

    async def delete(self, channel_id: int, message_id: int, on_answer: OnAnswer) -> None:
        await self._call("DELETE", _MESSAGE, None, on_answer, channel_id=channel_id, message_id=message_id)

    async def describe(self, channel_id: int, on_answer: OnAnswer) -> tuple[int, discord.ChannelType]:
        """Give the id of a channel's server, or 0 for a DM, and the channel's type."""
        found = await self._call("GET", _CHANNEL, None, on_answer, channel_id=channel_id)
        return int(found.get("guild_id", 0)), discord.enums.try_enum(discord.ChannelType, found["type"])

    def is_in_guild(self, guild_id: int) -> bool:
        """Say whether the gateway has listed this among the bot's servers. It makes no request."""
        return self._client.get_guild(guild_id) is not None

    def is_for_announcements(self, channel_id: int) -> bool:
        """Say whether the gateway has described this as an announcement channel. It makes no request."""
        channel = self._client.get_channel(channel_id)
        return isinstance(channel, discord.TextChannel) and channel.is_news()

    async def start_thread(self, channel_id: int, name: str, announcements: bool, on_answer: OnAnswer) -> int:
        kind = ANNOUNCEMENT_THREAD if announcements else PUBLIC_THREAD
        payload = Payload({"name": name, "type": kind, "auto_archive_duration": 60})
        return await self._open_channel(_THREADS, payload, on_answer, channel_id=channel_id)

    async def thread_line(self, channel_id: int, name: str, on_answer: OnAnswer) -> int | None:
        """Find Discord's line about our new thread of this name. It takes Read Message History to see it."""
        recent = await self._own_recent(channel_id, THREAD_CREATED, on_answer)
        return next((int(message["id"]) for message in recent if message["content"] == name), None)

    async def plain_line(self, dm_id: int, on_answer: OnAnswer, *, with_button: bool) -> int | None:
        """Find our newest line of text in a DM: an envelope or a reminder, or with a button an invitation."""
        lines = (each for each in await self._own_recent(dm_id, ORDINARY, on_answer) if each.get("content"))
        return next((int(line["id"]) for line in lines if bool(line.get("components")) == with_button), None)

    async def _own_recent(self, channel_id: int, kind: int, on_answer: OnAnswer) -> list[dict[str, Any]]:
        params, ours = {"limit": "10"}, (kind, str(self.bot_id))
        recent = await self._call("GET", _MESSAGES, None, on_answer, params=params, channel_id=channel_id)
        return [message for message in recent if (message["type"], message["author"]["id"]) == ours]

    async def archive(self, thread_id: int, on_answer: OnAnswer) -> None:
        await self._call("PATCH", _CHANNEL, Payload({"archived": True}), on_answer, channel_id=thread_id)

    async def own_threads(self, guild_id: int, channel_id: int, on_answer: OnAnswer) -> dict[str, int]:
        """List the active threads that the bot has started in this channel, by name."""
        found = await self._call("GET", _ACTIVE_THREADS, None, on_answer, guild_id=guild_id)
        ours = str(channel_id), str(self.bot_id)
        return {t["name"]: int(t["id"]) for t in found["threads"] if (t["parent_id"], t["owner_id"]) == ours}

    async def emojis(self, on_answer: OnAnswer) -> tuple[dict[str, str], set[str]]:
        """Give the ids of the emojis that the bot made and can use, by name, and the names of the rest."""
        found = await self._call("GET", _EMOJIS, None, on_answer, application_id=self._client.application_id)
        ours = {
            emoji["name"]: emoji["id"]
            for emoji in found["items"]
            # Discord may leave out who uploaded it. The hash in its name then has to do.
            if emoji.get("available", True)
            and int((emoji.get("user") or {"id": self.bot_id})["id"]) == self.bot_id
        }
        return ours, {emoji["name"] for emoji in found["items"]} - ours.keys()

    async def add_emoji(self, name: str, png: bytes, on_answer: OnAnswer) -> str:
        payload = Payload({"name": name, "image": f"data:image/png;base64,{b64encode(png).decode()}"})
        made = await self._call(
            "POST", _EMOJIS, payload, on_answer, application_id=self._client.application_id
        )
        return str(made["id"])

    async def _open_channel(self, path: str, payload: Payload, on_answer: OnAnswer, **more: Any) -> int:
        try:
            return int((await self._call("POST", path, payload, on_answer, **more))["id"])
        except Failure as failure:
            if failure.wait:  # here a long wait is no outage: people can play on without a DM or a thread
                raise Failure(Cause.TOO_FAST, failure.detail, wait=failure.wait) from None
            raise

    # These go by an interaction token, and are exempt.

    async def respond(
        self, interaction_id: int, token: str, kind: int, payload: Payload | None
    ) -> int | None:
        """Answer an interaction. Return the id of the message, if this made a new one."""
        whole = Payload({"type": kind})
        if payload:
            whole = Payload({"type": kind, "data": payload.body}, payload.upload)
        new_message = kind == discord.InteractionResponseType.channel_message.value
        params = {"with_response": "1"} if new_message else None
        answer = await self._call(
            "POST", _CALLBACK, whole, params=params, webhook_id=interaction_id, webhook_token=token
        )
        message = (answer.get("resource") or {}).get("message") if isinstance(answer, dict) else None
        return int(message["id"]) if message else None

    async def follow_up(self, token: str, payload: Payload) -> None:
        await self._call("POST", _WEBHOOK, payload, params={"wait": "true"}, **self._by(token))

    async def edit_original_for_id(self, token: str, payload: Payload) -> int:
        """Edit the message that this token owns, and give its id."""
        return int((await self._call("PATCH", _ORIGINAL, payload, **self._by(token)))["id"])

    async def edit_original(self, token: str, payload: Payload, on_answer: OnAnswer) -> None:
        """Edit the message that this token owns, when its id is known. Most requests are of this kind."""
        await self._call("PATCH", _ORIGINAL, payload, on_answer, answer_needed=False, **self._by(token))

    async def delete_original(self, token: str) -> None:
        await self._call("DELETE", _ORIGINAL, **self._by(token))

    def _by(self, token: str) -> dict[str, Any]:
        return {"webhook_id": self._client.application_id, "webhook_token": token}

    async def _call(
        self,
        method: str,
        path: str,
        payload: Payload | None = None,
        on_answer: OnAnswer | None = None,
        *,
        answer_needed: bool = True,
        **more: Any,
    ) -> Any:
        """Make a request. A message that is refused with the bot's own emojis goes again without them."""
        upload = payload.upload if payload else None
        send = partial(self._send, method, path, upload, on_answer, answer_needed, more)
        if payload is None:
            return await send(None)
        body = payload.drawn_by(self.art.painter)
        try:
            return await send(body)
        except Failure as failure:
            if not failure.bad_content or (plain := payload.drawn_by(PLAIN)) == body:
                raise
            answer = await send(plain)
            self.art.note_refusal(failure)
            return answer

    async def _send(
        self,
        method: str,
        path: str,
        upload: raw.Upload | None,
        on_answer: OnAnswer | None,
        answer_needed: bool,
        more: dict[str, Any],
        body: dict[str, Any] | None,
    ) -> Any:
        by_token = "webhook_token" in more  # such a call has no bucket to wait for before it is sent
        if self._banned:
            raise Failure(Cause.OUTAGE, "not sent: this address is turned away")
        call = wire.Call(on_answer, None if by_token else asyncio.timeout(wire.CALL_SECONDS), answer_needed)
        try:
            async with call.timeout or nullcontext():
                wire.current_call.set(call)
                answer = await raw.request(self._client, method, path, body, upload, **more)
        except wire.Accepted as accepted:
            answer = accepted.answer
        except Failure as failure:
            # The art must stop no game. If the ban is real, a game's request meets it.
            if isinstance(failure, wire.Banned) and path != _EMOJIS:
                self._sit_out(failure)
            failure.unsure = call.in_doubt > 0
            raise
        except (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError) as error:
            diagnosed = diagnose(error, by_token=by_token, with_picture=bool(upload))
            diagnosed.unsure = call.in_doubt > 0
            raise diagnosed from None
        finally:
            wire.current_call.set(None)
        if on_answer:
            on_answer()
        return answer

    def _sit_out(self, ban: wire.Banned) -> None:
        """Send nothing for as long as this address is banned, since each request would prolong the ban."""

        def set_banned(banned: bool) -> None:
            self._banned = banned
            self._set_reachable(not banned)

        if not self._banned:
            log.error(
                "Cloudflare or a proxy turns this address away for %.0f s, as happens on a shared address or "
                "after too many bad requests. Games wait until then.",
                ban.seconds,
            )
            set_banned(True)
            self._clock.call_at(self._clock.now() + ban.seconds, lambda: set_banned(False))
