"""`main.py`: run `pstro` on a hosting panel, in the uploaded folder and with nobody at a terminal."""

import os
import sys
from collections.abc import Callable
from io import StringIO, TextIOWrapper
from pathlib import Path

from bot.settings import BadSettings, load_settings


def run_on_panel(pstro: Callable[[], int], script: str) -> int:
    """Run the command line in the script's folder, and return its exit status."""
    os.chdir(Path(script).resolve().parent)
    # A panel's console passes for a terminal, but nobody is there to answer, or to start the bot again.
    sys.stdin = StringIO()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    try:
        settings = load_settings()
    except BadSettings:
        return pstro()  # which explains them
    if settings.token or sys.argv[1:]:
        return pstro()
    return _ask_for_token(settings.warnings)


def _ask_for_token(warnings: tuple[str, ...]) -> int:
    from bot.host.problems import MISCONFIGURED, PORTAL_STEPS  # a slow import, as in bot/cli.py

    print(
        *warnings,
        "DISCORD_TOKEN is not set. To get one:",
        PORTAL_STEPS,
        "  3. In the panel's file manager, create a file named .env beside main.py, with the line",
        "     DISCORD_TOKEN=<the token>. Or put the token in a panel variable named DISCORD_TOKEN.",
        "  4. Start the server again. It prints the link that invites the bot to your Discord server.",
        sep="\n",
        file=sys.stderr,
    )
    return MISCONFIGURED
