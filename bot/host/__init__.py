"""The commands behind `pstro`, for the person who hosts the bot."""
