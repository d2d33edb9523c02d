"""Running games: lobby, seats, one lock each, deadlines and commits. Nothing here knows Discord."""
