"""The record that the bot has left a server, whose data is deleted if it does not come back."""

from bot.storage.database import Statement


def cancel_departure(guild_id: int) -> Statement:
    """Give the statement that keeps a server's data, since the bot is in use there."""
    return "DELETE FROM departures WHERE guild_id = ?", (guild_id,)
