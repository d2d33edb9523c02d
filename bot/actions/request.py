"""One command or click: who made it, where, and the way to answer them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from bot.app.wiring import App
from bot.delivery.crowding import Want
from bot.delivery.reply import Reply
from bot.engine.venue import ServerChannel, Venue
from bot.game.moves import Refused
from bot.locales import Voice, voice
from bot.locales.languages import Language
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.screens.parts import Screen, notice, text
from bot.table.options import Choices, Options
from bot.table.players import Person
from bot.table.refusals import TableRefusal


class RefusedWithText(Exception):
    """A refusal whose sentence is built at run time. `Refused` carries only fixed sentences."""

    def __init__(self, sentence: str) -> None:
        self.sentence = sentence


@dataclass(frozen=True, slots=True)
class ChannelRights:
    """What the bot may do in the channel where it was asked."""

    missing: tuple[str, ...]  # the permissions that a table needs there and the bot lacks
    locked: bool = False
    private_thread: bool = False
    holds_threads: bool = False  # it is of a type that can have them
    missing_for_threads: tuple[str, ...] = ()
    invite_link: str | None = None  # given if the server has the commands, and no bot behind them


class Request(ABC):
    """What an action is given. cogs/interactions.py makes one from Discord's interaction."""

    def __init__(self, app: App, reply: Reply, user_id: int, language: Language, venue: Venue) -> None:
        self.app, self.reply, self.user_id, self.language, self.venue = app, reply, user_id, language, venue
        self.t: Voice = voice(language)

    @property
    def person(self) -> Person:
        return Person(self.user_id, self.language)

    def require_server(self) -> ServerChannel:
        if self.venue.in_dm:
            raise Refused(RequestRefusal.SERVERS_ONLY)
        return self.venue

    def require_manager(self) -> ServerChannel:
        """Refuse anyone who does not manage the server that they ask on."""
        venue = self.require_server()
        if not self.may("manage_guild"):
            raise Refused(RequestRefusal.MANAGERS_ONLY)
        return venue

    def require_room_for_a_game(self) -> None:
        if not self.app.tables.has_room_for(self.user_id):
            raise Refused(TableRefusal.TOO_MANY_GAMES)

    def refuse_if_busy(self, want: Want) -> None:
        """Turn this request away if taking it on would slow the games under way."""
        if not self.app.delivery.crowding.has_room_for(want):
            raise Refused(RequestRefusal.BUSY)

    def throttle(self, cost: float = 1) -> None:
        """Count this request towards the person's limit, and refuse it if they are past that."""
        if not self.app.throttle.allows(self.user_id, cost):
            raise Refused(RequestRefusal.TOO_FAST)

    async def options(self, given: Choices) -> Options:
        """Fill in what the person did not choose, from the server's defaults and then from ours."""
        defaults = await self.app.defaults.get(self.venue.guild_id)
        return given.over(defaults.over(Options(language=self.language)))

    async def say(self, sentence: str) -> None:
        """Answer with a sentence that only this person sees."""
        await self.reply.tell(notice(sentence))

    async def ask(self, question: str, label: str, custom_id: str) -> None:
        """Ask the person to confirm something with a button."""
        await self.reply.tell(answers.confirmation(question, label, custom_id, self.t))

    async def conclude(self, sentence: str) -> None:
        """Answer privately, in place of the question whose button was pressed, if there was one."""
        await self.reply.replace_or_tell(Screen([text(sentence)]))

    # These are looked up only when they are needed, which a move never does.

    @abstractmethod
    def may(self, permission: Literal["manage_messages", "manage_guild"]) -> bool:
        """Say whether the person has this permission here."""

    @property
    def moderator(self) -> bool:
        return self.may("manage_messages")

    @property
    @abstractmethod
    def on_ephemeral_message(self) -> bool: ...

    @property
    @abstractmethod
    def channel(self) -> ChannelRights: ...

    @abstractmethod
    def missing_to_post_in(self, channel_id: int) -> tuple[str, ...]:
        """List the permissions that the bot lacks to post text in a channel that the command names."""
