"""A game night (H17): seating and standings over ordinary tables."""
