"""Channels, messages and interactions, and what Discord allows to be done with them."""

import asyncio
import itertools
import re
import time
from dataclasses import dataclass, field

from harness.reading import Seen, walk

EPHEMERAL, V2 = 1 << 6, 1 << 15
VIEW, SEND, ATTACH, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 15, 1 << 38
NEEDED = VIEW | SEND | ATTACH | SEND_IN_THREADS
ANSWER_SECONDS, TOKEN_SECONDS, NONCE_SECONDS = 3, 900, 300
BOT_ID, GUILD_ID = 900000000000000001, 900000000000000002


class ApiError(Exception):
    def __init__(self, status, code, message=""):
        self.status, self.code, self.message = status, code, message


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    locale: str = "en-US"


@dataclass(eq=False)
class Room:
    id: int
    type: int = 0  # 1 is a DM, 11 a thread
    permissions: int = NEEDED
    archived: bool = False
    locked: bool = False
    closed: bool = False  # a DM that refuses new messages
    messages: dict = field(default_factory=dict)
    changed: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(eq=False)
class Message(Seen):
    flags: int = 0
    created: float = 0
    reader: int | None = None
    writes: int = 0
    written_at: float = 0
    pings: list = field(default_factory=list)


@dataclass(eq=False)
class Interaction:
    id: int
    person: Person
    room: Room
    created: float
    original: Message | None  # the clicked message, until a response replaces it
    answered: asyncio.Future
    sent_at: float = field(default_factory=time.perf_counter)
    custom_id: str = ""
    seconds: float | None = None  # until the response
    kind: int | None = None
    private: list = field(default_factory=list)

    @property
    def token(self):
        # As long as a real one, which matters to the size of the bot's ledgers.
        return f"{self.id}-".ljust(200, "x")


class World:
    def __init__(self, now):
        self.now = now
        self.rooms, self.dms, self.interactions, self.commands = {}, {}, {}, []
        self.violations = []
        self.on_write = lambda message: None
        self._ids, self._nonces = itertools.count(GUILD_ID + 1), {}

    def new_person(self, name, locale="en-US"):
        return Person(next(self._ids), name, locale)

    def new_room(self, **fields):
        room = Room(next(self._ids), **fields)
        self.rooms[room.id] = room
        return room

    def dm(self, user_id):
        if user_id not in self.dms:
            self.dms[user_id] = self.new_room(type=1)
        return self.dms[user_id]

    def new_interaction(self, person, room, clicked):
        answered = asyncio.get_running_loop().create_future()
        interaction = Interaction(next(self._ids), person, room, self.now(), clicked, answered)
        self.interactions[interaction.token] = interaction
        return interaction

    # By the bot's own token

    def room(self, channel_id):
        room = self.rooms.get(int(channel_id))
        if room is None:
            raise ApiError(404, 10003)
        if not room.permissions & VIEW:
            raise ApiError(403, 50001)
        if room.locked:
            raise ApiError(403, 160005)
        return room

    def message(self, channel_id, message_id):
        room = self.room(channel_id)
        message = room.messages.get(int(message_id))
        if message is None or message.private:
            raise ApiError(404, 10008)
        if room.archived:
            raise ApiError(400, 50083)
        return message

    def send(self, channel_id, body, uploads):
        room = self.room(channel_id)
        if room.closed:
            raise ApiError(403, 50007)
        needed = (SEND_IN_THREADS if room.type == 11 else SEND) | (ATTACH if uploads else 0)
        if room.permissions & needed != needed:
            raise ApiError(403, 50013)
        earlier = self._nonces.get(body.get("nonce")) if body.get("enforce_nonce") else None
        if earlier and self.now() - earlier[1] < NONCE_SECONDS:
            return self.message(channel_id, earlier[0])
        room.archived = False
        message = self._create(room, body, uploads)
        if body.get("nonce"):
            self._nonces[body["nonce"]] = message.id, self.now()
        return message

    def delete(self, message):
        room = self.rooms[message.channel_id]
        del room.messages[message.id]
        room.changed.set()

    # By an interaction's token

    def respond(self, token, body, uploads):
        interaction = self.interactions.get(token)
        if interaction and interaction.kind:
            raise ApiError(400, 40060)
        if interaction is None or self.now() - interaction.created > ANSWER_SECONDS:
            raise ApiError(404, 10062)
        kind = body["type"]
        if kind == 4:
            interaction.original = self._tell(interaction, body["data"], uploads)
        elif kind == 5:
            interaction.original = None
        elif kind == 7:
            self.write(self._still_there(interaction.original), body["data"], uploads)
        interaction.kind, interaction.seconds = kind, time.perf_counter() - interaction.sent_at
        interaction.answered.set_result(interaction)
        return interaction

    def follow_up(self, token, body, uploads):
        return self._tell(self._live(token), body, uploads)

    def original(self, token):
        message = self._still_there(self._live(token).original)
        if self.rooms[message.channel_id].archived:
            raise ApiError(400, 50083)
        return message

    def write(self, message, body, uploads):
        new = {
            name: body[name] or empty for name, empty in (("content", ""), ("components", [])) if name in body
        }
        content, components = new.get("content", message.content), new.get("components", message.components)
        kept = message.files if "attachments" not in body else []
        flags = message.flags | body.get("flags", 0) & V2
        self._validate(content, components, flags, kept + uploads)
        message.content, message.components, message.flags, message.files = (
            content,
            components,
            flags,
            kept + uploads,
        )
        allowed = body.get("allowed_mentions", {"parse": ["users", "everyone"]})
        named = re.findall(r"<@(\d+)>", message.text) if allowed.get("parse") else allowed.get("users", [])
        message.pings += [
            *map(int, named),
            *re.findall("@everyone", message.text if allowed.get("parse") else ""),
        ]
        message.writes, message.written_at = message.writes + 1, time.perf_counter()
        self.rooms[message.channel_id].changed.set()
        self.on_write(message)
        return message

    def _create(self, room, body, uploads, reader=None):
        flags = body.get("flags", 0)
        message = Message(
            next(self._ids), room.id, "", [], [], bool(flags & EPHEMERAL), flags, self.now(), reader
        )
        room.messages[message.id] = self.write(message, body, uploads)
        return message

    def _tell(self, interaction, body, uploads):
        if interaction.room.id not in self.rooms:
            raise ApiError(404, 10003)
        message = self._create(interaction.room, body, uploads, interaction.person.id)
        if message.private:
            interaction.private.append(message)
        return message

    def _live(self, token):
        interaction = self.interactions.get(token)
        if interaction is None or not interaction.kind:
            raise ApiError(404, 10015)
        if self.now() - interaction.created > TOKEN_SECONDS:
            raise ApiError(401, 50027)
        return interaction

    def _still_there(self, message):
        if message and message.channel_id not in self.rooms:
            raise ApiError(404, 10003)
        if message is None or message.id not in self.rooms[message.channel_id].messages:
            raise ApiError(404, 10008)
        return message

    def _validate(self, content, components, flags, files):
        parts = list(walk(components))
        ids = [part["custom_id"] for part in parts if "custom_id" in part]
        pictures = [
            item["media"]["url"].removeprefix("attachment://") for p in parts for item in p.get("items", ())
        ]
        broken = {
            "too many components": len(parts) > (40 if flags & V2 else 30),
            "a row holds 1–5 buttons": any(
                not 0 < len(p["components"]) <= 5 for p in parts if p["type"] == 1
            ),
            "too much text": sum(len(part.get("content", "")) for part in parts) > 4000
            or len(content) > 2000,
            "V2 excludes content": flags & V2 and content,
            "bad custom_ids": len(set(ids)) < len(ids) or any(len(each) > 100 for each in ids),
            "a blank button": any(not (p.get("label") or p.get("emoji")) for p in parts if p["type"] == 2),
            "uploads and pictures differ": flags & V2 and sorted(pictures) != sorted(files),
        }
        for rule in [rule for rule, is_broken in broken.items() if is_broken]:
            self.violations.append(rule)
            raise ApiError(400, 50035, rule)
