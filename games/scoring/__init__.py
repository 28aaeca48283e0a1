"""Scoring a game, and passing its result on to ratings, challenges and tournaments."""
