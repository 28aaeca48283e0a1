"""The first steps and the examples of `/api/docs`. A test sends each example as it stands."""

import hashlib
from typing import Any

FIRST_STEPS = """
Kingdom Builder as a service: your app plays, and Kingdom keeps the rules, the secrets and the log.

## First steps

Follow each link, and press **Try it out** and then **Execute**. Its example works as it stands.

1. [Sign up](#/guests/sign_up) makes a guest. Press **Authorize**, and paste their `token`.
2. [Create game](#/games/create_game) seats them against a bot.
3. [Play](#/games/play) builds their first settlement.
4. [Get game](#/games/get_game) shows in `legal` all that they may do next.

A backend authorizes with an app key instead. The first `kingdom serve` printed the demo app's. With
a key, [Put player](#/players/put_player) creates Ada in step 1, and steps 3 and 4 need the `id`
from step 2's answer. `X-Player` says whom the app acts as.

Sets of names may grow, so expect values that you don't know.
""".strip()

_FIRST_GAME = [{"name": name} for name in ("tavern", "paddock", "oasis", "farm")]
_AT = "2026-01-31T12:00:00Z"
_BUILDS = [{"type": "build", "to": name} for name in ("E4", "F4", "E5")]

_RECORD = {
    "format": "kingdom-record",
    "format_version": 1,
    "rules_version": 1,
    "created_at": _AT,
    "status": "aborted",
    "end_reason": "aborted",
    "options": {},
    "setup": {"sections": _FIRST_GAME, "goals": ["fishermen", "knights", "merchants"]},
    "seats": [{}, {}],
    "seed": bytes(32).hex(),
    "commitment": hashlib.sha256(bytes(32)).hexdigest(),
    "cards": [],
    "log": [
        {"version": 1, "at": _AT, "type": "joined", "seat": 0, "by": "player"},
        {"version": 2, "at": _AT, "type": "aborted", "by": "app"},
    ],
}

# By operation. Tokens, keys and a time that is near are the reader's to fill in.
BODIES: dict[str, Any] = {
    "change_app": {"allow_guests": True, "chat": "phrases"},
    "put_config": {
        "settings": {"allow_guests": True, "chat": "phrases"},
        "ladders": [{"slug": "blitz", "name": "Blitz", "seats": 2, "turn_seconds": 60}],
        "scenarios": [{"slug": "first-steps", "name": "First steps", "turns": 1}],
    },
    "create_key": {"name": "Dashboard", "scopes": ["read"]},
    "put_player": {"name": "Ada"},
    "ban_player": {"reason": "Cheating"},
    "mute_player": {"reason": "Insults"},
    "change_report": {"status": "dismissed"},
    "put_ladder": {"name": "Blitz", "seats": 2, "turn_seconds": 60},
    "end_season": {"season": 1},
    "disqualify_from_challenge": {"player": "ada"},
    "disqualify_from_ladder": {"player": "ada"},
    "disqualify_from_tournament": {"player": "ada"},
    "change_player": {"name": "Ada Lovelace"},
    "issue_token": {"ttl_seconds": 3600},
    "create_access_token": {"name": "My terminal client", "scope": "play"},
    "sign_up": {"app": "demo", "name": "Gus"},
    "change_me": {"name": "Gustav"},
    "create_session": {"refresh_token": "kd_refresh_ and the rest, from Sign up"},
    "link_identity": {"id_token": "From one of the app's identity providers"},
    "create_game": {
        "seats": [{"player": "ada"}, {"bot": "easy"}],
        "setup": {"preset": "first_game", "cards": ["grass"]},
    },
    "play": {"actions": [*_BUILDS, {"type": "end_turn"}]},
    "mark_seen": {"version": 3},
    "change_game": {"metadata": {"league": "spring"}},
    "add_bots": {"bot": "medium"},
    "send_message": {"phrase": "good_luck"},
    "create_link": {"path": "/events/stream"},
    "create_report": {"player": "ada", "reason": "name"},
    "create_ticket": {"seats": 2, "bots_after_seconds": 10},
    "create_challenge": {
        "bots": ["medium"],
        "opens_at": "2099-01-01T00:00:00Z",
        "closes_at": "2099-01-02T00:00:00Z",
    },
    "create_tournament": {"name": "Spring cup", "seats": 2, "rounds": 3, "turn_seconds": 120},
    "put_scenario": {
        "name": "First steps",
        "bots": ["easy"],
        "turns": 1,
        "stars": [3, 5, 6],
        "setup": {
            "preset": "first_game",
            "cards": ["grass"],
            "start": [{"settlements": ["E4", "F4"]}, {"settlements": []}],
        },
    },
    "add_friend": {"player": "ada"},
    "put_device": {"language": "de", "fcm_token": "From Firebase's SDK on the device"},
    "change_notifications": {"message": False},
    "put_firebase": {
        "project_id": "my-game",
        "client_email": "From the service account's key file",
        "private_key": "From the same file",
    },
    "set_vacation": {"until": "A time in the next days, such as 2026-01-31T12:00:00Z"},
    "put_data": {"value": {"sound": False}},
    "put_player_data": {"value": 100},
    "put_notification_texts": {
        "texts": [{"type": "turn.started", "title": "À toi de jouer", "body": "Construis !"}]
    },
    "retry_game": {"version": 3},
    "score_position": {
        "sections": _FIRST_GAME,
        "goals": ["knights"],
        "settlements": [["E4", "F4"], ["A7"]],
    },
    "import_record": _RECORD,
    "upload_game": {"record": _RECORD, "seat": 0},
    "create_webhook": {"url": "https://hooks.invalid/kingdom", "events": ["game.finished"]},
    "change_webhook": {"events": ["turn.started", "game.finished"]},
    "rotate_webhook_secret": {"overlap_seconds": 3600},
    "redeliver_since": {"since": _AT, "failed_only": True},
}
_NAMES = {"slug": "first-steps", "key": "settings", "device_id": "phone", "language": "fr"}
# These are tried as Ada, by an app key.
AS_A_PLAYER = {
    *("play", "get_game", "get_hint", "mark_seen", "send_message", "resign_game", "create_ticket"),
    *("attempt_challenge", "join_tournament", "leave_tournament"),
    *("start_scenario", "retry_game", "upload_game", "put_data", "change_notifications"),
}


def add_examples(result: dict[str, Any], **unused: object) -> dict[str, Any]:
    for methods in result["paths"].values():
        for described in methods.values():
            name = described["operationId"]
            for content in described.get("requestBody", {}).get("content", {}).values():
                content["example"] = BODIES[name]
            for parameter in described.get("parameters", ()):
                # The page fills a parameter in with any example of its schema.
                parameter["schema"].pop("examples", None)
                is_player = parameter["name"] == "X-Player" and name in AS_A_PLAYER
                if is_player or parameter["name"] == "player_id":
                    parameter["example"] = "ada"
                elif parameter["name"] == "key" and name.endswith("_player_data"):
                    parameter["example"] = "coins"
                elif parameter["name"] == "dry_run":
                    # Trying the example out must not replace all that the app has.
                    parameter["example"] = True
                elif parameter["name"] in _NAMES:
                    parameter["example"] = _NAMES[parameter["name"]]
    return result | {"info": result["info"] | {"description": FIRST_STEPS}}
