"""Channels, messages and interactions, and what Discord allows to be done with them."""

import asyncio
import itertools
import re
import time
from base64 import b64decode
from dataclasses import dataclass, field
from io import BytesIO

from PIL import Image

from bot.delivery.uploader import emoji_names
from harness.loopback.commands import faults_of
from harness.loopback.limits import DmLimits
from harness.reading import Seen, walk

EPHEMERAL, LOADING, SILENT, V2 = 1 << 6, 1 << 7, 1 << 12, 1 << 15
VIEW, SEND, ATTACH, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 15, 1 << 38
CONNECT, CREATE_THREADS = 1 << 20, 1 << 35
NEEDED = VIEW | SEND | ATTACH | SEND_IN_THREADS
MANAGE_SERVER = 1 << 5
EVERYTHING = NEEDED | CREATE_THREADS | CONNECT
THREAD_TYPES, MOST_ACTIVE_THREADS = (10, 11, 12), 1000
ENTRY_POINT = 4  # the type of the command that launches an Activity
THREAD_CREATED = 18  # the type of the line "started a thread"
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
    permissions: int = NEEDED
    installed: bool = False  # has added the application to their own account


@dataclass(frozen=True)
class Emoji:
    id: int
    name: str
    author: int
    png: bytes = b""


@dataclass(eq=False)
class Room:
    id: int
    type: int = 0  # 1 a DM, 2 voice, 4 a category, 5 announcements, 11 a thread, 12 a private one, 15 a forum
    permissions: int = EVERYTHING
    archived: bool = False
    locked: bool = False
    closed: bool = False  # a DM that refuses new messages
    messages: dict = field(default_factory=dict)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    guild_id: int = GUILD_ID  # means nothing for a DM
    name: str = "games"
    parent_id: int = 1
    owner: int = 1
    bot_is_member: bool = True  # of a private thread

    @property
    def is_thread(self):
        return self.type in THREAD_TYPES

    @property
    def hidden(self):
        return self.type == 12 and not self.bot_is_member


@dataclass(eq=False)
class Message(Seen):
    flags: int = 0
    created: float = 0
    reader: int | None = None
    writes: int = 0
    written_at: float = 0
    pings: list = field(default_factory=list)  # who was really notified
    named: list = field(default_factory=list)  # the ids in the last write's allowed_mentions
    author: int = BOT_ID
    type: int = 0

    @property
    def rings(self):
        """Whether it gave a push to those who have All Messages on, or in a DM."""
        return not (self.flags & (SILENT | EPHEMERAL) or self.type)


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
    heard_after: float | None = None  # seconds until the first response arrived, even if it was refused
    message_gone: bool = False  # a response came in time, but the clicked message had been deleted
    private: list = field(default_factory=list)

    @property
    def token(self):
        # As long as a real one, which matters to the size of the bot's ledgers.
        return f"{self.id}-".ljust(200, "x")


class World:
    def __init__(self, now):
        self.now = now
        self.rooms, self.dms, self.interactions, self.commands = {}, {}, {}, []
        self.application_id = BOT_ID  # and the bot's own id
        self.portal = {}  # fields of the application that its owner has changed
        self.guilds, self.unavailable = {GUILD_ID}, set()
        self.botless = set()  # guilds that have the commands and not the bot
        self.dm_limits = DmLimits(now)
        self.violations = []
        self.on_write = lambda message: None
        self._ids, self._nonces = itertools.count(GUILD_ID + 1), {}
        # The application starts with the bot's art, as at every start but the first. A test can clear it.
        self.emojis, self._emoji_ids = {}, itertools.count(1_400_000_000_000_000_000)
        for name in emoji_names().values():
            self.new_emoji(name, BOT_ID)

    def new_emoji(self, name, author, png=b""):
        emoji = Emoji(next(self._emoji_ids), name, author, png)
        self.emojis[emoji.id] = emoji
        return emoji

    def new_person(self, name, locale="en-US", **fields):
        return Person(next(self._ids), name, locale, **fields)

    def new_room(self, **fields):
        room = Room(next(self._ids), **fields)
        self.rooms[room.id] = room
        self.guilds.add(room.guild_id)
        return room

    def rooms_of(self, guild_id):
        """Those that Discord tells the bot about."""
        return [r for r in self.rooms.values() if r.type != 1 and r.guild_id == guild_id and not r.hidden]

    def change_application(self):
        """From now on the token is a new application's."""
        self.application_id, self.commands = next(self._ids), []
        self.interactions.clear()
        self.emojis.clear()
        self._nonces.clear()

    def dm(self, user_id):
        if user_id not in self.dms:
            self.dms[user_id] = self.new_room(type=1)
        return self.dms[user_id]

    def new_interaction(self, person, room, clicked):
        answered = asyncio.get_running_loop().create_future()
        interaction = Interaction(next(self._ids), person, room, self.now(), clicked, answered)
        self.interactions[interaction.token] = interaction
        return interaction

    # What people's apps show

    def blocks(self, room):
        """The public messages, in groups under one header. A new one starts between loud and silent."""
        public = (message for message in room.messages.values() if not message.private)
        return [list(group) for _, group in itertools.groupby(public, lambda m: (m.type, m.rings))]

    def follow(self, link):
        """The message that a link brings into view: the newest, if it names none. None if it is dead."""
        channel_id, *message_id = map(int, link.split("/")[5:])
        messages = {m.id: m for m in self.rooms[channel_id].messages.values() if not m.private}
        return messages.get(message_id[0]) if message_id else [*messages.values()][-1]

    # By the bot's own token

    def open_dm(self, user_id):
        if refusal := self.dm_limits.check_opening(user_id):
            raise ApiError(*refusal)
        return self.dm(user_id)

    def room(self, channel_id):
        room = self.rooms.get(int(channel_id))
        if room is None:
            raise ApiError(404, 10003)
        needed = VIEW | (CONNECT if room.type == 2 else 0)
        absent = room.hidden or (room.type != 1 and room.guild_id in self.botless)
        if absent or room.permissions & needed != needed:
            raise ApiError(403, 50001)
        if room.locked:
            raise ApiError(403, 160005)
        return room

    def message(self, channel_id, message_id):
        room = self.room(channel_id)
        message = room.messages.get(int(message_id))
        if message is None or message.private:
            raise ApiError(404, 10008)
        if message.author != self.application_id:
            raise ApiError(403, 50005)
        if room.archived:
            raise ApiError(400, 50083)
        return message

    def send(self, channel_id, body, uploads):
        room = self.room(channel_id)
        if room.type == 1 and self.dm_limits.quarantined:
            raise ApiError(*DmLimits.QUARANTINED)
        if room.closed:
            raise ApiError(403, 50007)
        if room.type in (4, 15):
            raise ApiError(400, 50008)
        needed = (SEND_IN_THREADS if room.is_thread else SEND) | (ATTACH if uploads else 0)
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

    def history(self, channel_id):
        """Newest first. A server shows none: the invite link does not ask for Read Message History."""
        room = self.room(channel_id)
        return [m for m in reversed(room.messages.values()) if room.type == 1 and not m.private]

    def delete(self, message):
        room = self.rooms[message.channel_id]
        del room.messages[message.id]
        room.changed.set()

    def start_thread(self, channel_id, body):
        parent = self.room(channel_id)
        if parent.type not in (0, 5):
            raise ApiError(400, 50024)
        if not parent.permissions & CREATE_THREADS:
            raise ApiError(403, 50013)
        public = (10, 11) if parent.type == 5 else (11,)
        self._refuse_any(
            {
                "a thread must be public": body.get("type") not in public,
                "a thread's name has 1–100 characters": not 0 < len(body.get("name", "")) <= 100,
                "bad archive duration": body.get("auto_archive_duration", 60) not in (60, 1440, 4320, 10080),
            }
        )
        if len(self.active_threads(parent.guild_id)) >= MOST_ACTIVE_THREADS:
            raise ApiError(400, 160006)
        thread = self.new_room(
            type=body["type"],
            name=body["name"],
            owner=self.application_id,
            parent_id=parent.id,
            guild_id=parent.guild_id,
            permissions=parent.permissions,
        )
        line = Message(thread.id, parent.id, "", [], author=self.application_id, type=THREAD_CREATED)
        parent.messages[line.id] = line
        return thread

    def archive(self, channel_id, body):
        thread = self.room(channel_id)
        if not thread.is_thread or thread.owner != self.application_id or body != {"archived": True}:
            raise ApiError(403, 50013)  # anything else needs Manage Threads or Manage Channels
        thread.archived = True
        return thread

    def active_threads(self, guild_id):
        if guild_id not in self.guilds:
            raise ApiError(404, 10004)
        if guild_id in self.botless:
            raise ApiError(403, 50001)
        return [room for room in self.rooms_of(guild_id) if room.is_thread and not room.archived]

    def upload_emoji(self, body):
        name, png = body["name"], b64decode(body["image"].removeprefix("data:image/png;base64,"))
        self._refuse_any(
            {
                "a bad name for an emoji": not re.fullmatch(r"\w{2,32}", name, re.ASCII),
                "an emoji is 128×128, in 256 KiB": Image.open(BytesIO(png)).size != (128, 128)
                or len(png) > 1 << 18,
            }
        )
        if any(name == emoji.name for emoji in self.emojis.values()):
            raise ApiError(400, 50035, "the name is taken")
        return self.new_emoji(name, self.application_id, png)

    def overwrite_commands(self, commands):
        had, has = (any(c.get("type") == ENTRY_POINT for c in each) for each in (self.commands, commands))
        if had and not has:
            raise ApiError(400, 50240)
        for command in commands:
            if command.get("type", 1) == 1:
                self._refuse_any(faults_of(command))
        self.commands = [{"id": "1", "application_id": str(self.application_id), **each} for each in commands]

    # By an interaction's token

    def respond(self, token, body, uploads):
        interaction = self.interactions.get(token)
        if interaction and interaction.heard_after is None:
            interaction.heard_after = self.now() - interaction.created
        if interaction and interaction.kind:
            raise ApiError(400, 40060)
        if interaction is None or self.now() - interaction.created > ANSWER_SECONDS:
            raise ApiError(404, 10062)
        kind = body["type"]
        if kind == 4:
            interaction.original = self._tell(interaction, body["data"], uploads)
        elif kind == 5:
            flags = (body.get("data") or {}).get("flags", 0) & EPHEMERAL | LOADING
            interaction.original = self._blank(interaction.room, flags, interaction.person.id)
            interaction.room.messages[interaction.original.id] = interaction.original
        elif kind == 7:
            try:
                clicked = self._still_there(interaction.original)
            except ApiError:
                interaction.message_gone = True
                raise
            self.write(clicked, body["data"], uploads)
        interaction.kind, interaction.seconds = kind, time.perf_counter() - interaction.sent_at
        interaction.answered.set_result(interaction)
        return interaction

    def follow_up(self, token, body, uploads):
        interaction = self._live(token)
        if interaction.kind == 5 and interaction.original.flags & LOADING:
            self.violations.append("a follow-up in place of the deferred reply")
            return self.edit_original(token, body, uploads)
        return self._tell(interaction, body, uploads)

    def edit_original(self, token, body, uploads):
        message = self.original(token)
        completes = message.flags & LOADING
        self.write(message, body, uploads)
        if completes and message.private:
            self.interactions[token].private.append(message)
        return message

    def original(self, token):
        message = self._still_there(self._live(token).original)
        if self.rooms[message.channel_id].archived:
            raise ApiError(400, 50083)
        return message

    def write(self, message, body, uploads):
        if uploads and not message.private and not self.rooms[message.channel_id].permissions & ATTACH:
            raise ApiError(403, 50013)
        is_new = not message.writes and not message.flags & LOADING
        new = {
            name: body[name] or empty for name, empty in (("content", ""), ("components", [])) if name in body
        }
        content, components = new.get("content", message.content), new.get("components", message.components)
        kept = message.files if "attachments" not in body else []
        flags = message.flags & ~LOADING | body.get("flags", 0) & V2
        self._validate(content, components, flags, kept + uploads)
        message.content, message.components, message.flags, message.files = (
            content,
            components,
            flags,
            kept + uploads,
        )
        allowed = body.get("allowed_mentions", {"parse": ["users", "everyone"]})
        message.named = [int(each) for each in allowed.get("users") or ()]
        if is_new and not flags & (SILENT | EPHEMERAL):
            message.pings = _notified(message, allowed.get("parse") or ())
        message.writes, message.written_at = message.writes + 1, time.perf_counter()
        self.rooms[message.channel_id].changed.set()
        self.on_write(message)
        return message

    def _blank(self, room, flags, reader):
        private, author = bool(flags & EPHEMERAL), self.application_id
        return Message(
            next(self._ids), room.id, "", [], [], private, flags, self.now(), reader, author=author
        )

    def _create(self, room, body, uploads, reader=None):
        message = self._blank(room, body.get("flags", 0), reader)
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
        rows = [part["components"] for part in parts if part["type"] == 1]
        broken = {
            "too many components": len(parts) > (40 if flags & V2 else 30),
            "a row holds 1–5 buttons": any(not 0 < len(row) <= 5 for row in rows),
            "too much text": sum(len(part.get("content", "")) for part in parts) > 4000
            or len(content) > 2000,
            "V2 excludes content": flags & V2 and content,
            "bad custom_ids": len(set(ids)) < len(ids) or any(len(each) > 100 for each in ids),
            "a blank button": any(not (p.get("label") or p.get("emoji")) for p in parts if p["type"] == 2),
            "a long label": any(len(part.get("label", "")) > 80 for part in parts),
            "uploads and pictures differ": flags & V2 and sorted(pictures) != sorted(files),
        }
        self._refuse_any(broken)
        emoji_ids = filter(None, (part.get("emoji", {}).get("id") for part in parts))
        if any(int(emoji_id) not in self.emojis for emoji_id in emoji_ids):
            raise ApiError(400, 50035, "Invalid emoji")

    def _refuse_any(self, broken):
        for rule in [rule for rule, is_broken in broken.items() if is_broken]:
            self.violations.append(rule)
            raise ApiError(400, 50035, rule)


def _notified(message, parse):
    mentioned = dict.fromkeys(map(int, re.findall(r"<@(\d+)>", message.text)))
    people = [each for each in mentioned if "users" in parse or each in message.named]
    return people + (re.findall("@everyone", message.text) if "everyone" in parse else [])
