"""A place for a player's own data, such as settings or a saved game."""
