"""Two threads for slow work, such as drawing. More would crowd out the clicks."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


class Worker:
    """One thread, which takes its jobs in the order of their arrival."""

    def __init__(self) -> None:
        self.jobs = 0  # waiting or under way
        self._thread = ThreadPoolExecutor(1)

    async def run(self, job: Callable[[], T]) -> T:
        self.jobs += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, job)
        finally:
            self.jobs -= 1


# They are apart so that a card never waits behind a hundred steps of Replay.
FOR_GAMES, FOR_THE_REST = Worker(), Worker()
