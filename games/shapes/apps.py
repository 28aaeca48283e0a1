import re
from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool

from games.shapes.base import Input, Output
from games.shapes.fields import Id, no_repeats

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]{0,20}://([a-z0-9.-]{1,200}|\[[0-9a-f:]{2,39}\])(:\d{1,5})?")


def read_origin(text: str) -> str:
    """Spell an origin as a browser would send it."""
    origin = text.strip().lower().removesuffix("/")
    if not (origin.isascii() and _ORIGIN.fullmatch(origin)):
        raise ValueError("An origin is a scheme and a host with no path: https://play.example.com.")
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin)


class App(Output):
    """One customer's backend."""

    id: Id
    """The app's public id."""
    name: str
    """The app's name."""


class AppSettings(App):
    """An app, with what it lets clients do without its backend."""

    allow_guests: bool
    """Whether anyone may sign up as a guest."""
    origins: list[str]
    """The web sites whose pages may call the API."""
    clocks_paused: bool
    """Whether all of the app's clocks stand still."""


class AppSettingsInput(Input):
    """Changes to an app. What is left out stays."""

    allow_guests: StrictBool | None = None
    """Whether anyone may sign up as a guest."""
    clocks_paused: StrictBool | None = None
    """Stop all of the app's clocks during an outage of its own, or start them again."""
    origins: (
        Annotated[
            list[Annotated[str, AfterValidator(read_origin)]],
            Field(max_length=50),
            no_repeats("origin"),
        ]
        | None
    ) = None
    """All of the web sites whose pages may call the API, such as `https://play.example.com`."""
