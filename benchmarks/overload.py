"""Twice the load that the bot carries: as newcomers who ask for games, then as games already running."""

from benchmarks import load

CARRIED = 900


def main(carried=CARRIED):
    load.main(((carried, 300, 0, carried), (2 * carried, 120, 0)))
