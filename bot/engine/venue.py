"""Where a game or a night takes place. It is stored."""

from dataclasses import dataclass
from typing import ClassVar, Literal


@dataclass(frozen=True, slots=True)
class ServerChannel:
    """A channel or a thread on a server."""

    guild_id: int
    channel_id: int
    in_dm: ClassVar[Literal[False]] = False

    @property
    def url(self) -> str:
        return f"https://discord.com/channels/{self.guild_id}/{self.channel_id}"


@dataclass(frozen=True, slots=True)
class Dm:
    """A person's direct messages with the bot."""

    channel_id: int
    guild_id: ClassVar[int] = 0
    in_dm: ClassVar[Literal[True]] = True

    @property
    def url(self) -> str:
        return f"https://discord.com/channels/@me/{self.channel_id}"


Venue = ServerChannel | Dm
