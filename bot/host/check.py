"""`pstro check`: a line for each thing that the bot needs, with the fix. It changes nothing."""

import asyncio
import os
from pathlib import Path

from bot.host.account import look_up_account
from bot.host.problems import Problem, TokenRejected
from bot.settings import BadSettings, Settings, load_settings
from bot.storage.files import MIGRATIONS, UnusableDatabase, find_damage, read_version

OK, NOTE, FAIL, SKIP = "ok", "note", "FAIL", "skip"
_TOPICS = ("settings", "token", "Discord", "commands", "database", "invite link")
_GET_A_TOKEN = "Copy one from the Bot page at https://discord.com/developers/applications into .env."

Finding = tuple[str, str]


def check() -> int:
    try:
        settings = load_settings()
    except BadSettings as bad:
        findings = {"settings": (FAIL, " ".join(str(bad).splitlines()))}
    else:
        read = (NOTE, " ".join(settings.warnings)) if settings.warnings else (OK, "all usable")
        findings = {"settings": read, **_ask_discord(settings), "database": _database(settings.database)}
    for topic in _TOPICS:
        verdict, detail = findings.get(topic, (SKIP, "cannot be checked until the failure is fixed"))
        print(f"{verdict:<4}  {topic}: {detail}")
    return int(any(verdict == FAIL for verdict, _ in findings.values()))


def _ask_discord(settings: Settings) -> dict[str, Finding]:
    if not settings.token:
        return {"token": (FAIL, f"DISCORD_TOKEN is not set. {_GET_A_TOKEN}")}
    try:
        account = asyncio.run(look_up_account(settings))
    except TokenRejected:
        return {
            "token": (FAIL, f"Discord rejected DISCORD_TOKEN. {_GET_A_TOKEN}"),
            "Discord": (OK, "reached"),
        }
    except Problem as problem:
        return {"Discord": (FAIL, str(problem))}
    unregistered = (NOTE, "missing or out of date. Start the bot, which registers them.")
    return {
        "token": (OK, f"accepted for {account.name}"),
        "Discord": (OK, "reached"),
        "commands": (OK, "/pstro is registered and current") if account.commands_current else unregistered,
        "invite link": (OK, account.invite_link),
    }


def _database(path: Path) -> Finding:
    try:
        version = read_version(path)
    except UnusableDatabase as unusable:
        return FAIL, str(unusable)
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not all(os.access(each, os.W_OK) for each in (folder, path) if each.exists()):
        return FAIL, f"{path} cannot be written. Set PSTRO_DB to a file in a folder that this user owns."
    if version == 0:
        return OK, f"{path} will be created at the first start"
    if damage := find_damage(path):
        return FAIL, f"{path} is damaged ({damage}). Stop the bot and restore a backup."
    if version < len(MIGRATIONS):
        return NOTE, f"{path} is intact, format {version}. The next start backs it up and migrates it."
    return OK, f"{path} is intact, format {version}"
