"""How many requests a costly operation counts as against rate limits, over REST and GraphQL."""

CONFIG = EXPORT = SCENARIO = 50
# A page of the usual size.
GAMES = 5
PICTURE = RECORD = RETRY = REVIEW = SCORE = STATS = USAGE = 5
