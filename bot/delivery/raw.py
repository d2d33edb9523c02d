"""All that uses discord.py beyond its public interface: the file to read before raising its cap.

Screens go out as plain dicts through the library's request layer, because its views cost more than the
rest of a click. No function of the library is replaced.
"""

import asyncio
import logging
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from typing import Any

import aiohttp
import discord
import orjson
import yarl
from discord.ext import commands
from discord.gateway import DiscordWebSocket
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.delivery.wire import session_for_tokens
from bot.settings import DISCORD_API

log = logging.getLogger(__name__)

GOODBYE_SECONDS = 2  # a gateway that has gone silent must not hold up the exit

Upload = tuple[str, bytes]


def use_api_at(base: str) -> None:
    """Point the library at this address. It reads a class attribute, and has no option for it."""
    Route.BASE = base


async def request(
    client: discord.Client,
    method: str,
    path: str,
    body: Any = None,
    upload: Upload | None = None,
    params: dict[str, str] | None = None,
    **ids: Any,
) -> Any:
    """Make one request. `ids` fill in the path, and with a `webhook_token` it goes by that token."""
    route, http, files = Route(method, path, **ids), client.http, None
    form: list[dict[str, Any]] | None = None
    if upload:
        files = [discord.File(BytesIO(upload[1]), upload[0])]
        file = {"name": "files[0]", "value": files[0].fp, "filename": upload[0], "content_type": "image/png"}
        body, form = None, [{"name": "payload_json", "value": orjson.dumps(body).decode()}, file]
    if route.webhook_token is None:
        extra = {"params": params} if params else {}
        return await http.request(route, files=files, form=form, **extra, **({"json": body} if body else {}))
    # The webhook adapter keeps no bucket for each token, unlike `http.request`.
    assert isinstance(client, ShardedBot)  # no other client is sent interactions
    return await async_context.get().request(
        route,
        client.token_session,  # type: ignore[arg-type]
        payload=body,
        multipart=form,
        files=files,
        params=params,
        proxy=http.proxy,
        proxy_auth=http.proxy_auth,
    )


class ShardedBot(commands.AutoShardedBot):
    """A client that spares Discord's daily allowance of logins, and never hangs as it closes."""

    @cached_property
    def token_session(self) -> aiohttp.ClientSession | None:
        """The session for calls by token. It shares the library's connections; SimCord has none."""
        return session_for_tokens(self.http.connector) if self.http.connector else None

    async def launch_shards(self) -> None:
        if self.shard_count is None:
            _, _, logins = await self.http.get_bot_gateway()
            # Discord resets the token when they run out, so a crash loop must make them last.
            if logins["remaining"] < logins["total"] / 2:
                wait = logins["reset_after"] / 1000 / max(logins["remaining"], 1)
                log.warning("only %d logins are left today: waiting %.0f s", logins["remaining"], wait)
                await asyncio.sleep(wait)
        await super().launch_shards()

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        if Route.BASE != DISCORD_API:
            # After a lost session the library falls back on this address, which would bypass the setting.
            DiscordWebSocket.DEFAULT_GATEWAY = gateway
        await super().launch_shard(gateway, shard_id, initial=initial)

    async def close(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                await super().close()
        await self.http.close()
