"""Runs benchmarks here and in an earlier release by turns, since the machine's speed drifts.

Each release is played by its own scripted players, who know its screens. All press Ready on their card.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "148d444"
# That release also had Ready in the channel, which costs it more requests.
READY_ON_CARD = (
    "from functools import partial; from benchmarks import cpu, load; load.READY_ON_CARD = 1; "
    "cpu.seeded_party = partial(cpu.seeded_party, ready_on_card=1)"
)
LADDER = [(games, 60, 0) for games in range(600, 1301, 100)]
CALLS = (
    *["cpu.main()"] * 3,
    *["latency.main(stored=1)"] * 2,
    "budget.main()",
    f"load.main({LADDER})",
)


def main(calls=CALLS):
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=ROOT) as earlier:
        files = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "x"], cwd=earlier, check=True, input=files.stdout)
        shutil.copy(ROOT / "benchmarks" / "cpu.py", Path(earlier) / "benchmarks")
        for call in calls:
            for name, folder, setup in ((RELEASE, earlier, READY_ON_CARD), ("this checkout", ROOT, "")):
                print(f"\n-- {call.partition('.')[0]}, {name}", flush=True)
                code = f"{setup}\nfrom benchmarks import budget, cpu, latency, load\n{call}"
                subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)
