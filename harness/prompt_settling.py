"""Makes SimCord notice sooner that the bot has finished its work."""

from functools import partialmethod

from simcord import Env

_LOOK_EVERY = 0.002  # seconds


def settle_promptly():
    """Make SimCord check the bot's tasks more often. At its own 50 ms, a test game is mostly waiting."""
    for name in ("settle", "_settle_internal"):
        setattr(Env, name, partialmethod(getattr(Env, name), idle=_LOOK_EVERY))
