"""The first run at a terminal, with no token: offer the demo, or walk through creating the bot."""

import asyncio
import os
import re
from contextlib import suppress
from dataclasses import replace
from getpass import getpass
from pathlib import Path

from bot.host.account import look_up_account
from bot.host.problems import PORTAL_STEPS, Problem, TokenRejected
from bot.settings import ENV_FILE, Settings, clean_token, read_env_file

_WELCOME = """\
Pstro has no Discord token yet. What would you like to do?

  1. Try the demo: play against the computer in your browser. It needs no account.
  2. Set up the bot for my Discord server (about five minutes).
"""


def wants_demo() -> bool:
    print(_WELCOME)
    while (choice := input("Type 1 or 2, then Enter: ").strip().rstrip(".")) not in ("1", "2"):
        print("Please type just the number.")
    return choice == "1"


def set_up(settings: Settings) -> Settings:
    print(f"\n{PORTAL_STEPS}\n  3. Paste it here. It stays invisible; press Enter after it.\n")
    while True:
        try:
            settings = replace(settings, token=clean_token(getpass("Token: ")))
        except ValueError:
            print("That does not look like a token: it is one long word with two dots in it. Try again.")
            continue
        try:
            account = asyncio.run(look_up_account(settings))
            break
        except TokenRejected:
            print(
                "Discord rejected that token. Use the one on the Bot page, not the client secret. Try again."
            )
    assert settings.token
    save_token(settings.token, ENV_FILE)
    print(f"\nThe token works, for {account.name}. It is saved in {ENV_FILE}, which only you can read.")
    for fault in account.portal_faults:
        print(fault.advice)
    print(f"Open this link to invite the bot to your server:\n\n  {account.invite_link}\n")
    print(
        "Then type /pstro check there, and /pstro start. Keep this window open; Ctrl+C stops the bot.\n",
        flush=True,
    )
    return settings


def save_token(token: str, path: Path) -> None:
    """Write the token to `.env`, keeping its other lines. Others can never read it, even for a moment."""
    lines = read_env_file(path).splitlines()
    kept = [line for line in lines if not re.match(r"\s*(\w+\s+)?DISCORD_TOKEN\b", line, re.IGNORECASE)]
    draft = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        draft.touch(mode=0o600, exist_ok=False)
        draft.write_text("\n".join([*kept, f"DISCORD_TOKEN={token}", ""]), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Problem(
            f"Cannot write {path}: {error.strerror}. Start Pstro in a folder of your own."
        ) from None
