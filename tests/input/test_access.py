"""Who may do what: every REST route and root GraphQL field, tried by every kind of outsider."""

import re
from typing import NamedTuple

import pytest
from django.urls import resolve

from api.graphql.schema import schema
from api.http.permissions import IsAppKey, MayWrite, OwnsAccount, Public
from api.rest.urls import urlpatterns
from config import urls
from games.accounts.apps import issue_key, revoke_key
from games.models import App, Game
from tests.input.asking import ask_by_graphql, ask_by_rest
from tests.support.client import ok

# Each row is a request that its owner gets through, and what the others get for the same request:
# nobody; another app, which has an Ada too; Cy, another player of this app; a read-only token of
# Ada's; and a revoked key. `own` is a success that shows nothing of Ada's or of her app's.
REST = """
request                                                owner  nobody app  player reader revoked
GET /app                                               app    401    own  403    403    401
PATCH /app                                             app    401    own  403    403    401
GET /app/config                                        app    401    own  403    403    401
PUT /app/config                                        app    401    own  403    403    401
GET /app/keys                                          app    401    own  403    403    401
POST /app/keys                                         app    401    own  403    403    401
DELETE /app/keys/{key}                                 app    401    404  403    403    401
GET /app/usage                                         app    401    own  403    403    401
GET /app/insights                                      app    401    own  403    403    401
POST /guests                                           app    ok     ok   ok     ok     ok
GET /players                                           app    401    own  403    403    401
GET /players/{bob}                                     app    401    404  ok     ok     401
PUT /players/{bob}                                     app    401    own  403    403    401
DELETE /players/{bob}                                  app    401    own  403    403    401
POST /players/{bob}/tokens                             app    401    404  403    403    401
DELETE /players/{bob}/tokens                           app    401    404  403    403    401
GET /players/{bob}/export                              app    401    404  403    403    401
GET /players/{bob}/stats                               app    401    404  ok     ok     401
GET /leaderboard                                       ada    401    own  ok     ok     401
GET /me                                                ada    401    own  own    ok     401
POST /me/token                                         guest  401    403  403    403    401
DELETE /me/token                                       guest  401    403  own    ok     401
POST /sessions                                         app    ok     ok   ok     ok     ok
PATCH /me                                              ada    401    own  ok     403    401
GET /me/friends                                        ada    401    own  own    ok     401
POST /me/friends                                       ada    401    404  ok     403    401
DELETE /me/friends/{bob}                               ada    401    404  own    403    401
POST /me/friend_code                                   ada    401    own  own    403    401
PUT /players/{bob}/friends/{dan}                       app    401    404  403    403    401
DELETE /players/{bob}/friends/{dan}                    app    401    404  403    403    401
GET /me/devices                                        ada    401    own  own    ok     401
PUT /me/devices/{device}                               ada    401    403  own    403    401
DELETE /me/devices/{device}                            ada    401    own  own    403    401
GET /me/notifications                                  ada    401    own  own    ok     401
PATCH /me/notifications                                ada    401    own  own    403    401
GET /app/firebase                                      app    401    404  403    403    401
PUT /app/firebase                                      app    401    own  403    403    401
DELETE /app/firebase                                   app    401    own  403    403    401
GET /me/vacation                                       ada    401    own  own    ok     401
PUT /me/vacation                                       ada    401    own  own    403    401
DELETE /me/vacation                                    ada    401    own  own    403    401
GET /me/data                                           ada    401    own  own    ok     401
GET /players/{bob}/data/{coins}                        app    401    404  403    403    401
PUT /players/{bob}/data/{coins}                        app    401    404  403    403    401
DELETE /players/{bob}/data/{coins}                     app    401    404  403    403    401
GET /app/notification_texts                            app    401    own  403    403    401
GET /app/notification_texts/{language}                 app    401    404  403    403    401
PUT /app/notification_texts/{language}                 app    401    own  403    403    401
DELETE /app/notification_texts/{language}              app    401    own  403    403    401
GET /me/data/{data}                                    ada    401    404  404    ok     401
PUT /me/data/{data}                                    ada    401    own  own    403    401
DELETE /me/data/{data}                                 ada    401    own  own    403    401
GET /invites/{code}                                    ada    401    404  ok     ok     401
DELETE /me                                             guest  401    403  403    403    401
GET /me/export                                         guest  401    403  403    403    401
POST /me/identities                                    guest  401    403  403    403    401
GET /me/identities                                     guest  401    403  403    403    401
DELETE /me/identities/{identity}                       guest  401    403  403    403    401
GET /me/sessions                                       guest  401    403  403    403    401
DELETE /me/sessions/{own_session}                      guest  401    403  403    403    401
DELETE /me/sessions                                    guest  401    403  403    403    401
GET /me/access_tokens                                  ada    401    own  own    403    401
POST /me/access_tokens                                 ada    401    403  403    403    401
DELETE /me/access_tokens/{access_token}                ada    401    404  404    403    401
GET /me/blocks                                         ada    401    own  own    ok     401
PUT /me/blocks/{bob}                                   ada    401    404  own    403    401
DELETE /me/blocks/{bob}                                ada    401    own  own    403    401
PATCH /players/{bob}                                   app    401    404  403    403    401
PUT /players/{bob}/ban                                 app    401    404  403    403    401
DELETE /players/{bob}/ban                              app    401    404  403    403    401
PUT /players/{bob}/mute                                app    401    404  403    403    401
DELETE /players/{bob}/mute                             app    401    404  403    403    401
POST /players/{bob}/void_games                         app    401    404  403    403    401
PATCH /reports/{report}                                app    401    404  403    403    401
GET /ladders                                           ada    401    own  own    ok     401
GET /ladders/{ladder}                                  ada    401    404  own    ok     401
PUT /ladders/{ladder}                                  app    401    own  403    403    401
POST /ladders/{ladder}/end                             app    401    404  403    403    401
POST /ladders/{ladder}/cancel                          app    401    404  403    403    401
POST /ladders/{ladder}/disqualify                      app    401    404  403    403    401
POST /challenges/{challenge}/cancel                    app    401    404  403    403    401
POST /challenges/{challenge}/disqualify                app    401    404  403    403    401
POST /tournaments/{tournament}/disqualify              app    401    404  403    403    401
GET /reports                                           app    401    own  403    403    401
POST /reports                                          ada    401    404  404    403    401
GET /games/{active}/messages                           ada    401    404  404    ok     401
POST /games/{active}/messages                          ada    401    404  404    403    401
GET /games                                             ada    401    own  own    ok     401
POST /games                                            ada    401    404  403    403    401
GET /games/{active}                                    ada    401    404  404    ok     401
PATCH /games/{active}                                  app    401    404  403    403    401
DELETE /games/{ended}                                  app    401    404  403    403    401
POST /games/{active}/actions                           ada    401    404  404    403    401
GET /games/{active}/log                                ada    401    404  404    ok     401
GET /games/{active}/stream                             ada    401    404  404    ok     401
POST /games/{waiting}/join                             ada    401    404  404    403    401
POST /games/{waiting}/leave                            ada    401    404  404    403    401
POST /games/{active}/resign                            ada    401    404  404    403    401
POST /games/{timed}/time_out                           app    401    404  403    403    401
POST /games/{waiting}/abort                            ada    401    404  404    403    401
POST /games/{ended}/rematch                            ada    401    404  404    403    401
POST /games/{waiting}/bots                             ada    401    404  404    403    401
POST /games/{active}/seen                              ada    401    404  404    403    401
GET /games/{ended}/record                              ada    401    404  404    ok     401
GET /games/{active}/hint                               ada    401    404  404    ok     401
GET /games/{ended}/review                              ada    401    404  404    ok     401
GET /games/{active}/board.svg                          ada    401    404  404    ok     401
GET /records                                           ada    401    403  own    ok     401
POST /records                                          app    401    own  403    403    401
POST /invites/{code}/join                              ada    401    404  ok     403    401
GET /tickets                                           ada    401    own  own    ok     401
POST /tickets                                          ada    401    own  own    403    401
GET /tickets/{ticket}                                  ada    401    404  404    ok     401
DELETE /tickets/{ticket}                               ada    401    404  404    403    401
GET /players/{bob}/ratings                             app    401    404  ok     ok     401
GET /challenges                                        ada    401    own  own    ok     401
POST /challenges                                       app    401    own  403    403    401
GET /challenges/{challenge}                            ada    401    404  own    ok     401
POST /challenges/{challenge}/attempts                  ada    401    404  ok     403    401
GET /challenges/{challenge}/leaderboard                ada    401    404  own    ok     401
GET /tournaments                                       ada    401    own  own    ok     401
POST /tournaments                                      app    401    own  403    403    401
GET /tournaments/{tournament}                          ada    401    404  own    ok     401
POST /tournaments/{tournament}/join                    ada    401    404  own    403    401
POST /tournaments/{tournament}/leave                   ada    401    404  own    403    401
POST /tournaments/{tournament}/start                   app    401    404  403    403    401
POST /tournaments/{tournament}/cancel                  app    401    404  403    403    401
GET /tournaments/{tournament}/standings                ada    401    404  ok     ok     401
POST /me/games                                         ada    401    own  ok     403    401
POST /games/{ended}/retry                              ada    401    404  404    403    401
GET /scenarios                                         ada    401    own  own    ok     401
GET /scenarios/{scenario}                              ada    401    404  own    ok     401
PUT /scenarios/{scenario}                              app    401    own  403    403    401
DELETE /scenarios/{scenario}                           app    401    404  403    403    401
POST /scenarios/{scenario}/games                       ada    401    404  ok     403    401
POST /score                                            ada    401    own  own    ok     401
GET /rules                                             ada    401    own  own    ok     401
POST /links                                            ada    401    404  404    ok     401
GET /events                                            ada    401    own  own    ok     401
GET /events/stream                                     ada    401    own  own    ok     401
GET /webhooks                                          app    401    own  403    403    401
POST /webhooks                                         app    401    own  403    403    401
GET /webhooks/{webhook}                                app    401    404  403    403    401
PATCH /webhooks/{webhook}                              app    401    404  403    403    401
DELETE /webhooks/{webhook}                             app    401    404  403    403    401
POST /webhooks/{webhook}/rotate                        app    401    404  403    403    401
POST /webhooks/{webhook}/test                          app    401    404  403    403    401
POST /webhooks/{webhook}/redeliver                     app    401    404  403    403    401
GET /webhooks/{webhook}/deliveries                     app    401    404  403    403    401
POST /webhooks/{webhook}/deliveries/{delivery}/redeliver  app 401    404  403    403    401
"""
GRAPHQL = """
request                                                owner  nobody app  player reader revoked
query me {id games {edges {node {id}}}}                ada    401    own  own    ok     401
query player(id: $bob) {name}                          app    401    404  ok     ok     401
query players {edges {node {name}}}                    app    401    own  403    403    401
query stats(playerId: $bob) {games}                    app    401    404  ok     ok     401
query leaderboard {edges {node {player {name}}}}       ada    401    own  ok     ok     401
query games {edges {node {id}}}                        ada    401    own  own    ok     401
query game(id: $active) {id}                           ada    401    404  404    ok     401
query gameAt(gameId: $active, version: 1) {board}      ada    401    404  404    ok     401
query preview(gameId: $active, actions: $build) {board} ada   401    404  404    403    401
query node(id: $active) {id}                           ada    401    own  own    ok     401
query events {edges {node {data {game}}}}              ada    401    own  own    ok     401
query log(gameId: $active) {edges {cursor}}            ada    401    404  404    ok     401
query record(gameId: $ended)                           ada    401    404  404    ok     401
query boardSvg(gameId: $active)                        ada    401    404  404    ok     401
query hint(gameId: $active) {__typename}               ada    401    404  404    ok     401
query review(gameId: $ended) {__typename}              ada    401    404  404    ok     401
query ticket(id: $ticket) {id}                         ada    401    404  404    ok     401
query tickets {edges {node {id}}}                      ada    401    own  own    ok     401
query rules {goals {name}}                             ada    401    own  own    ok     401
query score(input: $position) {seats {gold}}           ada    401    own  own    ok     401
mutation signUp(app: $app, name: "Gus") {token}        app    ok     ok   ok     ok     ok
mutation renewToken {token}                            guest  401    403  403    403    401
mutation revokeToken                                   guest  401    403  own    ok     401
mutation putPlayer(id: $bob, input: {name: "B"}) {id}  app    401    own  403    403    401
mutation issueToken(playerId: $bob) {token}            app    401    404  403    403    401
mutation revokeTokens(playerId: $bob)                  app    401    404  403    403    401
mutation erasePlayer(id: $bob)                         app    401    own  403    403    401
mutation createGame(input: $table) {id}                ada    401    404  403    403    401
mutation play(gameId: $active, actions: $build) {id}   ada    401    404  404    403    401
mutation joinGame(gameId: $waiting) {id}               ada    401    404  404    403    401
mutation joinByCode(code: $code) {id}                  ada    401    404  ok     403    401
mutation leaveGame(gameId: $waiting) {id}              ada    401    404  404    403    401
mutation resignGame(gameId: $active) {id}              ada    401    404  404    403    401
mutation timeOutGame(gameId: $timed) {id}              app    401    404  403    403    401
mutation abortGame(gameId: $waiting) {id}              ada    401    404  404    403    401
mutation rematch(gameId: $ended) {id}                  ada    401    404  404    403    401
mutation addBots(gameId: $waiting) {id}                ada    401    404  404    403    401
mutation markSeen(gameId: $active, version: 1) {id}    ada    401    404  404    403    401
mutation importRecord(record: $record) {id}            app    401    own  403    403    401
mutation createTicket {id}                             ada    401    own  own    403    401
mutation cancelTicket(id: $ticket) {id}                ada    401    404  404    403    401
mutation createLink(input: $link) {url}                ada    401    404  404    ok     401
query insights {countedSince}                          app    401    own  403    403    401
query app {chat}                                       app    401    own  403    403    401
query myExport                                         guest  401    403  403    403    401
query playerExport(id: $bob)                           app    401    404  403    403    401
query blocks {edges {node {name}}}                     ada    401    own  own    ok     401
query reports {edges {node {reporter {name}}}}         app    401    own  403    403    401
mutation changeApp(input: {chat: OFF}) {chat}          app    401    own  403    403    401
mutation changeMe(input: {name: "G"}) {id}             guest  401    403  403    403    401
mutation changePlayer(id: $bob, input: {}) {id}        app    401    404  403    403    401
mutation createSession(input: $session) {token}        app    ok     ok   ok     ok     ok
mutation linkIdentity(input: $proof) {id}              guest  401    403  403    403    401
query identities {totalCount}                          guest  401    403  403    403    401
mutation unlinkIdentity(id: $identity)                 guest  401    403  403    403    401
query sessions {totalCount}                            guest  401    403  403    403    401
mutation revokeSession(id: $own_session)               guest  401    403  403    403    401
mutation revokeSessions                                guest  401    403  403    403    401
query accessTokens {edges {node {name}}}               ada    401    own  own    403    401
mutation createAccessToken(input: {name: "B", scope: PLAY}) {id} ada 401 403 403 403    401
mutation revokeAccessToken(id: $access_token)          ada    401    404  404    403    401
mutation eraseMe                                       guest  401    403  403    403    401
mutation banPlayer(id: $bob)                           app    401    404  403    403    401
mutation unbanPlayer(id: $bob)                         app    401    404  403    403    401
mutation mutePlayer(id: $bob)                          app    401    404  403    403    401
mutation unmutePlayer(id: $bob)                        app    401    404  403    403    401
mutation voidGames(playerId: $bob)                     app    401    404  403    403    401
mutation changeReport(id: $reported, input: {status: DISMISSED}) {id} app 401 404 403 403 401
query ladders {edges {node {standing {rank}}}}         ada    401    own  own    ok     401
query ladder(slug: $ladder) {standing {rank}}          ada    401    404  own    ok     401
mutation putLadder(slug: $ladder, input: $queue) {slug} app   401    own  403    403    401
mutation endSeason(slug: $ladder, input: {season: 1}) {slug} app 401 404  403    403    401
mutation cancelLadder(slug: $ladder) {slug}            app    401    404  403    403    401
mutation disqualifyFromLadder(slug: $ladder, input: {player: "ada"}) {slug} app 401 404 403 403 401
mutation cancelChallenge(id: $challenge) {id}          app    401    404  403    403    401
mutation disqualifyFromChallenge(id: $challenge, playerId: "ada") {id} app 401 404 403 403 401
mutation disqualifyFromTournament(id: $tournament, playerId: "ada") {id} app 401 404 403 403 401
mutation blockPlayer(id: $bob)                         ada    401    404  own    403    401
mutation unblockPlayer(id: $bob)                       ada    401    own  own    403    401
mutation createReport(input: $report) {id}             ada    401    404  404    403    401
mutation sendMessage(gameId: $active, input: $said) {id} ada    401    404  404    403    401
query ratingChanges(playerId: $bob) {totalCount}       app    401    404  ok     ok     401
query challenges {edges {node {attempt {game}}}}       ada    401    own  own    ok     401
query challenge(id: $challenge) {attempt {game}} ada    401    404  own    ok     401
mutation createChallenge(input: $deal) {id}            app    401    own  403    403    401
mutation attemptChallenge(id: $challenge) {id}         ada    401    404  ok     403    401
query tournaments {edges {node {id}}}                  ada    401    own  own    ok     401
query tournament(id: $tournament) {standings {__typename}} ada    401    404  own    ok     401
mutation createTournament(input: $cup) {id}            app    401    own  403    403    401
mutation joinTournament(id: $tournament) {id}          ada    401    404  own    403    401
mutation leaveTournament(id: $tournament) {id}         ada    401    404  own    403    401
mutation startTournament(id: $tournament) {id}         app    401    404  403    403    401
mutation cancelTournament(id: $tournament) {id}        app    401    404  403    403    401
mutation uploadGame(record: $record, seat: 0) {id}     ada    401    own  ok     403    401
mutation retryGame(gameId: $ended, input: {version: 3}) {id} ada 401 404  404    403    401
query scenarios {edges {node {slug}}}                  ada    401    own  own    ok     401
query scenario(slug: $scenario) {best {gold}}          ada    401    404  own    ok     401
mutation putScenario(slug: $scenario, input: {name: "S"}) {slug} app 401 own 403 403    401
mutation deleteScenario(slug: $scenario)               app    401    404  403    403    401
mutation startScenario(slug: $scenario) {id}           ada    401    404  ok     403    401
query friends {edges {node {player {name}}}}           ada    401    own  own    ok     401
mutation addFriend(input: {player: $bob}) {status}     ada    401    404  own    403    401
mutation removeFriend(id: $bob)                        ada    401    404  own    403    401
mutation replaceFriendCode {name}                      ada    401    own  own    403    401
mutation setFriendship(id: $bob, friendId: "dan")      app    401    404  403    403    401
mutation removeFriendship(id: $bob, friendId: "dan")   app    401    404  403    403    401
query devices {totalCount}                             ada    401    own  own    ok     401
mutation putDevice(id: $device, input: {fcmToken: "x"}) {id} ada 401 403  own    403    401
mutation deleteDevice(id: $device)                     ada    401    own  own    403    401
query notifications {turn}                             ada    401    own  own    ok     401
mutation changeNotifications(input: {turn: false}) {turn} ada 401    own  own    403    401
query firebase {projectId}                             app    401    404  403    403    401
mutation putFirebase(input: $account) {projectId}      app    401    own  403    403    401
mutation deleteFirebase                                app    401    own  403    403    401
query vacation {until}                                 ada    401    own  own    ok     401
mutation setVacation(input: $away) {until}             ada    401    own  own    403    401
mutation endVacation                                   ada    401    own  own    403    401
query dataKeys {totalCount}                            ada    401    own  own    ok     401
query data(key: $data) {value}                         ada    401    404  404    ok     401
mutation putData(key: $data, value: 1) {key}           ada    401    own  own    403    401
mutation deleteData(key: $data)                        ada    401    own  own    403    401
query playerData(playerId: $bob, key: $coins) {value}  app    401    404  403    403    401
mutation putPlayerData(playerId: $bob, key: $coins, value: 1) {key} app 401 404 403 403 401
mutation deletePlayerData(playerId: $bob, key: $coins) app    401    404  403    403    401
query notificationTexts {edges {node {texts {title}}}} app    401    own  403    403    401
mutation putNotificationTexts(language: "fr", input: $texts) {language} app 401 own 403 403 401
mutation deleteNotificationTexts(language: "fr")       app    401    own  403    403    401
query invite(code: $code) {game}                       ada    401    404  ok     ok     401
subscription events {data {game}}                      ada    401    own  own    ok     401
subscription game(gameId: $active) {id}                ada    401    404  404    ok     401
subscription gameLog(gameId: $active) {version}        ada    401    404  404    ok     401
subscription myGames {game {id}}                       ada    401    own  own    ok     401
"""
# Outside the API no key or token counts, so all get the status that is given here.
PAGES = {
    "/": 404,
    "/admin": 302,
    "/admin/": 302,
    "/api/client.tgz": 200,
    "/api/docs": 200,
    "/api/engine.zip": 200,
    "/api/openapi.json": 200,
    "/graphql": 200,
    "/healthz": 200,
    "/metrics": 401,
    "/readyz": 200,
}
# The scopes with which a key alone gets through a request that is the app's. The first pattern
# that matches the request decides. A player's request needs `play`, as X-Player does.
SCOPES = {
    r"^POST /(guests|sessions)|signUp|createSession": "read play moderate manage",
    r"^GET /players/{bob}(/stats|/ratings)?$|^query (player|stats|ratingChanges)\(": (
        "read play moderate manage"
    ),
    r"^GET /app/insights|^query insights": "read",
    r"^GET /reports|^query reports": "read moderate",
    r"^GET /players|^query player": "read play moderate",
    r"^GET |^query ": "read manage",
    r"(?i)ban|mute|void|report|disqualify": "moderate",
    r"(?i)player|game|record|token|friendship": "play",
    r"": "manage",
}
# What the public gets. The first pattern that matches decides. Where none does, it gets the same
# as nobody, so a new route or field has to be closed to it.
PUBLIC = {
    r"^GET /games/{\w+}(/log|/stream|/record|/board.svg)?$": "404",
    r"^(query|subscription) (game|gameAt|gameLog|log|record|boardSvg)\(": "404",
    r"^GET /(rules|games|records|leaderboard|players/[^/]+(/stats|/ratings)?)$": "own",
    r"^query (rules|games|node|leaderboard|player|stats|ratingChanges)\b": "own",
    r"^GET /tournaments/{tournament}/standings": "ok",
    r"^(GET /|query )(ladder|challenge|tournament)": "own",
}
# All that Ada's access token gets through, unless it is for the app key alone. The rest gets a 403.
ACCESS_TOKEN = (
    r"^\w+ /(games|invites|tickets|ladders|challenges|tournaments|scenarios|events|links)\b",
    r"^GET /(me|rules|records|leaderboard|players/[^/]+(/stats|/ratings)?)$",
    r"^POST /(score|guests|sessions)$|^DELETE /me/token$",
    r"^query (me|player|stats|ratingChanges|leaderboard|rules|score|node|events|invite)\b",
    r"^query (games?|gameAt|preview|log|record|boardSvg|hint|review)\b",
    r"^query (ticket|ladder|challenge|tournament|scenario)s?\b",
    r"^mutation ((create|join|leave|resign|abort|retry)Game|joinByCode|rematch|addBots)\b",
    r"^mutation (play|markSeen|sendMessage|createLink|revokeToken|signUp|createSession)\b",
    r"^mutation ((create|cancel)Ticket|attemptChallenge|(join|leave)Tournament|startScenario)\b",
    r"^subscription (events|game|gameLog|myGames)\b",
)
OUTSIDERS = ("nobody", "app", "player", "reader", "revoked")


class Rule(NamedTuple):
    request: str
    owner: str
    outcomes: dict[str, str]


def read_rules(table):
    rows = [line.rsplit(maxsplit=6) for line in table.strip().splitlines()[1:]]
    return [Rule(row[0], row[1], dict(zip(OUTSIDERS, row[2:], strict=True))) for row in rows]


def find_public_outcome(request, outcomes):
    return next((PUBLIC[each] for each in PUBLIC if re.search(each, request)), outcomes["nobody"])


def find_access_tokens_outcome(request, owner, outcomes):
    is_for_the_app = owner == "app" and outcomes["player"] == "403"
    is_listed = any(re.search(each, request) for each in ACCESS_TOKEN)
    return "ok" if is_listed and not is_for_the_app else "403"


@pytest.fixture
def walk(world, undone, nobody, backend, stranger, ada, guest, monkeypatch):
    """Makes each rule's request as its owner and each outsider, and lists what broke the rule."""
    monkeypatch.setattr("games.accounts.sightings.note", lambda caller: None)
    key, secret = issue_key(App.objects.get(slug=world.app))
    revoked = nobody.using(secret)
    revoked.read("/me")
    revoke_key(key)
    ok(stranger.put("/players/ada", json={"name": "Namesake"}), 201)
    owners = {"app": backend, "ada": ada, "guest": guest}
    outsiders = {
        "nobody": nobody,
        "public": nobody.visiting(world.app),
        "access token": nobody.using(world.access_secret),
        "player": backend.with_token("cy"),
        "reader": backend.with_token("ada", scope="read"),
    }
    private = [world.active, world.waiting, world.ended, world.ticket, world.webhook, '"Ada"']
    private.append(world.attempt)

    def look():
        return [backend.read(path) for path in ("/app", "/players", "/games", "/webhooks")] + [
            ada.read(f"/me{path}")
            for path in (
                "",
                "/access_tokens",
                "/blocks",
                "/friends",
                "/devices",
                "/notifications",
                "/vacation",
                "/data",
            )
        ]

    def try_as(caller, ask, request, expected):
        with undone():
            status, text = ask(caller, request)
            if status >= 300:
                return str(status)
            is_own = expected == "own" and not any(fact in text for fact in private)
            return "own" if is_own and look() == before else "ok"

    limited = {
        scope: nobody.using(issue_key(App.objects.get(slug=world.app), "", [scope])[1])
        for scope in ("read", "play", "moderate", "manage")
    }

    def list_scope_trials(ask, request, owner, outcomes):
        needed = next(SCOPES[pattern] for pattern in SCOPES if re.search(pattern, request)).split()
        as_full_key = owner != "app" and try_as(backend, ask, request, "ok")
        for scope, key in limited.items():
            if owner == "app":
                yield scope, key, "ok" if scope in needed else "403"
                continue
            is_refused = scope != "play" and outcomes["reader"] == "403"
            yield scope, key, "403" if is_refused else as_full_key
            if scope != "play":
                yield f"{scope} with X-Player", key.acting_as("ada"), "403"
            elif owner == "ada":
                yield f"{scope} with X-Player", key.acting_as("ada"), "ok"

    def run(table, ask):
        broken = []
        for request, owner, outcomes in read_rules(table):
            keys = {"app": stranger, "revoked": revoked}
            if owner != "app":
                keys = {name: client.acting_as("ada") for name, client in keys.items()}
            callers = {"owner": owners[owner], **outsiders, **keys}
            more = {"owner": "ok", "public": find_public_outcome(request, outcomes)}
            more["access token"] = find_access_tokens_outcome(request, owner, outcomes)
            trials = [(name, callers[name], o) for name, o in (more | outcomes).items()]
            trials += list_scope_trials(ask, request, owner, outcomes)
            for name, caller, expected in trials:
                if (found := try_as(caller, ask, request, expected)) != expected:
                    broken.append(f"{request} as {name}: {found}, not {expected}")
        return broken

    before = look()
    return run


def test_every_rest_route_has_a_rule():
    routes = [
        f"{method} /{re.sub(r'[(].*?[)]', '{}', str(route.pattern))[1:-3]}".replace("\\", "")
        for route in urlpatterns
        for method in set(route.callback.cls().allowed_methods) - {"HEAD", "OPTIONS"}
    ]
    ruled = [re.sub(r"{\w+}", "{}", rule.request) for rule in read_rules(REST)]

    assert sorted(ruled) == sorted(routes)


def test_every_rest_rule_is_what_its_views_permission_says():
    """The other outcomes depend on whose game or row it is."""
    for request, owner, outcomes in read_rules(REST):
        method, path = re.sub(r"{\w+}", "x", request).split()
        handler = resolve(f"/api/v1{path}").func.cls.get_handler(method)
        declared = {base for kind in handler.permission_classes for base in kind.__mro__}

        assert (not declared) == (outcomes["nobody"] == "ok"), request
        is_public = find_public_outcome(request, outcomes) != outcomes["nobody"]
        assert (Public in declared) == is_public, request
        assert not is_public or method == "GET", request
        assert (IsAppKey in declared) == (owner == "app" and outcomes["player"] == "403"), request
        assert bool({IsAppKey, MayWrite} & declared) == (outcomes["reader"] == "403"), request
        assert (OwnsAccount in declared) == (owner == "guest" and outcomes["player"] == "403"), (
            request
        )


def test_every_root_graphql_field_has_a_rule():
    fields = [
        (kind, name)
        for kind in ("query", "mutation", "subscription")
        for name in getattr(schema._schema, f"{kind}_type").fields
    ]
    ruled = [tuple(re.findall(r"\w+", rule.request)[:2]) for rule in read_rules(GRAPHQL)]

    assert sorted(ruled) == sorted(fields)


def test_every_page_has_a_rule():
    unruled = [
        str(route.pattern)
        for route in urls.urlpatterns
        if not any(route.pattern.match(path[1:]) for path in PAGES)
    ]

    assert unruled == ["api/v1/"]


def test_no_credential_opens_a_page(nobody, backend, ada, settings):
    settings.KINGDOM_METRICS_TOKEN = "the operator's"
    for caller in (nobody, backend, ada, backend.with_token("ada", scope="read")):
        assert {path: caller.get(caller.origin + path).status_code for path in PAGES} == PAGES


def test_every_rest_route_keeps_its_rule(walk, world, find_body):
    assert walk(REST, ask_by_rest(world, find_body)) == []


def test_every_root_graphql_field_keeps_its_rule(walk, world, find_body):
    assert walk(GRAPHQL, ask_by_graphql(world, find_body)) == []


@pytest.mark.parametrize(
    ("table", "make_ask"), [(REST, ask_by_rest), (GRAPHQL, ask_by_graphql)], ids=["REST", "GraphQL"]
)
def test_the_public_reads_public_games_until_the_app_turns_it_off(
    table, make_ask, world, find_body, nobody, backend
):
    Game.objects.update(visibility="public")
    ask, public = make_ask(world, find_body), nobody.visiting(world.app)
    rules = read_rules(table)
    requests = [r.request for r in rules if find_public_outcome(r.request, r.outcomes) == "404"]

    assert {ask(public, request)[0] for request in requests} == {200}
    ok(backend.patch("/app", json={"public_api": False}))
    assert {ask(public, request)[0] for request in requests} == {403}
