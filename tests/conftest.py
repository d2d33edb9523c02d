import asyncio
import gc
import os
import shutil
import tempfile
from functools import cache
from types import SimpleNamespace

import pytest
import pytest_asyncio

pytest.register_assert_rewrite("harness")

from harness.browser import open_window
from harness.forking import ForkingHost
from harness.loopback_scene import open_loopback_scene
from harness.markdown_cache import cache_markdown
from harness.process import open_host
from harness.prompt_settling import settle_promptly
from harness.simcord_scene import open_simcord_scene
from harness.solo import Solo

MEMORY_DISK, ROOM_NEEDED = "/dev/shm", 2 << 30

cache_markdown()
settle_promptly()


def pytest_configure():
    """Keep temporary files in memory if there is room. No test cuts the power, so a sync only takes time."""
    may_choose = "TMPDIR" not in os.environ and os.access(MEMORY_DISK, os.W_OK)
    if may_choose and shutil.disk_usage(MEMORY_DISK).free > ROOM_NEEDED:
        tempfile.tempdir = MEMORY_DISK


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests also wait: for a process, a browser or a real timer."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_modifyitems(items):
    """Run the tests marked `real_time` first, while their worker still has its priority."""
    items.sort(key=lambda item: not item.get_closest_marker("real_time"))


def pytest_runtest_setup(item):
    """Let a test that is held to Discord's 3 s have the CPU before the tests that run beside it."""
    if not item.get_closest_marker("real_time"):
        lower_priority()


@cache
def lower_priority():
    if "PYTEST_XDIST_WORKER" in os.environ and hasattr(os, "nice"):
        os.nice(5)


def pytest_collection_finish():
    """Spare the garbage collector from walking all that was imported, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def no_unexpected_exceptions(caplog):
    """The bot survives its own bugs by logging them, so a logged traceback fails the test."""
    yield
    crashes = [record for record in caplog.get_records("call") if record.exc_info]
    assert not crashes


@pytest.fixture
async def sim(tmp_path):
    # SimCord must be entered and left in one task, and pytest-asyncio would use two.
    opened, finished = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def keep_open():
        async with open_simcord_scene(tmp_path / "pstro.db") as sim:
            opened.set_result(sim)
            await finished.wait()

    keeper = asyncio.create_task(keep_open())
    await asyncio.wait([opened, keeper], return_when=asyncio.FIRST_COMPLETED)
    yield opened.result() if opened.done() else keeper.result()
    finished.set()
    await keeper


@pytest.fixture
async def scene(tmp_path, monkeypatch):
    async def brief_sleep(seconds):
        await asyncio.sleep(min(seconds, 0.005))

    # discord.py sleeps for whole seconds between its own retries. Only those sleeps are cut short.
    hasty = SimpleNamespace(**vars(asyncio) | {"sleep": brief_sleep})
    for module in ("discord.http", "discord.webhook.async_", "discord.shard", "discord.client"):
        monkeypatch.setattr(f"{module}.asyncio", hasty)
    async with open_loopback_scene(tmp_path / "pstro.db") as opened:
        yield opened


@pytest.fixture
async def host(tmp_path):
    """A loopback Discord, and a `pstro` process that has yet to be started."""
    async with open_host(tmp_path, ForkingHost) as opened:
        yield opened


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def window():
    """One Chromium for a file's tests, which must then share an event loop."""
    async with open_window() as opened:
        await opened.new_page()  # a blank tab, or the window would close and be built again for each test
        yield opened


@pytest.fixture
async def ala(scene):
    await scene.database.write(("INSERT INTO daily_secret VALUES (1, 'seeded')", ()))
    return Solo(scene, scene.members[0])


@pytest.fixture
def bartek(scene, ala):
    return Solo(scene, scene.members[1])
