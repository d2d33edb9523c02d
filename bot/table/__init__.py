"""A game from its lobby to its end: its kind, seats, edits and deadlines. Nothing here knows Discord."""
