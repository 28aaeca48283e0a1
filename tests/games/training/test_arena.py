import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO

import pytest

from config.cli import train
from engine.bots import BOTS, BotLevel
from engine.bots.weights import Weights
from games.training.matches import Result, draw_deal, play_levels
from games.training.statistics import bound_win_rate, fit_ratings, summarise
from games.training.tuner import tune
from tests.support.guides import read_examples
from tests.support.installation import Installation
from tests.support.reference import ROOT

pytestmark = pytest.mark.ignores_database_url


def run(*arguments):
    output = StringIO()
    with redirect_stdout(output):
        train(*arguments)
    return output.getvalue()


def read_table(text):
    """The rows of the arena's table, without the CPU times."""
    rows = [line.split("|")[1:7] for line in text.splitlines() if "%" in line][1:]
    return [[cell.strip() for cell in row] for row in rows]


@pytest.mark.parametrize(
    ("rate", "games", "interval"),
    [(0.5, 100, (0.4038, 0.5962)), (0.9, 400, (0.8667, 0.9257)), (1, 10, (0.7225, 1))],
)
def test_the_interval_is_wilsons(rate, games, interval):
    assert bound_win_rate(rate, games) == pytest.approx(interval, abs=1e-4)


def test_a_summary_counts_a_tie_as_half_and_takes_the_margins_error_over_deals():
    deals = [
        [Result(1, 10, (0.1, 0.3), (0.01,)), Result(0, -6, (0.2,), (0.03,))],
        [Result(1, 12, (0.6,), (0.02,)), Result(0.5, 0, (0.3,), (0.02,))],
    ]

    summary = summarise(deals)

    assert (summary.games, summary.win_rate, summary.margin) == (4, 0.625, 4)
    assert summary.margin_error == pytest.approx(1.96 * 2, abs=1e-3)
    assert (*summary.challenger, *summary.opponent) == pytest.approx((0.3, 0.6, 0.02, 0.03))
    assert summarise(deals[:1]).margin_error is None


@pytest.mark.parametrize("seats", [2, 3])
def test_swapping_seats_gives_equal_bots_equal_shares(seats):
    results = play_levels(BotLevel.MEDIUM, BotLevel.MEDIUM, draw_deal("arena", 0, 0, seats))

    assert len(results) == seats
    assert sum(result.win for result in results) == pytest.approx(1)


def test_the_arena_prints_the_same_results_on_any_number_of_workers():
    arguments = "arena", "easy:random", "medium:easy", "--games=5"

    alone, shared = (read_table(run(*arguments, f"--workers={n}")) for n in (1, 2))

    assert [row[:3] for row in alone] == [["easy", "random", "6"], ["medium", "easy", "6"]]
    assert alone == shared
    assert alone != read_table(run(*arguments, "--workers=1", "--seed=1"))


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("arena hard", "not two levels such as hard:easy"),
        ("arena hard:godlike", "the levels are random, easy, casual, medium, hard"),
        ("arena hard:hard@no-such-commit", "hard@no-such-commit can't be imported"),
        ("arena --save=/dev/null/results", "can't be used as a folder"),
        ("arena --games=0", "'0' is not a whole number of 1 or more"),
        ("arena --seats=6", "invalid choice"),
        ("arena --workers=-1", "'-1' is not a whole number of 1 or more"),
        ("tune --rate=nan", "'nan' is not a number above 0"),
        ("tune --trials=many", "'many' is not a whole number of 1 or more"),
    ],
)
def test_a_bad_argument_is_explained(command, complaint, capsys):
    with pytest.raises(SystemExit):
        run(*command.split())

    assert complaint in capsys.readouterr().err


def test_it_runs_with_settings_that_no_server_could_start_with():
    with Installation("", "", KINGDOM_ENV="production", KINGDOM_MAX_UNDOS="many") as installation:
        assert "easy" in installation.run("arena", "easy:random", "--games=2").stdout


def test_the_tuner_and_the_arena_draw_different_deals():
    tuning, arena = ({draw_deal(p, 0, n, 2).seed for n in range(50)} for p in ("tuning", "arena"))

    assert len(tuning | arena) == 100


def test_the_tuner_moves_each_weight_the_way_that_its_trials_pull():
    def pull_first_up_and_second_down(_, numbers):
        return ([1, -1] + [0] * (len(Weights._fields) - 2) for _ in numbers)

    start = Weights()

    *_, (done, tuned) = tune(start, 120, 0.003, 0, pull_first_up_and_second_down)

    assert done == 120
    assert (tuned[0] > start[0], 0 < tuned[1] < start[1], tuned[2:]) == (True, True, start[2:])


def test_the_tuner_prints_weights_that_can_be_pasted():
    names = {"Weights": Weights}

    exec(run("tune", "--trials=2", "--workers=1"), names)

    assert names["TUNED"] != Weights()
    assert names["TUNED"] == pytest.approx(Weights(), rel=0.2)


def test_ratings_explain_the_wins_on_elos_scale():
    def win(share, games=100_000):
        return summarise([[Result(1, 0, (0,), (0,))]])._replace(win_rate=share, games=games)

    results = {
        ("b", "a"): win(10 / 11),
        ("c", "b"): win(0.5),
        ("a", "z"): win(10 / 11),
        ("x", "y"): win(1),
    }

    assert fit_ratings(results, "a") == {"a": 1000, "b": 1400, "c": 1400, "z": 600}
    assert 1500 < fit_ratings({("b", "a"): win(1, games=10)}, "a")["b"] < 1600


def test_the_arena_plays_nomads_and_says_which_tiles_went_unused():
    printed = run("arena", "medium:easy", "--games=2", "--nomads", "--workers=1")

    assert re.search(r"medium never used: .*donation.*\nRatings: easy 1000, medium \d+", printed)


def test_a_saved_run_plays_only_the_deals_that_it_lacks(tmp_path, monkeypatch):
    arguments = "arena", "medium:easy", "--nomads", "--workers=1"
    whole = run(*arguments, "--games=6")
    run(*arguments, "--games=4", f"--save={tmp_path}")
    played = []

    def play_and_count(*deal):
        played.append(deal)
        return play_levels(*deal)

    monkeypatch.setattr("games.training.saved_results.play_levels", play_and_count)

    resumed = run(*arguments, "--games=6", f"--save={tmp_path}")

    assert len(played) == 1
    assert read_table(resumed) == read_table(whole)
    assert resumed.splitlines()[-2:] == whole.splitlines()[-2:]


@pytest.mark.parametrize("other", ["--seed=1", "--nomads", "--seats=3", "easy:random"])
def test_a_saved_run_is_not_taken_for_another(tmp_path, other):
    options = "--games=2", "--workers=1"
    run("arena", "random:easy", *options, f"--save={tmp_path}")

    saved = run("arena", "random:easy", other, *options, f"--save={tmp_path}")

    assert read_table(saved) == read_table(run("arena", "random:easy", other, *options))


def test_a_level_of_an_earlier_commit_plays_as_it_did_then(tmp_path, monkeypatch):
    # In this repository's only commit, `hard` was no better than `random`.
    bots = shutil.copytree(ROOT / "engine/bots", tmp_path / "engine/bots")
    with (bots / "__init__.py").open("a") as source:
        source.write("BOTS[BotLevel.HARD] = BOTS[BotLevel.RANDOM]\n")
    git = "git -c user.name=Ada -c user.email=ada@example.com"
    for command in ("init", "add engine", "commit --message=Begin", "tag v0.0"):
        subprocess.run(f"{git} {command}".split(), cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setattr("games.training.past_bots._REPOSITORY", tmp_path)

    table = read_table(run("arena", "easy:hard@v0.0", "easy:random", "--games=2", "--workers=1"))

    assert table[0] == ["easy", "hard@v0.0", *table[1][2:]]
    assert BOTS[BotLevel.HARD] is not BOTS[BotLevel.RANDOM]


def test_the_guides_own_bot_plays_and_an_illegal_one_is_named(tmp_path, monkeypatch):
    cheat = 'def cheat(view):\n    return {"type": "end_turn"}\n'
    (tmp_path / "my_bot.py").write_text(read_examples("offline.md", "python")[1] + cheat)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [entry for entry in sys.path if entry])
    options = "--games", "2", "--workers", "1"

    table = read_table(run("arena", "my_bot:choose:easy", "hard:my_bot:choose", *options))

    assert [row[:3] for row in table] == [
        ["my_bot:choose", "easy", "2"],
        ["hard", "my_bot:choose", "2"],
    ]
    with pytest.raises(SystemExit, match="broke the rule builds_left"):
        run("arena", "my_bot:cheat:easy", *options)
