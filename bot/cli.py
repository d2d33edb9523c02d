"""The `pstro` command line."""

import argparse
import logging
import signal
import sys
import time
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.settings import Settings

# The slow imports are inside the functions, so that --help is quick and SIGTERM is handled from the start.


def main(arguments: list[str] | None = None, *, on_panel: bool = False) -> int:
    options = _parser().parse_args(arguments, argparse.Namespace(on_panel=on_panel))
    if isinstance(sys.stdout, TextIOWrapper):  # its encoding may lack the letters of a path or a bot's name
        sys.stdout.reconfigure(errors="backslashreplace")
    if options.command is None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    elif options.command in ("backup", "restore"):  # to remove a half-written copy
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    from bot.host.problems import MISCONFIGURED, Problem, file_trouble
    from bot.settings import BadSettings
    from bot.storage.files import UnusableDatabase

    try:
        return _dispatch(options)
    except (Problem, BadSettings, UnusableDatabase) as problem:
        print(problem, file=sys.stderr)
        return problem.status if isinstance(problem, Problem) else MISCONFIGURED
    except BrokenPipeError:  # as in `pstro usage | head`
        return 141
    except OSError as error:
        print(file_trouble(error), file=sys.stderr)
        return MISCONFIGURED
    except (KeyboardInterrupt, EOFError):
        print(file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pstro",
        description="The memory board game Pstro! for Discord. With no command, runs the bot.",
        epilog="Settings come from the environment, or from a file named .env in the current folder.",
    )
    parser.add_argument("--version", action="store_true", help="print the versions that a bug report needs")
    commands = parser.add_subparsers(dest="command", metavar="command")
    check = commands.add_parser(
        "check", help="test the settings, the token, the portal, the database and backups"
    )
    check.add_argument(
        "--channel", metavar="ID", help="also rehearse each screen in this channel: its id or link"
    )
    demo = commands.add_parser("demo", help="play against the computer in a simulated Discord, with no token")
    demo.add_argument(
        "--language", type=_language, default="en", metavar="TAG", help="such as de, pl or pt-BR"
    )
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    backup = commands.add_parser("backup", help="copy the database, also while the bot runs")
    backup.add_argument("path", metavar="PATH", help="the file to write, or a folder for a dated file")
    restore = commands.add_parser(
        "restore", help="put a backup in the database's place, with the bot stopped"
    )
    restore.add_argument("path", type=Path, metavar="PATH", help="the backup")
    usage = commands.add_parser("usage", help="count servers, people and games by day")
    usage.add_argument("--days", type=_days, default=30, metavar="N", help="how many days to list (30)")
    return parser


def _language(text: str) -> str:
    from bot.locales.languages import languages, nearest

    if language := nearest(text):
        return language
    raise argparse.ArgumentTypeError(f"invalid choice: {text!r} (choose from {', '.join(languages())})")


def _days(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def _dispatch(options: argparse.Namespace) -> int:
    if options.version:
        from bot.host.version import print_version

        return print_version()
    from bot.host.logs import start_logging
    from bot.settings import Settings, load_settings

    start_logging(Settings(log_level="WARNING"))
    if options.command == "check":
        from bot.host.check import check

        return check(options.channel)
    if options.command == "demo":
        from bot.demo import run_demo

        return run_demo(options.language, open_browser=not options.no_browser)
    settings = load_settings()
    for warning in settings.warnings:
        logging.getLogger(__name__).warning(warning)
    from bot.storage.daily_backups import explain_damage
    from bot.storage.files import Damaged, UnusableDatabase

    try:
        return _use_database(options, settings)
    except Damaged as damage:
        raise UnusableDatabase(explain_damage(damage, settings.database, time.time())) from damage


def _use_database(options: argparse.Namespace, settings: "Settings") -> int:
    """Run the bot, or a command that works on its database."""
    from bot.storage.files import require_files

    require_files(settings.database)  # before anything resolves it, which hides a link that is broken
    if options.command in ("backup", "restore"):
        from bot.host.backup import restore_backup, write_backup

        command = write_backup if options.command == "backup" else restore_backup
        return command(settings.database, options.path)
    if options.command == "usage":
        from bot.host.usage import print_usage

        return print_usage(settings.database, options.days)
    from bot.host import first_run
    from bot.host.logs import start_logging
    from bot.host.problems import PANEL_TOKEN_STEPS, TOKEN_STEPS, Problem
    from bot.host.serve import serve

    if not settings.token:
        if options.on_panel:
            raise Problem(f"DISCORD_TOKEN is not set. To get one:\n{PANEL_TOKEN_STEPS}")
        if not (sys.stdin and sys.stdin.isatty()):
            raise Problem(f"DISCORD_TOKEN is not set. To get one:\n{TOKEN_STEPS}\nOr try `pstro demo` first.")
        if first_run.wants_demo():
            from bot.demo import install_simulator, run_demo

            install_simulator()
            return run_demo("en", open_browser=True)
        settings = first_run.set_up(settings)
    start_logging(settings)
    serve(settings)
    return 0
