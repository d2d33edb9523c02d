"""What can stop the bot, in words that a host can act on, and the exit status for each."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import aiohttp
import discord

from bot.settings import Settings

# From sysexits.h. A service manager should retry the first and not the second.
UNAVAILABLE, MISCONFIGURED = 69, 78

PORTAL_STEPS = """\
  1. Open https://discord.com/developers/applications and press New Application.
  2. Open its Bot page, press Reset Token, and copy the token."""
TOKEN_STEPS = f"""\
{PORTAL_STEPS}
  3. Put the line DISCORD_TOKEN=<the token> in a file named .env in this folder.
  4. Start Pstro again. It prints the link that invites the bot to your server."""

_GATEWAY_CLOSES = {
    4010: "an invalid shard",
    4011: "too few shards",
    4012: "an unsupported API version",
    4013: "invalid intents",
    4014: "intents that it does not allow",
}


class Problem(Exception):
    def __init__(self, advice: str, status: int = MISCONFIGURED) -> None:
        super().__init__(advice)
        self.status = status


class TokenRejected(Problem):
    def __init__(self) -> None:
        super().__init__(f"Discord rejected DISCORD_TOKEN. Get a new one:\n{TOKEN_STEPS}")


@contextmanager
def explained(settings: Settings) -> Iterator[None]:
    """Turns the ways in which logging in fails into a `Problem`."""
    try:
        yield
    except discord.LoginFailure:
        raise TokenRejected from None
    except discord.PrivilegedIntentsRequired:
        raise _gateway_closed(4014) from None
    except discord.ConnectionClosed as closed:
        raise (TokenRejected() if closed.code == 4004 else _gateway_closed(closed.code)) from None
    except discord.HTTPException as error:
        raise _unreachable(settings, f"it answered HTTP {error.status}") from None
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound) as error:
        raise _unreachable(settings, type(error).__name__) from None


def _gateway_closed(code: int) -> Problem:
    if code not in _GATEWAY_CLOSES:
        return Problem(f"Discord closed the connection (code {code}). Start Pstro again.", UNAVAILABLE)
    return Problem(f"Discord closed the connection for {_GATEWAY_CLOSES[code]} (code {code}). Upgrade Pstro.")


def _unreachable(settings: Settings, why: str) -> Problem:
    host = urlsplit(settings.api_base).hostname
    advice = "Check the network, and PSTRO_API_BASE if you set it."
    return Problem(f"Cannot reach Discord at {host} ({why}). {advice}", UNAVAILABLE)
