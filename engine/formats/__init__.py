"""The JSON forms of games, set-ups and records. The server and `LocalGame` both use these."""
