"""Makes SimCord's preview, a tool for developers, fit for playing on.

Only this and places.py reach into SimCord's private parts, which is why its version is capped.
"""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any

import simcord
from simcord.backend import Backend
from simcord.backend.cdn import CDN_BASE
from simcord.backend.models import GuildEmoji
from simcord.preview import Preview
from simcord.preview._server import PreviewServer

from bot.delivery.uploader import emoji_names, emoji_png

_FIRST_EMOJI_ID = 10**18  # apart from SimCord's own ids, which stay the same with or without the art

# Marks each timestamp with its style, so that page.js can tell which are relative.
_MARK_TIMESTAMPS = b"""
{
  const render = renderTimestamp;
  renderTimestamp = (parent, token, options) => {
    render(parent, token, options);
    parent.lastChild.dataset.style = token.style;
  };
}
"""
_ADDITIONS = {
    "/preview.css": Path(__file__).with_suffix(".css").read_bytes(),
    "/app.js": Path(__file__).with_suffix(".js").read_bytes(),
    "/text.js": _MARK_TIMESTAMPS,
}


@contextmanager
def hide_workbench() -> Iterator[None]:
    """Add our CSS and scripts to SimCord's files, which hides its tools for developers."""
    server: Any = PreviewServer
    serve_file = server._static

    async def serve_styled(self: PreviewServer, request: Any) -> Any:
        response = await serve_file(self, request)
        response.body += _ADDITIONS.get(request.path, b"")
        return response

    server._static = serve_styled
    try:
        yield
    finally:
        server._static = serve_file


def take_clicks_in_turn(preview: Preview, turn: asyncio.Lock) -> None:
    """Queue clicks behind the lock: SimCord does one thing at a time, and drops a click on an old page."""
    act = preview._action

    async def act_in_turn(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with turn:
            if isinstance(body, Mapping) and body.get("kind") in ("click", "run_command"):
                # As on Discord, it is for the bot to say whether a click is stale.
                body = {**body, "published_revision": preview._get_page(context_id).revision}
            return await act(context_id, body)

    preview._action = act_in_turn  # type: ignore[method-assign]


def keep_page_time(preview: Preview) -> None:
    """Send the time with every update, not only on a refresh, and keep a page open when the clock jumps."""
    publish = preview._publish

    def publish_with_time(page: Any, **options: Any) -> None:
        preview._advance_presentation_time()
        publish(page, **options)

    patched: Any = preview
    patched._publish = publish_with_time
    patched._PAGE_LEASE_SECONDS = inf


def give_art(run: simcord.run) -> dict[str, tuple[str, bytes]]:
    """Give the application the bot's emojis before it starts, and return the preview's `assets` for them.

    The bot could upload them itself, but SimCord would throw the pictures away and wait for the upload.
    """
    backend, assets = run._env.backend, {}
    for emoji_id, (sign, name) in enumerate(emoji_names().items(), start=_FIRST_EMOJI_ID):
        backend.application_emojis[emoji_id] = GuildEmoji(id=emoji_id, name=name, user_id=backend.bot_user.id)
        assets[f"{CDN_BASE}/emojis/{emoji_id}.png"] = f"{name}.png", emoji_png(sign)
    return assets


def serve_art_as_it_is(preview: Preview, assets: Mapping[str, tuple[str, bytes]]) -> None:
    """Serve our own emojis directly. SimCord would start a process to check each, while the table waits."""
    prepare, ours = preview._prepare_asset, {png for _, png in assets.values()}

    async def prepare_others(context_id: str | None, asset_id: str, **options: Any) -> tuple[str, bytes, str]:
        _, record, body = preview._authorized_asset(context_id, asset_id)
        if body in ours:
            return record.contentType, body, record.filename
        return await prepare(context_id, asset_id, **options)

    preview._prepare_asset = prepare_others  # type: ignore[method-assign]


def give_people_locales(backend: Backend, locale_of: Callable[[int], str]) -> None:
    """Put the user's locale in each interaction, where SimCord always puts English."""
    emit = backend.emit

    def emit_with_locale(event: str, payload: Mapping[str, Any]) -> None:
        if event == "INTERACTION_CREATE":
            payload = {**payload, "locale": locale_of(int(payload.get("member", payload)["user"]["id"]))}
        emit(event, payload)

    backend.emit = emit_with_locale  # type: ignore[method-assign]
