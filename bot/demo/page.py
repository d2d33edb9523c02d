"""Makes SimCord's preview, a tool for developers, fit for playing on.

Only this and places.py reach into SimCord's private parts, which is why its version is capped.
"""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any

from simcord.backend import Backend
from simcord.preview import Preview
from simcord.preview._server import PreviewServer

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


def give_people_locales(backend: Backend, locale_of: Callable[[int], str]) -> None:
    """Put the user's locale in each interaction, where SimCord always puts English."""
    emit = backend.emit

    def emit_with_locale(event: str, payload: Mapping[str, Any]) -> None:
        if event == "INTERACTION_CREATE":
            payload = {**payload, "locale": locale_of(int(payload.get("member", payload)["user"]["id"]))}
        emit(event, payload)

    backend.emit = emit_with_locale  # type: ignore[method-assign]
