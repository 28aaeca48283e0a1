"""Arguments that several fields take."""

from typing import Annotated, Any

import strawberry


def about(description: str) -> Any:
    return strawberry.argument(description=description)


GameId = Annotated[strawberry.ID, about("The game's id.")]
PlayerId = Annotated[strawberry.ID, about("The id that the app gave the player.")]
IdempotencyKey = Annotated[
    str | None, about("A repeat with the same key changes nothing, and gets the same answer.")
]

FriendsOnly = Annotated[bool | None, about("Only the caller and their friends.")]
