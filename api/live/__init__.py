"""Streams, on the event loop. An idle one holds no thread and no database connection."""
