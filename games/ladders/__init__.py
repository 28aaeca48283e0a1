"""Ladders: named queues with ratings of their own, and their seasons."""
