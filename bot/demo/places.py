"""Lets SimCord's preview, which shows one channel, move between the channel, its threads and the DM.

Like page.py, this reaches into SimCord's private parts.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from zlib import crc32

from simcord import ChannelHandle, MemberActor
from simcord.preview import Preview

from bot.locales import Voice

_RAW_MENTION = re.compile(r"(<[#@]\d+>)")


class Places:
    """The tabs of the demo's page: one each for the channel, its threads and the visitor's DM."""

    def __init__(self, preview: Preview, visitor: MemberActor, t: Voice) -> None:
        self._preview, self._visitor, self._t = preview, visitor, t
        self._home, self._backend = preview.channel, preview.env.backend
        self._publish, self._payload, self._act = preview._publish, preview._page_payload, preview._action
        patched: Any = preview
        patched._publish = self._publish_with_places
        patched._page_payload = self._payload_with_mentions
        patched._action = self._act_in_place

    def all(self) -> dict[int, ChannelHandle]:
        threads = [
            ChannelHandle(self._preview.env, self._home.guild, channel)
            for channel in self._backend.channels.values()
            if channel.is_thread
        ]
        return {place.id: place for place in (self._home, self._visitor.user.dm_channel, *threads)}

    def _move(self, page: Any, place: ChannelHandle) -> None:
        self._preview._clear_page_assets(page)
        page.channel_id = place.id
        page.viewer = self._visitor if place.guild else self._visitor.user
        page.target_id = page.window_end_id = page.modal = page.modal_handle = None
        page.generation += 1

    async def _act_in_place(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        page, places = self._preview._get_page(context_id), self.all()
        if isinstance(body, Mapping) and body.get("kind") == "go":
            for place in places.values():
                if str(place.id) == body.get("place") and place.id != page.channel_id:
                    self._move(page, place)
                    self._publish_with_places(page, reason="navigation")
            return {}
        # SimCord sends what is typed to the preview's channel, so point that at the place on the page.
        self._preview.channel = places.get(page.channel_id, self._home)
        try:
            return await self._act(context_id, body)
        finally:
            self._preview.channel = self._home

    def _publish_with_places(self, page: Any, **options: Any) -> None:
        places = self.all()
        if page.channel_id not in places:  # a deleted thread
            self._move(page, self._home)
        self._publish(page, **options)
        page.snapshot["places"] = [self._tab(place) for place in places.values()]
        page.snapshot["channel"]["topic"] = self._backend.get_channel(self._home.id).topic

    def _tab(self, place: ChannelHandle) -> dict[str, Any]:
        if place.guild is None:
            name = self._t("DM with Pstro")
        else:
            name = f"{'🧵' if place.is_thread else '#'} {place.name}"
        return {
            "id": str(place.id),
            "name": name,
            "nameWithNews": self._t("{place}: something new", place=name),
            # A checksum for each message. The page marks the tab as new until it has shown them all.
            "contents": [
                crc32(repr((message.id, message.content, message.components)).encode())
                for message in self._backend.messages.get(place.id, {}).values()
                if message.visible_to(self._visitor.id)
            ],
        }

    def _payload_with_mentions(self, page: Any) -> dict[str, Any]:
        if page.channel_id not in self.all():  # deleted since the page was last published
            self._publish_with_places(page, reason="navigation")
        payload = self._payload(page)
        payload["messages"] = self._with_mentions(payload["messages"], self.all())
        return payload

    def _with_mentions(self, node: Any, places: Mapping[int, ChannelHandle]) -> Any:
        if isinstance(node, dict):
            return {key: self._with_mentions(value, places) for key, value in node.items()}
        if isinstance(node, list):
            return [token for each in node for token in self._tokens(each, places)]
        return node

    def _tokens(self, token: Any, places: Mapping[int, ChannelHandle]) -> Iterator[Any]:
        """Turn a place's mention into a link, and resolve the mentions that SimCord leaves raw in a DM."""
        kind = token.get("type") if isinstance(token, dict) else None
        if kind == "mention" and token.get("kind") == "channel" and int(token["id"]) in places:
            yield from _link(places[int(token["id"])])
        elif kind == "text" and _RAW_MENTION.search(token.get("content", "")):
            for piece in _RAW_MENTION.split(token["content"]):
                named = int(piece[2:-1]) if _RAW_MENTION.fullmatch(piece) else 0
                if named in places:
                    yield from _link(places[named])
                elif named in self._backend.users:
                    yield {"type": "mention", "label": f"@{self._backend.users[named].name}"}
                else:
                    yield {"type": "text", "content": piece}
        else:
            yield self._with_mentions(token, places)


def _link(place: ChannelHandle) -> list[dict[str, str]]:
    address = f"https://discord.com/channels/{place.guild.id if place.guild else '@me'}/{place.id}#mention"
    return [
        {"type": "link_open", "href": address},
        {"type": "text", "content": f"#{place.name or 'Pstro'}"},
        {"type": "link_close"},
    ]
