import pytest

from games.models import Player, Standing
from games.ratings.ranks import relist_player
from tests.support.client import ok, refusal

RATINGS = [900, 1200, 1000, 1000, 1000, 1500, 800]


@pytest.fixture
def board(backend):
    for number, rating in enumerate(RATINGS):
        backend.add_player(f"p{number}")
        player = Player.objects.latest("pk")
        Standing.objects.create(player=player, app=player.app, rating=rating, rated_games=number)
        relist_player(player)

    def read(**query):
        return outline(backend.read_all("/leaderboard", **query))

    return read


def outline(entries):
    return " ".join(f"{entry['rank']}:{entry['player']['id']}" for entry in entries)


@pytest.mark.parametrize("limit", [1, 2, 100])
def test_equal_ratings_share_a_rank_across_pages(backend, stranger, board, limit):
    ok(backend.delete("/players/p5"), 204)

    assert board(limit=limit) == "1:p1 2:p2 2:p3 2:p4 5:p0 6:p6"
    assert stranger.query("{ leaderboard { edges { cursor } } }") == {"leaderboard": {"edges": []}}


def test_a_ban_takes_a_player_out_of_the_ranks_until_it_is_lifted(backend, board):
    def rank(name):
        return backend.read(f"/players/{name}/stats")["rating"]["rank"]

    for _ in range(2):
        ok(backend.put("/players/p1/ban"), 204)
    assert (rank("p1"), rank("p3"), rank("p0")) == (None, 2, 5)
    for _ in range(2):
        ok(backend.delete("/players/p1/ban"), 204)
    assert (rank("p1"), rank("p3"), rank("p0")) == (2, 3, 6)


@pytest.mark.parametrize(
    ("player", "page"),
    [("p3", "3:p2 3:p3 3:p4"), ("p5", "1:p5 2:p1 3:p2"), ("p6", "3:p4 6:p0 7:p6")],
)
def test_a_page_around_a_player_is_full_and_goes_on(backend, board, player, page):
    assert outline(backend.read("/leaderboard", around=player, limit=3)["results"]) == page
    assert board().endswith(board(around=player, limit=3))
    assert (
        backend.read("/leaderboard", around=player, limit=1)["results"][0]["player"]["id"] == player
    )


def test_around_a_player_who_is_not_on_the_board(ada, board):
    assert board(around="ada") == ""
    assert refusal(ada.get("/leaderboard?around=zed")) == (404, "not_found")


def test_filters_keep_each_players_rank(backend, board):
    assert board(players="p0,p1,zed", limit=1) == "2:p1 6:p0"
    assert board(min_games=4) == "1:p5 3:p4 7:p6"
    query = """{ leaderboard(players: ["p0", "p4", "p6"], minGames: 1, around: "p6") {
        edges { node { rank player { id } } } } }"""
    assert outline(e["node"] for e in backend.query(query)["leaderboard"]["edges"]) == "3:p4 7:p6"
