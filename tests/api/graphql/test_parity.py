"""All that a player can do over REST, a player can do here."""

import re

import pytest
from graphql import parse

from api.graphql.core.cost import COST_OF_A_REQUEST, check_size
from api.graphql.schema import schema
from api.http import third_parties
from api.rest.urls import urlpatterns
from tests.support.client import get_id, graphql_code, ok

# Each REST operation that a player may use, and the field that does the same.
FIELDS = {
    "get_me": "Query.me",
    "get_player": "Query.player",
    "get_game": "Query.game",
    "list_games": "Query.games",
    "list_log_entries": "Query.log",
    "get_rules": "Query.rules",
    "score_position": "Query.score",
    "sign_up": "Mutation.signUp",
    "renew_my_token": "Mutation.renewToken",
    "revoke_my_token": "Mutation.revokeToken",
    "create_game": "Mutation.createGame",
    "play": "Mutation.play",
    "join_game": "Mutation.joinGame",
    "leave_game": "Mutation.leaveGame",
    "resign_game": "Mutation.resignGame",
    "abort_game": "Mutation.abortGame",
    "time_out_game": "Mutation.timeOutGame",
    "join_by_code": "Mutation.joinByCode",
    "add_bots": "Mutation.addBots",
    "mark_seen": "Mutation.markSeen",
    "rematch": "Mutation.rematch",
    "create_ticket": "Mutation.createTicket",
    "cancel_ticket": "Mutation.cancelTicket",
    "get_ticket": "Query.ticket",
    "list_tickets": "Query.tickets",
    "list_leaders": "Query.leaderboard",
    "get_stats": "Query.stats",
    "export_record": "Query.record",
    "get_hint": "Query.hint",
    "get_review": "Query.review",
    "draw_board": "Query.boardSvg",
    "stream_log": "Subscription.gameLog",
    "list_events": "Query.events",
    "stream_events": "Subscription.events",
    "create_link": "Mutation.createLink",
    "create_session": "Mutation.createSession",
    "link_identity": "Mutation.linkIdentity",
    "list_identities": "Query.identities",
    "unlink_identity": "Mutation.unlinkIdentity",
    "list_my_sessions": "Query.sessions",
    "revoke_my_session": "Mutation.revokeSession",
    "revoke_my_sessions": "Mutation.revokeSessions",
    "list_access_tokens": "Query.accessTokens",
    "create_access_token": "Mutation.createAccessToken",
    "revoke_access_token": "Mutation.revokeAccessToken",
    "change_me": "Mutation.changeMe",
    "erase_me": "Mutation.eraseMe",
    "export_me": "Query.myExport",
    "change_player": "Mutation.changePlayer",
    "ban_player": "Mutation.banPlayer",
    "unban_player": "Mutation.unbanPlayer",
    "list_blocks": "Query.blocks",
    "block_player": "Mutation.blockPlayer",
    "unblock_player": "Mutation.unblockPlayer",
    "list_reports": "Query.reports",
    "create_report": "Mutation.createReport",
    "list_messages": "Game.messages",
    "send_message": "Mutation.sendMessage",
    "list_rating_changes": "Query.ratingChanges",
    "list_challenges": "Query.challenges",
    "get_challenge": "Query.challenge",
    "create_challenge": "Mutation.createChallenge",
    "attempt_challenge": "Mutation.attemptChallenge",
    "get_challenge_leaderboard": "Challenge.leaderboard",
    "upload_game": "Mutation.uploadGame",
    "retry_game": "Mutation.retryGame",
    "list_scenarios": "Query.scenarios",
    "get_scenario": "Query.scenario",
    "put_scenario": "Mutation.putScenario",
    "delete_scenario": "Mutation.deleteScenario",
    "start_scenario": "Mutation.startScenario",
    "list_friends": "Query.friends",
    "add_friend": "Mutation.addFriend",
    "remove_friend": "Mutation.removeFriend",
    "replace_friend_code": "Mutation.replaceFriendCode",
    "set_friendship": "Mutation.setFriendship",
    "remove_friendship": "Mutation.removeFriendship",
    "list_devices": "Query.devices",
    "put_device": "Mutation.putDevice",
    "delete_device": "Mutation.deleteDevice",
    "get_notifications": "Query.notifications",
    "change_notifications": "Mutation.changeNotifications",
    "get_vacation": "Query.vacation",
    "set_vacation": "Mutation.setVacation",
    "end_vacation": "Mutation.endVacation",
    "get_invite": "Query.invite",
    "list_data": "Query.dataKeys",
    "get_data": "Query.data",
    "put_data": "Mutation.putData",
    "delete_data": "Mutation.deleteData",
    "get_player_data": "Query.playerData",
    "put_player_data": "Mutation.putPlayerData",
    "delete_player_data": "Mutation.deletePlayerData",
    "list_tournaments": "Query.tournaments",
    "get_tournament": "Query.tournament",
    "list_standings": "Tournament.standings",
    "create_tournament": "Mutation.createTournament",
    "join_tournament": "Mutation.joinTournament",
    "leave_tournament": "Mutation.leaveTournament",
    "start_tournament": "Mutation.startTournament",
    "disqualify_from_tournament": "Mutation.disqualifyFromTournament",
    "cancel_challenge": "Mutation.cancelChallenge",
    "disqualify_from_challenge": "Mutation.disqualifyFromChallenge",
    "list_ladders": "Query.ladders",
    "get_ladder": "Query.ladder",
    "put_ladder": "Mutation.putLadder",
    "end_season": "Mutation.endSeason",
    "cancel_ladder": "Mutation.cancelLadder",
    "disqualify_from_ladder": "Mutation.disqualifyFromLadder",
    "change_report": "Mutation.changeReport",
    "mute_player": "Mutation.mutePlayer",
    "unmute_player": "Mutation.unmutePlayer",
    "void_games": "Mutation.voidGames",
    "cancel_tournament": "Mutation.cancelTournament",
}
FOR_THE_APP = re.compile(
    r"/api/v1/(app|webhooks|records|players$|players/.*/(tokens|export))"
    r"|(put|erase)_player$|(change|delete)_game"
)
CREATE = (
    "mutation($input: GameInput!) { createGame(input: $input) { id metadata setup { goals } } }"
)


def test_each_of_a_players_routes_has_its_field(nobody):
    paths = ok(nobody.get(f"{nobody.origin}/api/openapi.json"))["paths"]
    operations = {
        operation["operationId"]
        for path, methods in paths.items()
        for operation in methods.values()
        if not (FOR_THE_APP.match(path) or FOR_THE_APP.match(operation["operationId"]))
    }

    assert operations == set(FIELDS)
    for root, field in (name.split(".") for name in FIELDS.values()):
        assert field in schema._schema.type_map[root].fields


def test_an_operation_counts_as_the_same_number_of_requests_in_both_apis():
    handlers = [
        handler
        for view in (route.callback.cls for route in urlpatterns if hasattr(route.callback, "cls"))
        for handler in vars(view).values()
        if hasattr(handler, "operation_name")
    ]
    rest = {handler.operation_name: handler.cost for handler in handlers}
    fields = FIELDS | {
        "export_player": "Query.playerExport",
        "import_record": "Mutation.importRecord",
    }

    def count_requests(name):
        root, field = name.split(".")
        document = parse(f"{{ ... on {root} {{ {field} }} }}")
        return max(1, check_size(schema, document, None, {}).cost // COST_OF_A_REQUEST)

    assert {name: count_requests(field) for name, field in fields.items()} == {
        name: rest[name] for name in fields
    }


def test_an_access_token_may_do_the_same_in_both_apis():
    opened = {name for name, field in FIELDS.items() if field in third_parties.FIELDS}

    # GraphQL can't stream a file.
    assert opened == third_parties.OPERATIONS.keys() - {"export_records"}
    for root, field in (name.split(".") for name in third_parties.FIELDS):
        assert field in schema._schema.type_map[root].fields


def test_a_table_from_invitation_to_resignation(ada, bob):
    requested = {"seats": [{"player": "ada"}, {"player": "bob"}], "setup": {"preset": "FIRST_GAME"}}
    game_id = ada.query(CREATE, input=requested)["createGame"]["id"]
    invitations = bob.query("{ me { games(invitedMe: true) { edges { node { id } } } } }")

    for mutation, status in (("joinGame", "ACTIVE"), ("resignGame", "SCORING")):
        answer = bob.query(
            f"mutation($id: ID!) {{ {mutation}(gameId: $id) {{ status }} }}", id=game_id
        )
        assert answer[mutation]["status"] == status

    assert invitations["me"]["games"]["edges"] == [{"node": {"id": game_id}}]
    past = ada.query(
        "query($id: ID!) { game: gameAt(gameId: $id, version: 1) { status } }", id=game_id
    )
    assert past["game"]["status"] == "WAITING"


@pytest.mark.parametrize(
    "changes",
    [{"seats": []}, {"turnSeconds": 1}, {"metadata": [1]}, {"setup": {"cards": ["WATER"]}}],
)
def test_input_is_checked_by_the_same_shapes(backend, changes):
    answer = backend.graphql(CREATE, input={"seats": [{}, {}]} | changes)

    assert graphql_code(answer) == "invalid_request"


@pytest.mark.parametrize(
    "mutation",
    [
        'putPlayer(id: "ada", input: {name: "\\u0000"}) { id }',
        'signUp(app: "\\u0000", name: "A") { token }',
        'createGame(input: {seats: [{}, {}], metadata: {a: "\\u0000"}}) { id }',
        "createGame(input: {seats: [{}, {}], metadata: {a: 1e999}}) { id }",
        'createGame(input: {seats: [{}, {}]}, idempotencyKey: "\\u0000") { id }',
    ],
)
def test_what_cannot_be_stored_is_refused_as_a_literal_too(backend, mutation):
    assert graphql_code(backend.graphql(f"mutation {{ {mutation} }}")) == "invalid_request"


@pytest.mark.parametrize("first", [1, 7])
def test_the_log_is_a_connection_of_fixed_cost(
    backend, ada, game, django_assert_num_queries, first
):
    ada.finish_turn(game)
    query = (
        "query($id: ID!, $n: Int) { log(gameId: $id, first: $n) { edges { node { version } } } }"
    )

    with django_assert_num_queries(4):  # The key, the game, its entries, their times.
        edges = backend.query(query, id=get_id(game), n=first)["log"]["edges"]

    assert [edge["node"]["version"] for edge in edges] == list(range(1, first + 1))


def test_players_rules_and_scores(backend, ada, bob):
    sections = " ".join(f"{{name: {name}}}" for name in ("TAVERN", "PADDOCK", "OASIS", "FARM"))

    data = backend.query(
        f"""{{ players(first: 1) {{ edges {{ node {{ id }} }} pageInfo {{ hasNextPage }} }}
        player(id: "ada") {{ name }} rules(language: "de-AT") {{ castles {{ title }} }}
        score(input: {{sections: [{sections}], goals: [], settlements: [["E4"]]}})
        {{ seats {{ gold }} }} }}"""
    )

    assert data == {
        "players": {"edges": [{"node": {"id": "bob"}}], "pageInfo": {"hasNextPage": True}},
        "player": {"name": "Ada"},
        "rules": {"castles": {"title": "Burgen"}},
        "score": {"seats": [{"gold": 3}]},
    }


def test_the_explorer_needs_no_credential_and_nothing_from_elsewhere(nobody):
    links = re.findall(
        r'(?:src|href)="(?!data:)([^"]+)"', nobody.get(f"{nobody.origin}/graphql").text
    )

    assert len(links) > 3
    assert all(
        link.startswith("/") and nobody.get(nobody.origin + link).is_success for link in links
    )
