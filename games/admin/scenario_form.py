"""The scenario editor's fields, and the way between them and a scenario's definition."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models.fields.json import KT

from engine.bots import BotLevel
from engine.errors import Refusal
from engine.formats.setups import MAX_TURNS
from engine.hexes import name_all
from engine.setup import GOALS_IN_PLAY, MAX_SEATS, SECTIONS_IN_PLAY
from engine.stars import MAX_STARS
from games.admin.forms import Confirmation, ListField, SeveralField
from games.admin.refusals import show_refusal
from games.common.errors import Fault, Problem
from games.models import App, Scenario
from games.rulebook.catalogue import Rules, get_rules
from games.scenarios.keeping import deal, prepare_scenario
from games.scenarios.shapes import ScenarioInput

Json = dict[str, Any]

NEW = {"setup": {"preset": "first_game", "cards": ["grass"]}, "turns": 1, "draft": True}
QUARTERS = ("Top left", "Top right", "Bottom left", "Bottom right")
SEATS = ("The player", *(f"Opponent {number}" for number in range(1, MAX_SEATS)))
_RANDOM = ("", "Drawn at random")
_SETUP = ("sections", "goals", "exclude_goals", "cards", "expansions", "nomads", "start", "seed")
_LISTING = ("name", "draft", "position", "requires", "hints")
# The fields behind each part of a definition that has several. Their names end in a number.
_MADE_OF = {
    "sections": ("section", "rotated"),
    "goals": ("goal",),
    "bots": ("bot",),
    "stars": ("star",),
    "start": ("settlements", "tiles", "supply", "bot"),
    "texts": ("language", "title", "text"),
}


class WordsField(ListField):
    """Commas or spaces divide them."""

    def to_python(self, value: Any) -> Any:
        return [word for item in super().to_python(value) for word in item.split()]


class TextField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> Any:
        """A browser sends each line break as two characters."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ScenarioForm(Confirmation):
    """Of a stored scenario it changes only what was edited, so a change made meanwhile stays."""

    MOST_TEXTS = 40

    name = forms.CharField(help_text="What players see in the list.")
    slug = forms.CharField(help_text="Its id for clients, which can't be changed later.")
    turns = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_TURNS,
        help_text="Leave this empty for a whole game.",
    )
    cards = WordsField(required=False)
    nomads = WordsField(required=False, widget=forms.HiddenInput, label="Nomad tiles")
    seed = forms.CharField(
        required=False, help_text="64 hex digits, which fix all that would be drawn at random."
    )
    draft = forms.BooleanField(required=False, help_text="Players do not see a draft.")
    position = forms.IntegerField(
        required=False, help_text="The lowest comes first. Without one, it comes last."
    )
    must_win = forms.BooleanField(
        required=False, help_text="A player who does not finish first earns no star."
    )
    hints = forms.BooleanField(required=False, help_text="The coach helps when it is asked.")

    def __init__(self, app: App, row: Scenario | None, data: Any) -> None:
        super().__init__({}, data)
        self.app, self.row, self.label_suffix = app, row, ""
        shown = ScenarioInput.read(row.definition if row else NEW | {"name": "New"})
        # A scenario can be older than its app's leaving an expansion.
        expansions = sorted({*(app.expansions or ()), *(shown.setup.expansions or ())})
        self.rules = get_rules(App(expansions=expansions), "en")
        rows = sum(f"language_{n}" in self.data for n in range(self.MOST_TEXTS))
        self.text_count = max(rows or len(shown.texts), 1)
        self._add_choices(self.rules, expansions)
        self._add_numbered_fields(self.rules)
        self.initial = {**self.initial, **_fill_in(app, shown)}
        if row:
            self.initial["slug"], self.fields["slug"].widget = row.slug, forms.HiddenInput()
            sent: Any = copy(self.data)
            self.data = sent
            for name in self.fields.keys() - {"ticket"}:
                self.fields[name].show_hidden_initial = True
                # A text that the page added began empty. Django would take it for unedited.
                if name in sent:
                    sent.setdefault(self.add_initial_prefix(name), "")
        else:
            self.initial["name"] = ""
            del self.fields["draft"]

    def prepare(self, slug: str) -> None:
        """Check and solve a valid form's scenario. That can take seconds, so hold no lock."""
        self.prepared = prepare_scenario(self.app, slug, self._read_scenario())

    def get_arguments(self) -> dict[str, Any]:
        return {"prepared": self.prepared}

    def check_game_only(self) -> None:
        """For a preview, which needs no name yet and does not mind the age of its page."""
        for name in list(self.errors):
            if re.sub(r"_\d+$", "", name) in (
                NON_FIELD_ERRORS,
                *_LISTING,
                *_MADE_OF["texts"],
                "slug",
            ):
                del self.errors[name]

    def read_game(self) -> ScenarioInput:
        """Only what decides how it plays."""
        return _assemble({"name": "Preview"}, self._read_game())

    def read_board(self) -> ScenarioInput:
        board = {"sections": self._read_sections(), "expansions": self._get("expansions")}
        return _assemble({"name": "Preview"}, board)

    def refuse(self, error: Problem | Refusal) -> None:
        """Show a refusal, whose faults point into a definition, beside this form's fields."""
        problem = Problem.from_refusal(error) if isinstance(error, Refusal) else error
        faults = [
            Fault(self._find_field(pointer), detail.removeprefix(f"{pointer}: "))
            for pointer, detail in problem.faults
        ]
        show_refusal(self, Problem(problem.code, problem.detail, faults=faults))

    def list_faults(self) -> list[str]:
        return [
            f"{self[name].label}: {text}" if name in self.fields else str(text)
            for name, texts in self.errors.items()
            for text in texts
        ]

    def list_rows(self, part: str) -> list[list[forms.BoundField]]:
        """The numbered fields of a part, with a row for each number."""
        kinds = [kind for kind in _MADE_OF[part] if part == "bots" or kind != "bot"]
        numbers = [n for n in range(self.MOST_TEXTS) if f"{kinds[0]}_{n}" in self.fields]
        return [[self[f"{kind}_{n}"] for kind in kinds] for n in numbers]

    def _add_choices(self, rules: Rules, expansions: list[str]) -> None:
        others = self.app.scenarios.exclude(pk=self.row.pk if self.row else 0)
        levels = others.values_list("slug", KT("definition__name"))
        self.fields["requires"] = SeveralField(
            choices=[(slug, f"{name} ({slug})") for slug, name in levels],
            required=False,
            help_text="It is locked until the player has a star in each of these.",
        )
        self.fields["expansions"] = SeveralField(
            choices=[(name, name.title()) for name in expansions], required=False
        )
        self.fields["exclude_goals"] = SeveralField(
            choices=_offer(rules.goals), required=False, label="Goal cards that are never drawn"
        )

    def _add_numbered_fields(self, rules: Rules) -> None:
        def add(kind: str, labels: Iterable[str], field: type[forms.Field], **more: Any) -> None:
            for number, label in enumerate(labels):
                self.fields[f"{kind}_{number}"] = field(label=label, required=False, **more)

        goals = [f"Goal card {number + 1}" for number in range(GOALS_IN_PLAY)]
        bots = [("", "Nobody"), *((level, f"{level.title()} bot") for level in BotLevel)]
        add("section", QUARTERS, forms.ChoiceField, choices=[_RANDOM, *_offer(rules.sections)])
        add("rotated", ["Turned"] * SECTIONS_IN_PLAY, forms.BooleanField)
        add("goal", goals, forms.ChoiceField, choices=[_RANDOM, *_offer(rules.goals)])
        add("bot", SEATS[1:], forms.ChoiceField, choices=bots)
        add("star", ("One star", "Two stars", "Three stars"), forms.IntegerField)
        add("settlements", (f"{seat}'s settlements" for seat in SEATS), WordsField)
        add("tiles", (f"{seat}'s tiles" for seat in SEATS), WordsField)
        add("supply", (f"{seat}'s supply" for seat in SEATS), forms.IntegerField)
        add("language", ["Language"] * self.text_count, forms.CharField)
        add("title", ["Name in this language"] * self.text_count, forms.CharField)
        add("text", ["What to tell the player"] * self.text_count, TextField)

    def _read_scenario(self) -> ScenarioInput:
        typed = self._read_game() | self._read_listing()
        if self.row is None:
            return _assemble({"draft": True}, typed)
        edited = {re.sub(r"_\d+$", "", name) for name in self.changed_data}
        parts = {part for part in typed if edited & {*_MADE_OF.get(part, [part])}}
        stored = self.row.definition
        if parts & {"sections", "goals"} and stored["setup"].get("preset"):
            stored = stored | {"setup": stored["setup"] | {"preset": None}}
            parts |= {"sections", "goals"}
        return _assemble(stored, {part: typed[part] for part in parts})

    def _read_game(self) -> Json:
        if not (bots := [bot for bot in self._get_each("bot") if bot]):
            raise Problem.from_faults([Fault("/bot_0", "Choose at least one opponent.")])
        start = [
            {
                "settlements": self._get(f"settlements_{seat}") or [],
                "tiles": [{"hex": home} for home in self._get(f"tiles_{seat}") or ()],
                "supply": self._get(f"supply_{seat}"),
            }
            for seat in self._list_seats()
        ]
        laid = (pair.partition(":") for pair in self._get("nomads") or ())
        plain = ("cards", "expansions", "exclude_goals", "seed", "turns", "must_win")
        return {name: self._get(name) for name in plain} | {
            "bots": bots,
            "sections": self._read_sections(),
            "goals": self._get_all_or_none("goal", "Choose all three goal cards, or none."),
            "stars": self._get_all_or_none("star", f"Give the gold for all {MAX_STARS} stars."),
            "start": start if any(any(seat.values()) for seat in start) else None,
            "nomads": [{"hex": space, "tile": tile} for space, _, tile in laid] or None,
        }

    def _read_listing(self) -> Json:
        keys = {"language": "language", "title": "name", "text": "text"}
        texts = [
            {key: self.cleaned_data[f"{kind}_{number}"] for kind, key in keys.items()}
            for number in self._list_texts()
        ]
        plain = self.fields.keys() & _LISTING
        return {name: self._get(name) for name in plain} | {"texts": texts}

    def _read_sections(self) -> list[Json] | None:
        names = self._get_all_or_none("section", "Choose all four sections, or none.")
        turned = zip(names or (), self._get_each("rotated"), strict=False)
        return [{"name": name, "rotated": is_turned} for name, is_turned in turned] or None

    def _list_seats(self) -> list[int]:
        """The form's numbers of the seats that are taken."""
        return [0, *(seat for seat, bot in enumerate(self._get_each("bot"), 1) if bot)]

    def _list_texts(self) -> list[int]:
        rows = range(self.text_count)
        return [n for n in rows if self._get(f"text_{n}") or self._get(f"title_{n}")]

    def _get(self, name: str) -> Any:
        value = self.cleaned_data.get(name)
        return None if value in ("", []) else value

    def _get_each(self, kind: str) -> list[Any]:
        return [self._get(name) for name in self.fields if re.fullmatch(rf"{kind}_\d+", name)]

    def _get_all_or_none(self, kind: str, advice: str) -> list[Any] | None:
        values = self._get_each(kind)
        if None not in values:
            return values
        if any(value is not None for value in values):
            raise Problem.from_faults([Fault(f"/{kind}_{values.index(None)}", advice)])
        return None

    def _find_field(self, pointer: str) -> str:
        _, part, index, key, *_ = [*pointer.removeprefix("/setup").split("/"), "", "", ""]
        number = int(index) if index.isdecimal() else 0
        if part == "start" and index:
            part = f"{key or 'settlements'}_{self._list_seats()[number]}"
        elif part == "start":
            part = "section_0"
        elif part == "texts":
            kind = {"name": "title", "text": "text"}.get(key, "language")
            part = f"{kind}_{self._list_texts()[number]}"
        elif part in _MADE_OF:
            part = f"{_MADE_OF[part][0]}_{number}"
        return f"/{part}" if part in self.fields else ""


def _offer(described: Iterable[Any]) -> list[tuple[str, str]]:
    return [(one.name.value, one.title + " (Nomads)" * bool(one.expansion)) for one in described]


def _assemble(stored: Mapping[str, Any], parts: Json) -> ScenarioInput:
    setup = {name: value for name, value in parts.items() if name in _SETUP}
    others = {name: value for name, value in parts.items() if name not in _SETUP}
    return ScenarioInput.read({**stored, **others, "setup": stored.get("setup", {}) | setup})


def _fill_in(app: App, scenario: ScenarioInput) -> Json:
    """The value of each field. A preset is spelled out, and a tile gets its location."""
    given, dealt, texts = scenario.setup, deal(app, scenario), scenario.texts
    sections = dealt.sections if given.sections or given.preset else ()
    numbered: dict[str, Iterable[object]] = {
        "section": (section.name for section in sections),
        "rotated": (section.rotated for section in sections),
        "goal": dealt.goals if given.goals or given.preset else (),
        "bot": scenario.bots,
        "star": scenario.stars or (),
        "settlements": (name_all(seat.settlements) for seat in dealt.start),
        "tiles": (name_all(seat.tiles) for seat in dealt.start),
        "supply": (seat.supply for seat in given.start or ()),
        "language": [words.language for words in texts] or ["en"],
        "title": (words.name for words in texts),
        "text": (words.text for words in texts),
    }
    return {
        **scenario.model_dump(mode="json", exclude={"setup"}),
        **given.to_json(),
        **{f"{kind}_{n}": v for kind, values in numbered.items() for n, v in enumerate(values)},
        "nomads": [f"{laid.hex}:{laid.tile}" for laid in given.nomads or ()],
    }
