"""A game night (H17): rounds of ordinary games, with seating and standings."""
