"""discord.py extensions. Each parses interactions and calls an action: no rules and no SQL."""

EXTENSIONS = (
    "cogs.tables",
    "cogs.turns",
    "cogs.alone",
    "cogs.night",
    "cogs.guide",
    "cogs.results",
    "cogs.data",
    "cogs.servers",
)
