"""Lessons and puzzles that an app keeps for its players."""
