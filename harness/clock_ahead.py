"""The real process, with its time of day set forward by BENCH_CLOCK_AHEAD seconds."""

import os
import sys
from datetime import UTC, datetime, timedelta

import discord

from bot import cli


def main():
    if ahead := timedelta(seconds=float(os.environ.get("BENCH_CLOCK_AHEAD", 0))):
        discord.utils.utcnow = lambda: datetime.now(UTC) + ahead
    sys.exit(cli.main(sys.argv[1:]))


if __name__ == "__main__":
    main()
