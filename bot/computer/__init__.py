"""Computer players. They are handed public views and their own card, never the game itself."""
