import hashlib
import hmac
from collections import Counter

from engine.chance import shuffle
from engine.deck import draw, get_card, shuffle_deck
from engine.names import GOAL_CARDS, Terrain
from engine.setup import draw_first_seat, draw_goals, draw_sections
from tests.engine.helpers import first_game, start

SEED = bytes(range(32))
ORDERED = [t for t in ("grass", "canyon", "desert", "flower", "forest") for _ in range(5)]


def shuffle_as_documented(label, cards):
    number = int(hmac.new(SEED, label.encode(), hashlib.sha256).hexdigest(), 16)
    cards, pile = list(cards), []
    for count in range(len(cards), 0, -1):
        pile.append(cards.pop(number % count))
        number //= count
    return pile


def draw_many(deck, count, **options):
    cards = []
    for _ in range(count):
        deck = draw(deck, 0, **options)
        cards.append(get_card(deck, 0))
    return deck, cards


def test_the_deal_follows_the_documented_construction_through_a_reshuffle():
    _, cards = draw_many(shuffle_deck(SEED, (), 1), 50)

    assert cards[:25] == shuffle_as_documented("deck:0", ORDERED)
    assert cards[25:] == shuffle_as_documented("deck:1", cards[:25])


def test_rules_version_1_draws_this_from_this_seed_for_ever():
    _, cards = draw_many(shuffle_deck(SEED, (), 1), 6)

    assert cards == ["grass", "grass", "forest", "forest", "flower", "grass"]
    assert draw_sections(SEED) == (
        ("barn", True),
        ("tower", True),
        ("oracle", True),
        ("paddock", True),
    )
    assert draw_goals(SEED) == ("discoverers", "lords", "fishermen")
    assert draw_first_seat(SEED, 5) == 1


def test_every_order_is_about_as_likely():
    orders = Counter(shuffle(SEED, str(number), "abc") for number in range(6000))

    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())


def test_scripted_cards_come_first_and_never_join_the_discards():
    deck, cards = draw_many(shuffle_deck(SEED, (Terrain.GRASS,) * 7, 1), 8)

    assert cards == ["grass"] * 7 + shuffle_as_documented("deck:0", ORDERED)[:1]
    assert deck.discards == ()


def test_cards_that_left_come_back_only_when_pile_and_discards_are_empty():
    deck, _ = draw_many(shuffle_deck(SEED, (), 1), 3)
    deck, _ = draw_many(deck, 23, no_room=True)
    assert (len(deck.pile), len(deck.discards), len(deck.removed)) == (1, 0, 23)

    deck, _ = draw_many(deck, 2, no_room=True)

    assert (len(deck.pile), len(deck.discards), len(deck.removed)) == (24, 0, 0)


def test_cards_are_dealt_in_playing_order_from_the_first_seat():
    state = start(first_game(3, "grass desert canyon"), first=2)

    assert [get_card(state.deck, seat) for seat in range(3)] == ["desert", "canyon", "grass"]


def test_excluded_goals_are_never_drawn():
    assert set(draw_goals(SEED, GOAL_CARDS[3:])) == set(GOAL_CARDS[:3])
