"""Joins tables and nights to storage and delivery."""
