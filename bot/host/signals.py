"""Ctrl+C and SIGTERM, as requests to stop."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress


def on_stop_signal(handler: Callable[[int], object]) -> None:
    """Have the running loop call the handler with each signal's number."""
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # on Windows, Ctrl+C cancels the main task instead
            asyncio.get_running_loop().add_signal_handler(number, handler, number)


def stop_on_signal() -> asyncio.Event:
    """Give an event that is set at the first Ctrl+C or SIGTERM."""
    stop = asyncio.Event()
    on_stop_signal(lambda _: stop.set())
    return stop
