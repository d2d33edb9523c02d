"""`main.py`: run `pstro` on a hosting panel, in the uploaded folder and with nobody at a terminal."""

import os
import sys
from collections.abc import Callable
from io import StringIO, TextIOWrapper
from pathlib import Path

from bot.storage.files import MIGRATIONS
from cogs import EXTENSIONS


def run_on_panel(pstro: Callable[[], int], script: str) -> int:
    """Run the command line in the script's folder, and return its exit status.

    Raises `ImportError` if the upload or the packages are incomplete.
    """
    os.chdir(Path(script).resolve().parent)
    # A panel's console passes for a terminal, but nobody is there to answer, or to start the bot again.
    sys.stdin = StringIO()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    _require_late_files()
    try:
        return pstro()
    except Exception as error:
        if isinstance(error.__cause__, ImportError):  # discord.py wraps what a cog fails to import
            raise error.__cause__ from None
        raise


def _require_late_files() -> None:
    """Look for the files that are read only later, when their absence would be blamed on something else."""
    cogs = [f"{extension.replace('.', '/')}.py" for extension in EXTENSIONS]
    for name in (*(f"migrations/{script.name}" for script in MIGRATIONS), *cogs):
        if not Path(name).is_file():
            raise ImportError(name=name)
