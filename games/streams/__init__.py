"""What streams and subscriptions send: a game's log or state, and a caller's events."""
