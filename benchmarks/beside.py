"""Runs benchmarks here and in an earlier release, at once or by turns, since the machine's speed drifts.

Each release is played by its own scripted players, who know its screens. All press Ready on their card.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.load import NO_FULL_COLLECTIONS

ROOT = Path(__file__).parents[1]
RELEASE = "148d444"
IMPORTS = "import ast, functools, gc, sys; from benchmarks import cpu, latency, load"
# That release also had Ready in the channel, which costs it more requests.
ON_THE_CARD = (
    "load.READY_ON_CARD = 1; cpu.seeded_party = functools.partial(cpu.seeded_party, ready_on_card=1)"
)
# Two bots at once get half the clicks each, so that neither is short of a core.
CPU = "cpu.THINKING_SECONDS *= 2; cpu.main()"
LOAD = (
    f"gc.set_threshold{NO_FULL_COLLECTIONS};"
    "load.main(ast.literal_eval(line) for line in iter(lambda: input('next\\n'), ''))"
)
LADDER = (800, 900, 1000, 1100, 1200, 1300)  # the games in each turn of `load`


class Tree:
    """A release's files, in which its benchmarks are run."""

    def __init__(self, name, folder, setup):
        self.name, self._folder, self._setup = name, folder, setup

    def start(self, call):
        command = [sys.executable, "-u", "-c", f"{IMPORTS}\n{self._setup}\n{call}"]
        return subprocess.Popen(
            command, cwd=self._folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def relay(self, process):
        """Print what it prints, until it ends or asks for its next turn."""
        for line in process.stdout:
            if line == "next\n":
                return
            print(f"{self.name}: {line}", end="", flush=True)
        assert process.wait() == 0


def at_once(trees, call):
    for tree, process in [(tree, tree.start(call)) for tree in trees]:
        with process:
            tree.relay(process)


def climb(trees, ladder):
    """Run the load benchmark in both, a minute in each by turns."""
    with ExitStack() as running:
        processes = [running.enter_context(tree.start(LOAD)) for tree in trees]
        for games in (None, *ladder):
            for tree, process in zip(trees, processes, strict=True):
                if games:
                    print((games, 60, 0), file=process.stdin, flush=True)
                tree.relay(process)
        for process in processes:
            print(file=process.stdin, flush=True)


def main(ladder=LADDER):
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=ROOT) as earlier:
        files = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "x"], cwd=earlier, check=True, input=files.stdout)
        shutil.copy(ROOT / "benchmarks" / "cpu.py", Path(earlier) / "benchmarks")
        trees = Tree(RELEASE, earlier, ON_THE_CARD), Tree("here", ROOT, "")
        at_once(trees, CPU)
        for tree in trees:
            at_once([tree], "latency.main(stored=1)")
        climb(trees, ladder)
