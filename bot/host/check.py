"""`pstro check`: test each thing that the bot needs, and print a line with the fix.

It changes no data, though SQLite may leave a -wal and a -shm beside the database.
"""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from bot.host.account import look_up_account
from bot.host.portal import Severity
from bot.host.problems import Problem, TokenRejected, file_trouble, where_the_token_is
from bot.host.rehearsing import read_channel_id, rehearse
from bot.rehearsal.steps import OutOfReach
from bot.rehearsal.verdicts import Outcome, Verdict
from bot.settings import BadSettings, Settings, load_settings
from bot.storage.backups import BACK_UP_EVERY_SECONDS, LOOK_EVERY_SECONDS
from bot.storage.copies import made_at
from bot.storage.daily_backups import explain_damage, how_to_restore, in_utc, newest_good, why_no_copy
from bot.storage.files import MIGRATIONS, Damaged, UnusableDatabase, check_every_page, is_locked
from bot.storage.guard import check_header
from bot.storage.paths import why_not_files

OK, NOTE, FAIL, SKIP = "ok", "note", "FAIL", "skip"
_TOPICS = ("settings", "token", "Discord", "commands", "art", "database", "bot", "backup", "invite link")
_GET_A_TOKEN = "Copy one from the Bot page at https://discord.com/developers/applications into .env."
_REACHED = (OK, "reached")
_VERDICTS = {Verdict.PASSED: OK, Verdict.REFUSED: FAIL, Verdict.SKIPPED: SKIP}

Finding = tuple[str, str]  # the verdict and its detail


def check(channel: str | None = None) -> int:
    """Print the findings, and then those of a rehearsal in the channel, if one is given."""
    channel_id = None if channel is None else read_channel_id(channel)
    portal: list[Finding] = []
    try:
        settings = load_settings()
    except BadSettings as bad:
        findings = {"settings": (FAIL, " ".join(str(bad).splitlines()))}
    else:
        usable = f"all usable; the daily deal's time zone is {settings.time_zone}"
        read = (NOTE, " ".join(settings.warnings)) if settings.warnings else (OK, usable)
        asked, portal = _ask_discord(settings)
        findings = {"settings": read, **asked, **_look_at_files(settings)}
    skipped = (SKIP, "cannot be checked until the failure is fixed")
    lines = [(topic, findings.get(topic, skipped)) for topic in _TOPICS]
    lines += [("portal", finding) for finding in portal]
    verdicts = []

    def report(topic: str, finding: Finding) -> None:
        verdicts.append(finding[0])
        print(f"{finding[0]:<4}  {topic}: {finding[1]}", flush=True)

    for line in lines:
        report(*line)
    if channel_id and findings.get("token", skipped)[0] == OK:
        _rehearse(settings, channel_id, report)
    elif channel_id:
        report("channel", skipped)
    return int(FAIL in verdicts)


def _rehearse(settings: Settings, channel_id: int, report: Callable[[str, Finding], None]) -> None:
    def report_step(outcome: Outcome) -> None:
        report(outcome.step, (_VERDICTS[outcome.verdict], outcome.detail))

    try:
        asyncio.run(rehearse(settings, channel_id, report_step))
    except (OutOfReach, Problem) as why:
        report("channel", (FAIL, str(why)))


def _ask_discord(settings: Settings) -> tuple[dict[str, Finding], list[Finding]]:
    """Return the findings that need Discord, by topic, and those about the developer portal."""
    if not settings.token:
        return {"token": (FAIL, f"DISCORD_TOKEN is not set. {_GET_A_TOKEN}")}, []
    try:
        account = asyncio.run(look_up_account(settings))
    except TokenRejected:
        rejected = f"Discord rejected DISCORD_TOKEN. {_GET_A_TOKEN} {where_the_token_is()}".strip()
        return {"token": (FAIL, rejected), "Discord": _REACHED}, []
    except Problem as problem:
        return {"Discord": (FAIL, str(problem))}, []
    unregistered = (NOTE, "missing or out of date. Start the bot, which registers them.")
    return {
        "token": (OK, f"accepted for {account.name}"),
        "Discord": _REACHED,
        "commands": (OK, "/pstro is registered and current") if account.commands_current else unregistered,
        "art": (
            OK if account.art.verdict is Verdict.PASSED or not settings.art else NOTE,
            account.art.detail,
        ),
        "invite link": (OK, account.invite_link),
    }, [(NOTE if each.severity is Severity.MINOR else FAIL, each.advice) for each in account.portal_faults]


def _look_at_files(settings: Settings) -> dict[str, Finding]:
    path = settings.database
    if reason := why_not_files(path):
        return {"database": (FAIL, reason)}
    return {"database": _database(path), "bot": _bot(path), "backup": _backup(path, settings.backups)}


def _database(path: Path) -> Finding:
    try:
        version = check_header(path.resolve())
        if version:
            check_every_page(path)
    except Damaged as damage:
        return FAIL, explain_damage(damage, path, time.time())
    except UnusableDatabase as unusable:
        return FAIL, str(unusable)
    except OSError as error:
        return FAIL, file_trouble(error)
    if version == 0 and (copy := newest_good(path, time.time())):
        return NOTE, f"{path} will start empty, though it has backups. Was it lost? {how_to_restore(copy)}"
    if version == 0:
        return OK, f"{path} will be created at the first start"
    if version < len(MIGRATIONS):
        return NOTE, f"{path} is intact, format {version}. The next start backs it up and migrates it."
    return OK, f"{path} is intact, format {version}"


def _bot(path: Path) -> Finding:
    try:
        return (OK, "running") if is_locked(path.resolve()) else (NOTE, "not running")
    except OSError as error:
        return NOTE, f"cannot tell whether it is running. {file_trouble(error)}"


def _backup(path: Path, keep: int) -> Finding:
    now = time.time()
    copy = newest_good(path, now)
    made = made_at(copy) if copy else 0
    last = f"last made {in_utc(made)}, as {copy}" if copy else "none made yet"
    if not keep:
        return NOTE, f"{last}. PSTRO_BACKUPS is 0, so the bot makes none."
    try:
        obstacle = why_no_copy(path, now) if path.exists() else None
    except OSError as error:
        obstacle = file_trouble(error)
    if obstacle:
        return NOTE, f"{last}. The next cannot be made. {obstacle}"
    if copy and 0 <= now - made <= BACK_UP_EVERY_SECONDS + LOOK_EVERY_SECONDS:
        return OK, last
    return NOTE, f"{last}. One is due: the bot makes it when it starts, or its log says why not."
