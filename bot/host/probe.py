"""Tests the connection before discord.py uses it, because the library would crash or retry for ever."""

import json
from typing import Any

import aiohttp
import discord

from bot.host.problems import TokenRejected, http_trouble, unreachable
from bot.settings import Settings

TIMEOUT_SECONDS = 30
# Discord requires a user agent of this form.
_AGENT = f"DiscordBot (https://github.com/Rapptz/discord.py, {discord.__version__})"


class Probe:
    """A trial of Discord's API and gateway. Call its methods inside `explain_failures`."""

    def __init__(self, settings: Settings, options: dict[str, Any]) -> None:
        self._settings, self._connector = settings, options["connector"]
        self._proxy = {name: value for name, value in options.items() if name.startswith("proxy")}
        self._gateway: str | None = None

    async def try_api(self, *, strict: bool = False) -> None:
        """Ask for the gateway's address. Unless `strict`, leave an outage or a rate limit to discord.py."""
        address = f"{self._settings.api_base}/gateway/bot"
        headers = {"Authorization": f"Bot {self._settings.token}"}
        async with self._session() as session, session.get(address, headers=headers, **self._proxy) as answer:
            body = await answer.read()
        if answer.status == 401:
            raise TokenRejected
        may_pass = answer.status >= 500 or (answer.status == 429 and "Via" in answer.headers)
        if may_pass and not strict:
            return
        if not answer.ok:
            raise http_trouble(self._settings, answer.status, answer.headers)
        try:
            self._gateway = json.loads(body)["url"]
        except (ValueError, LookupError, TypeError):
            raise unreachable(self._settings, "something else answered, such as a sign-in page") from None

    async def try_gateway(self) -> None:
        """Open and close the gateway without identifying, which spends no login and disturbs no bot."""
        if self._gateway:
            async with self._session() as session:
                socket = await session.ws_connect(f"{self._gateway}?v=10&encoding=json", **self._proxy)
                await socket.close()

    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=self._connector,
            connector_owner=False,
            headers={"User-Agent": _AGENT},
            timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS),
        )
