"""discord.py extensions. They turn interactions into actions, and servers.py follows gateway events."""

EXTENSIONS = (
    "cogs.tables",
    "cogs.turns",
    "cogs.solo",
    "cogs.night",
    "cogs.guide",
    "cogs.results",
    "cogs.settings",
    "cogs.data",
    "cogs.check",
    "cogs.servers",
)
