"""What can stop the bot, in words that a host can act on, and the exit status for each."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlsplit

import aiohttp
import discord

from bot.delivery.wire import BAN_SECONDS
from bot.settings import DISCORD_API, Settings

# From sysexits.h. A service manager should retry the first and not the second.
UNAVAILABLE, MISCONFIGURED = 69, 78

PORTAL_STEPS = """\
  1. Open https://discord.com/developers/applications and press New Application.
  2. Open its Bot page, press Reset Token, and copy the token."""
TOKEN_STEPS = f"""\
{PORTAL_STEPS}
  3. Put the line DISCORD_TOKEN=<the token> in a file named .env in this folder.
  4. Start Pstro again. It prints the link that invites the bot to your server."""
PANEL_TOKEN_STEPS = f"""\
{PORTAL_STEPS}
  3. In the panel's file manager, create a file named .env beside main.py, with the line
     DISCORD_TOKEN=<the token>. Or put the token in a panel variable named DISCORD_TOKEN.
  4. Start the server again. It prints the link that invites the bot to your Discord server."""

_GATEWAY_CLOSES = {
    4010: "an invalid shard",
    4011: "too few shards",
    4012: "an unsupported API version",
    4013: "invalid intents",
    4014: "intents that it does not allow",
}

# OpenSSL's codes for certificate errors that may clear by themselves, as just after a computer boots.
_OUT_OF_DATE, _WRONG_NAME = (9, 10), (62, 64)
NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.GatewayNotFound)


class Problem(Exception):
    """A reason why the bot cannot run, with advice for the host and an exit status."""

    def __init__(self, advice: str, status: int = MISCONFIGURED, retry_after: float = 0) -> None:
        super().__init__(advice)
        self.status = status
        self.retry_after = retry_after  # the seconds for which Discord must be left alone


class TokenRejected(Problem):
    def __init__(self) -> None:
        super().__init__(
            f"Discord rejected DISCORD_TOKEN. Get a new one:\n{TOKEN_STEPS}\n{where_the_token_is()}".strip()
        )


def where_the_token_is() -> str:
    """Give a warning if a variable holds the token, since changing .env would then not help."""
    advice = "DISCORD_TOKEN is set as a variable, which wins over .env: change or remove that variable."
    return advice if os.environ.get("DISCORD_TOKEN", "").strip() else ""


@contextmanager
def explain_failures(settings: Settings) -> Iterator[None]:
    """Turn any failure to log in or connect into a `Problem`."""
    try:
        yield
    except discord.LoginFailure:
        raise TokenRejected from None
    except discord.PrivilegedIntentsRequired:
        raise _gateway_closed(4014) from None
    except discord.ConnectionClosed as closed:
        raise (TokenRejected() if closed.code == 4004 else _gateway_closed(closed.code)) from None
    except discord.HTTPException as error:
        raise http_trouble(settings, error.status, error.response.headers) from None
    except NETWORK_ERRORS as error:
        raise network_trouble(settings, error) from None


def network_trouble(settings: Settings, error: BaseException) -> Problem:
    if isinstance(error, discord.GatewayNotFound) and isinstance(error.__cause__, discord.HTTPException):
        return http_trouble(settings, error.__cause__.status, error.__cause__.response.headers)
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return _untrusted(error.host, error.certificate_error)
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        where = f"{error.host}:{error.port}"
        return Problem(f"Cannot reach the proxy at {where}. Start it, or correct HTTPS_PROXY.", UNAVAILABLE)
    if isinstance(error, aiohttp.ClientHttpProxyError):
        if error.status == 407:
            return Problem("The proxy wants a login. Write HTTPS_PROXY as http://user:password@host:port.")
        advice = "Have it allow discord.com and *.discord.gg, or correct HTTPS_PROXY."
        advice = f"The proxy refused to reach Discord (HTTP {error.status}). {advice}"
        return Problem(advice, UNAVAILABLE, _retry_after(error.status, error.headers or {}))
    if isinstance(error, aiohttp.WSServerHandshakeError):
        advice = "Let WebSockets through your firewall or proxy, or try later."
        advice = f"Cannot open Discord's gateway (HTTP {error.status}). {advice}"
        return Problem(advice, UNAVAILABLE, _retry_after(error.status, error.headers or {}))
    why = "no answer in time" if isinstance(error, TimeoutError) else type(error).__name__
    return unreachable(settings, why, error.host if isinstance(error, aiohttp.ClientConnectorError) else None)


def http_trouble(settings: Settings, status: int, headers: Mapping[str, str]) -> Problem:
    if status == 401:
        return TokenRejected()
    retry_after = _retry_after(status, headers)
    if status == 429 and "Via" in headers:  # from the API itself, and not from what guards it
        return Problem("Discord is limiting this bot's requests. Try later.", UNAVAILABLE, retry_after)
    if status == 429:
        seconds = headers.get("Retry-After", "")
        wait = f"{seconds} seconds" if seconds.isdecimal() else "an hour"
        advice = f"Wait {wait}, or move to an address that other bots do not share."
        advice = f"Discord has blocked this address for too many requests. {advice}"
        return Problem(advice, UNAVAILABLE, retry_after)
    if status == 404 and settings.api_base != DISCORD_API:
        return Problem("Discord's API is not at PSTRO_API_BASE (HTTP 404). Correct it, or remove it.")
    if status >= 500:
        advice = f"Cannot reach Discord, which is in trouble (HTTP {status}). Try later."
        return Problem(advice, UNAVAILABLE, retry_after)
    return Problem(str(unreachable(settings, f"it answered HTTP {status}")), UNAVAILABLE, retry_after)


def unreachable(settings: Settings, why: str, host: str | None = None) -> Problem:
    host = host or urlsplit(settings.api_base).hostname
    advice = "Check the network, and HTTPS_PROXY and PSTRO_API_BASE if you set them."
    return Problem(f"Cannot reach Discord at {host} ({why}). {advice}", UNAVAILABLE)


def file_trouble(error: OSError) -> str:
    advice = "Check its owner, its disk's free space, and the folder that Pstro is started in."
    return f"Cannot use {error.filename or 'a file'}: {error.strerror or error}. {advice}"


def _retry_after(status: int, headers: Mapping[str, str]) -> float:
    asked = headers.get("Retry-After", "")
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return float(asked)
    # It may also be a date, which a clock that is not set yet would misread.
    return BAN_SECONDS if asked or status == 429 else 0


def _untrusted(host: str, error: Exception) -> Problem:
    code = getattr(error, "verify_code", None)
    if code in _OUT_OF_DATE:
        advice = "Set this computer's clock."
        return Problem(f"The certificate of {host} looks out of date. {advice}", UNAVAILABLE)
    if code in _WRONG_NAME:
        advice = "Sign in to this network, or use one that does not intercept connections."
        return Problem(f"Something answered for {host} with another's certificate. {advice}", UNAVAILABLE)
    return Problem(
        f"This system does not trust the certificate of {host}. Install its CA certificates "
        "(ca-certificates on Linux), or name your network's own in SSL_CERT_FILE."
    )


def _gateway_closed(code: int) -> Problem:
    if code not in _GATEWAY_CLOSES:
        return Problem(f"Discord closed the connection (code {code}). Start Pstro again.", UNAVAILABLE)
    return Problem(f"Discord closed the connection for {_GATEWAY_CLOSES[code]} (code {code}). Upgrade Pstro.")
