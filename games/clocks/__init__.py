"""Turn clocks: when they run out, and the times that they do not count."""
