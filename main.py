"""Runs Pstro on a hosting panel. It takes the arguments of `pstro`, and works in its own folder."""

# Panels offer Pythons as old as 2.7, which must be able to parse this file to say that they are too old.
import sys

MISCONFIGURED = 78  # as in bot/host/problems.py, which cannot be imported yet

if sys.version_info < (3, 11):  # noqa: UP036
    sys.stderr.write("Pstro needs Python 3.11 or newer, so choose a newer one in the panel's settings.\n")
    sys.exit(MISCONFIGURED)

if __name__ == "__main__":
    try:
        from bot.cli import main
        from bot.host.panel import run_on_panel

        sys.exit(run_on_panel(lambda: main(on_panel=True), __file__))
    except ImportError as error:
        advice = "so upload all of its files and have the panel install requirements.txt"
        sys.stderr.write("Pstro cannot load " + (error.name or "a package") + ", " + advice + ".\n")
        sys.exit(MISCONFIGURED)
