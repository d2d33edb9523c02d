"""Who asks, from where, and the way to answer them."""

import asyncio
from abc import ABC, abstractmethod
from dataclasses import dataclass

from bot.app import App
from bot.delivery.reply import Reply
from bot.locales import Voice, voice
from bot.screens.parts import Screen, notice, text
from bot.table.players import Person
from bot.table.setup import Language, Venue


@dataclass(frozen=True, slots=True)
class Channel:
    """What the bot may do where it was asked."""

    missing: tuple[str, ...]  # the permissions that a table needs there and the bot lacks
    locked: bool = False
    private_thread: bool = False
    holds_threads: bool = False  # it is of a kind that can have them
    missing_for_threads: tuple[str, ...] = ()
    invite_link: str | None = None  # given if the server has the commands, and no bot behind them


class Request(ABC):
    def __init__(self, app: App, reply: Reply, user_id: int, language: Language, venue: Venue) -> None:
        self.app, self.reply, self.user_id, self.language, self.venue = app, reply, user_id, language, venue
        self.t: Voice = voice(language)

    @property
    def person(self) -> Person:
        return Person(self.user_id, self.language)

    async def say(self, sentence: str) -> None:
        await self.reply.tell(notice(sentence))

    async def conclude(self, sentence: str) -> None:
        """In place of the private question whose button was pressed, if there was one."""
        await self.reply.turn_page(Screen([text(sentence)]))

    def one_at_a_time(self) -> asyncio.Lock:
        """For taking a seat: of a person's two requests at once, the second sees the first one's game."""
        return self.app.delivery.lock(("seating", self.user_id))

    # These are looked up only when they are needed, which a move never does.

    @property
    @abstractmethod
    def on_private_message(self) -> bool: ...

    @property
    @abstractmethod
    def moderator(self) -> bool: ...

    @property
    @abstractmethod
    def manager(self) -> bool: ...

    @property
    @abstractmethod
    def channel(self) -> Channel: ...
