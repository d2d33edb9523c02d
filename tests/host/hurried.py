"""`pstro` with a driven clock for its tries at the start. Each pause is printed, and passes at once.

A pause lasts for as long as a file named `hold` is in the folder.
"""

import asyncio
import os
import re
import sys

from bot.cli import main
from bot.host import patience

HURRIED = (sys.executable, "-m", "tests.host.hurried")


def pauses(output):
    return [float(seconds) for seconds in re.findall(r"(?m)^pause of (\S+)", output)]


def hurry():
    passed = []

    async def sleep(seconds):
        print(f"pause of {seconds}", flush=True)
        while os.access("hold", os.F_OK):  # noqa: ASYNC110 (another process removes it)
            await asyncio.sleep(0.005)
        passed.append(seconds)

    patience.sleep, patience.monotonic = sleep, lambda: sum(passed)


if __name__ == "__main__":
    hurry()
    sys.exit(main())
