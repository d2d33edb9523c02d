"""Pstro, a Discord bot. Every Python name in it is internal; docs/commands.md lists what is public."""
