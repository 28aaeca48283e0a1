"""Games that were played with no server."""
