"""Logging: one line for each event, on standard error, with the token hidden."""

import copy
import logging

import discord

from bot.host.problems import NETWORK_ERRORS, network_trouble
from bot.settings import Settings


class _Formatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._settings, self._token = settings, settings.token

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        if record.name == "discord.shard" and isinstance(error, NETWORK_ERRORS):
            record = copy.copy(record)  # a lost connection is no bug, and needs no traceback
            record.msg = f"{record.getMessage()} - {network_trouble(self._settings, error)}"
            record.args = record.exc_info = record.exc_text = None
        line = super().format(record)
        return line.replace(self._token, "[token]") if self._token else line


def start_logging(settings: Settings) -> None:
    level = logging.getLevelNamesMapping()[settings.log_level]
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings))
    # Libraries stay above DEBUG whatever is asked: there they log whole requests and rows, cards included.
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler], force=True)
    for ours in ("bot", "cogs"):
        logging.getLogger(ours).setLevel(level)
    # Drop discord.py's warning about an Interactions Endpoint URL: portal.py reports it with the remedy.
    logging.getLogger("discord.client").addFilter(lambda record: "endpoint URL" not in str(record.msg))
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
