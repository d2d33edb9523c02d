"""Pstro, a Discord bot. docs/commands.md says which of its names are public."""
