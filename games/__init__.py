"""Players, games and their logs, and every way to read or change them."""
