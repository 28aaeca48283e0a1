"""What counts as a blocked word. test_profiles.py shows where they are refused."""

# ruff: noqa: RUF001

import time
import timeit
from random import Random

import pytest

from games.accounts.blocked_words import refuse_blocked_words
from games.common.errors import Problem
from games.models import App, BlockedWord
from tests.support.client import ok

WITHOUT_SPACES = [
    ("土豆", ["你是土豆啊", "你是土 豆啊", "土*豆", "ok土豆ok"], ["黏土豆腐", "这是土，豆在那"]),
    ("傻逼", ["你是傻逼吗"], []),
    ("操", ["我操你"], ["这是体操比赛"]),
    ("ばか", ["お前はばかだ"], ["食べてばかりいる"]),
    ("バカ", ["お前はバカだ", "お前はﾊﾞｶだ", "バ カ"], ["バカンスに行く"]),
    ("ควาย", ["คุณเป็นควายจริงๆ", "น้ำควายดำ"], []),
    ("หี", ["ไอ้หีนี่"], ["หีบสมบัติ"]),
    ("น้ำ", ["ดื่มน้ำมาก"], ["น้ำตาล"]),
    ("grot", ["你是grot啊", "𠮷野grotです"], ["你是grotto啊"]),
]
LOOKALIKES = [
    ("grot", ["grоt", "GRОТ", "grοt", "ɡrot", "groт", "gr0t", "𝐠𝐫𝐨𝐭"], ["grоtto", "grit"]),
    ("сука", ["cука", "суka", "CYKA"], ["барcука"]),
    ("cop", ["сор", "You are a сор"], ["Вынеси сор, Bob"]),
    ("сор", ["Вынеси cop"], ["Ask the cop"]),
    ("bot", [], ["вот", "ok, вот"]),
    ("bi", [], ["Build on B1"]),
    ("lan", [], ["Ian"]),
]
SPACED_OUT = [
    (
        "grot",
        ["g r o t", "G.R.O.T.", "g_r-o t", "you are a g r o t", "b i g  g r o t", "g r о t"],
        ["g r o t t o", "big rot", "g r o w t h", "G1 R2 O3 T4"],
    ),
    ("ass", ["a s s"], ["c l a s s", "p a s s", "as sure as"]),
    ("go away", ["g o  a w a y", "go_away"], []),
    ("바보", ["바 보"], ["바 보기"]),
    ("ma", [], ["I'm a farmer"]),
]
ACCENTS = [
    ("göt", ["GÖT", "go\u0308t", "gȫt", "g ö t", "gӧt"], ["I got the farm", "gót", "götürmek"]),
    ("cặc", ["Cặc"], ["các bạn", "cac"]),
    ("møg", ["MØG"], ["mog"]),
    ("SİK", ["sik"], []),
    ("amcık", ["AMCIK"], []),
    ("бой", ["БОЙ"], ["бои"]),
]
APOSTROPHES = [
    ("don", ["Don", "'don'", "Don's farm"], ["I don't mind", "I DON’T", "I donʼt", "I don´t"]),
    ("idiot", ["l'idiot", "the idiot’s farm"], []),
    ("hell", [], ["he'll", "she'll"]),
    ("am", [], ["Yes, ma'am"]),
]


@pytest.fixture
def list_refused(backend, ada):
    def list_(texts):
        answers = {text: backend.patch("/players/ada", json={"name": text}) for text in texts}
        assert {answer.status_code for answer in answers.values()} <= {200, 422}
        return [text for text, answer in answers.items() if answer.status_code == 422]

    return list_


@pytest.mark.parametrize(
    ("word", "refused", "innocent"),
    WITHOUT_SPACES + LOOKALIKES + SPACED_OUT + ACCENTS + APOSTROPHES,
)
def test_a_word_is_found_in_any_disguise_and_in_no_other_word(
    backend, list_refused, word, refused, innocent
):
    ok(backend.patch("/app", json={"blocked_words": [word]}))

    assert list_refused(refused + innocent) == refused


def test_whatever_is_blocked_is_refused_as_it_was_typed(backend, list_refused):
    random = Random(1)
    signs = "aIsø0 .'´ʼ$🖕\u0301\u200bоЁΣ土豆バｶำน바ा"
    words = [f"{random.choice('aЖ土')}{''.join(random.choices(signs, k=4))}" for _ in range(60)]

    for word in words:
        ok(backend.patch("/app", json={"blocked_words": [word]}))

        assert list_refused([word]) == [word]


def test_words_that_differ_in_an_accent_are_both_kept(backend, list_refused):
    app = ok(backend.patch("/app", json={"blocked_words": ["göt", "gót", "GÓT"]}))

    assert app["blocked_words"] == ["göt", "GÓT"]
    assert list_refused(["göt", "gót", "got"]) == ["göt", "gót"]


def test_a_list_that_an_earlier_release_stored_is_matched_in_the_same_way(list_refused):
    stored = {'"Göt",': "got", "Łajdak": "lajdak", "バカ": "ハ\u3099カ", "ΒΛΆΚΑΣ": "βλακασ"}
    for word, folded in stored.items():
        BlockedWord.objects.create(app=App.objects.get(), word=word, folded=folded)
    refused = ["g ö t", "łajdak", "お前はバカだ", "βλάκας"]

    assert list_refused([*refused, "got"]) == refused


def test_the_longest_list_is_searched_quickly_even_for_an_odd_message(backend):
    ok(backend.patch("/app", json={"blocked_words": [f"word{n:04}" for n in range(5000)]}))
    app, text = App.objects.get(), "a о ο\u200b" * 80 + " wоrd4999"

    def search():
        with pytest.raises(Problem, match="word4999"):
            refuse_blocked_words(app, text, "/text")

    assert min(timeit.repeat(search, number=1, repeat=3, timer=time.thread_time)) < 0.2
