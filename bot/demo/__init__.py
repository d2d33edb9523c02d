"""`pstro demo`: the real bot on SimCord, a simulated Discord, played in a browser on loopback."""

import asyncio
import importlib
import logging
import subprocess
import sys
import webbrowser
from importlib.metadata import requires
from importlib.util import find_spec

from bot.host.problems import Problem
from bot.host.signals import stop_on_signal


def run_demo(language: str, *, open_browser: bool) -> int:
    if not find_spec("simcord"):
        raise Problem(
            'The demo needs its simulator. Run `make demo`, or `pip install ".[demo]"` in the source folder.'
        )
    # SimCord makes a client of its own with no intents, which discord.py would warn the visitor about.
    logging.getLogger("discord.state").setLevel(logging.ERROR)
    asyncio.run(_run(language, open_browser))
    return 0


def install_simulator() -> None:
    """Install SimCord with pip if it is missing, but only into a virtual environment."""
    if find_spec("simcord") or sys.prefix == sys.base_prefix:
        return
    print("Installing the simulator. This happens only once.", flush=True)
    needed = [each.split(";")[0] for each in requires("pstro") or () if each.endswith("== 'demo'")]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *needed], check=False)
    importlib.invalidate_caches()


async def _run(language: str, open_browser: bool) -> None:
    from bot.demo.simulation import open_simulation

    stop = stop_on_signal()
    async with open_simulation(language) as simulation:
        await simulation.start_game(computers=1, level="easy", variant="easy", turn_timer=600)
        print("This is a simulation of Discord, on this computer alone. Nothing is kept. Ctrl+C ends it.")
        print("Type /pstro learn there for a guided first game, or /pstro daily for the daily deal.")
        print(f"Play at {simulation.url}", flush=True)
        if open_browser:
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, simulation.url)
        await simulation.run_in_real_time(stop)
