"""Makes SimCord's preview, a tool for developers, fit for playing on.

This is the only code that reaches into SimCord's private parts, and the reason that its version is capped.
"""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from simcord.backend import Backend
from simcord.preview import Preview
from simcord.preview._server import PreviewServer

_STYLE = b"""
[data-workbench], .drawer-scrim { display: none !important; }
.preview-app { width: 100% !important; height: 100% !important; max-width: 900px; }
.message-edited-compact, .message-context-actions { display: none !important; }
.button-style-2:hover:enabled { background: #55565e !important; }  /* blue means a flipped token */
"""
# The page stays at the newest message only until a picture loads and makes it taller.
_SCRIPT = b"""
{
  const timeline = document.querySelector("#channel-timeline");
  let height = 0;
  new ResizeObserver(() => {
    if (height - timeline.scrollTop - timeline.clientHeight < 8) timeline.scrollTop = timeline.scrollHeight;
    height = timeline.scrollHeight;
  }).observe(document.querySelector("#channel-message-list"));
}
"""
_ADDITIONS = {"/preview.css": _STYLE, "/app.js": _SCRIPT}


@contextmanager
def without_workbench() -> Iterator[None]:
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
    """SimCord does one thing at a time, and drops a click made on a page that is a moment old."""
    act = preview._action

    async def act_in_turn(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with turn:
            if isinstance(body, Mapping) and body.get("kind") in ("click", "run_command"):
                # As on Discord, it is for the bot to say whether a click is stale.
                body = {**body, "published_revision": preview._get_page(context_id).revision}
            return await act(context_id, body)

    preview._action = act_in_turn  # type: ignore[method-assign]


def give_people_locales(backend: Backend, locale_of: Callable[[int], str]) -> None:
    """SimCord's people all read English."""
    emit = backend.emit

    def emit_with_locale(event: str, payload: Mapping[str, Any]) -> None:
        if event == "INTERACTION_CREATE":
            payload = {**payload, "locale": locale_of(int(payload.get("member", payload)["user"]["id"]))}
        emit(event, payload)

    backend.emit = emit_with_locale  # type: ignore[method-assign]
