"""Names for the messages of a game, and the set of them that should stand at one moment."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from bot.locales.languages import Language
from bot.screens.parts import Screen
from bot.table.players import Person


class MessageKind(StrEnum):
    """What a message is for. The values are stored in ledgers, so they must not change."""

    INVITATION = "invitation"  # to a night that is announced
    LOBBY = "lobby"
    POOL = "pool"  # numbered by part
    PANEL = "panel"
    RESULT = "result"
    REMINDER = "nudge"  # by turn
    DM_REMINDER = "dm_reminder"  # by seat
    CALL = "call"  # asks a seat's player to come for their card, or people to an announced night
    DM = "dm"  # by seat: the card, and later the board
    CARD = "card"  # by seat: the private copy in the channel
    BOARD = "board"  # likewise
    OLD = "old"  # a message that is only left to be deleted


class MessageKey(NamedTuple):
    kind: MessageKind
    number: int = 0


LOBBY, PANEL, RESULT = map(MessageKey, (MessageKind.LOBBY, MessageKind.PANEL, MessageKind.RESULT))
INVITATION, CALL = MessageKey(MessageKind.INVITATION), MessageKey(MessageKind.CALL)
# The public messages that show the game or the night itself.
MAIN_KINDS = frozenset({INVITATION.kind, LOBBY.kind, MessageKind.POOL, PANEL.kind, RESULT.kind})


@dataclass(frozen=True, slots=True)
class PrivateDelivery:
    """Which private messages players have opened, and whose DMs are closed."""

    opened: dict[MessageKey, Language] = field(default_factory=dict)  # private copies that they asked for
    closed_dms: Collection[int] = ()  # seats


@dataclass(slots=True)
class Layout:
    """The messages that should stand now, and what each shows."""

    channel_id: int
    # The main messages come first, from top to bottom. A screen is given only what it shows, so one
    # whose arguments are unchanged need not be rendered again.
    screens: dict[MessageKey, partial[Screen]] = field(default_factory=dict)
    recipients: dict[MessageKey, Person] = field(default_factory=dict)  # of DMs, whose number is the seat
    secrets: set[MessageKey] = field(default_factory=set)  # those that show a card which must vanish
    forgotten: Collection[int] = ()  # seats whose DM must no longer be stored
    dms_to_open: Collection[int] = ()  # user ids of those who will be sent a card
    chapter: str | None = None  # with each new one, the main messages move to the bottom of the channel
    rings_once: bool = False  # a message that has stood is silent if it is posted again
    final: bool = False
    final_message: MessageKey | None = None  # once it is final, the only message that is worth posting
    awaits_news: bool = False  # it is final, but its messages may yet be edited to say how its night ended
