"""What nights need of the database, of Discord and of the tables."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Protocol

from bot.clock import Clock, Tasks
from bot.night.state import NightState, Obstacle
from bot.table.registry import TableRegistry
from bot.table.table import Table


class NoThread(Exception):
    def __init__(self, obstacle: Obstacle | None) -> None:
        self.obstacle = obstacle  # None for an outage


class Store(Protocol):
    """Both raise `StoreFailed`."""

    async def create(self, state: NightState) -> NightState: ...

    async def save(self, state: NightState) -> None: ...


class Display(Protocol):
    def show_night(self, state: NightState) -> None: ...

    def show_table(self, table: Table) -> None: ...

    def standings_url(self, state: NightState) -> str: ...

    async def open_thread(self, state: NightState, table: int, *, maybe_made: bool) -> int:
        """For this table of the present round. Raises `NoThread`."""


@dataclass
class NightServices:
    store: Store
    display: Display
    tables: TableRegistry
    clock: Clock
    tasks: Tasks
    rng: Random
    listening_since: Callable[[int], float | None]  # by server
    closing: bool = False
