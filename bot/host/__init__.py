"""What the person who hosts the bot sees: the commands behind `pstro`."""
