"""What players read, by language: a title and a text for each name in the API."""

from games.texts import de, en

TEXTS = {"en": en.TEXTS, "de": de.TEXTS}
SECTION_TEXTS = {"en": en.SECTION, "de": de.SECTION}
