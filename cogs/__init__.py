"""Slash commands and clicks: parse, ask a table, answer. No rules and no SQL."""
