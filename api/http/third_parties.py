"""All that an access token may be used for. Whatever is not listed here is closed to it.

These are for playing and watching. Nothing that reads or changes the account belongs here. The
token must pass the operation's own permission as well, so one that may only read still can't play.
"""

from games.accounts.callers import Caller
from games.common.errors import Code, Problem

# Each REST operation, and the GraphQL field that does the same.
OPERATIONS = {
    "get_me": "Query.me",
    "revoke_my_token": "Mutation.revokeToken",
    "get_rules": "Query.rules",
    "score_position": "Query.score",
    # These take no credential, and ignore one that a client sends anyway.
    "sign_up": "Mutation.signUp",
    "create_session": "Mutation.createSession",
    # Tables.
    "list_games": "Query.games",
    "create_game": "Mutation.createGame",
    "join_game": "Mutation.joinGame",
    "get_invite": "Query.invite",
    "join_by_code": "Mutation.joinByCode",
    "add_bots": "Mutation.addBots",
    "leave_game": "Mutation.leaveGame",
    "abort_game": "Mutation.abortGame",
    "rematch": "Mutation.rematch",
    "retry_game": "Mutation.retryGame",
    # A game.
    "get_game": "Query.game",
    "play": "Mutation.play",
    "resign_game": "Mutation.resignGame",
    "mark_seen": "Mutation.markSeen",
    "list_log_entries": "Query.log",
    "stream_log": "Subscription.gameLog",
    "list_messages": "Game.messages",
    "send_message": "Mutation.sendMessage",
    "get_hint": "Query.hint",
    "get_review": "Query.review",
    "draw_board": "Query.boardSvg",
    "export_record": "Query.record",
    "export_records": None,
    # News.
    "list_events": "Query.events",
    "stream_events": "Subscription.events",
    "create_link": "Mutation.createLink",
    # Competing.
    "list_tickets": "Query.tickets",
    "get_ticket": "Query.ticket",
    "create_ticket": "Mutation.createTicket",
    "cancel_ticket": "Mutation.cancelTicket",
    "list_ladders": "Query.ladders",
    "get_ladder": "Query.ladder",
    "list_challenges": "Query.challenges",
    "get_challenge": "Query.challenge",
    "get_challenge_leaderboard": "Challenge.leaderboard",
    "attempt_challenge": "Mutation.attemptChallenge",
    "list_tournaments": "Query.tournaments",
    "get_tournament": "Query.tournament",
    "list_standings": "Tournament.standings",
    "join_tournament": "Mutation.joinTournament",
    "leave_tournament": "Mutation.leaveTournament",
    "list_scenarios": "Query.scenarios",
    "get_scenario": "Query.scenario",
    "start_scenario": "Mutation.startScenario",
    # What every player sees of the others.
    "get_player": "Query.player",
    "get_stats": "Query.stats",
    "list_rating_changes": "Query.ratingChanges",
    "list_leaders": "Query.leaderboard",
}
FIELDS = {
    *filter(None, OPERATIONS.values()),
    *("Query.gameAt", "Query.preview", "Query.node", "Subscription.game", "Subscription.myGames"),
    *("Me.games", "Me.stats"),
}


def refuse_access_token(caller: Caller) -> None:
    """For every operation and field that is not listed."""
    if caller.has_access_token:
        detail = "An access token is for playing and watching; do this in the app itself."
        raise Problem(Code.FORBIDDEN, detail)
