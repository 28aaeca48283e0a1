"""The shapes of apps, players and sessions."""
