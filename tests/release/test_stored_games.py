"""What an earlier release stored or exported means the same to this one."""

import hashlib
import json
import sqlite3
import sys
from contextlib import closing

import pytest
from django.core.management import call_command

from tests.release import archive
from tests.release.compatibility import compare_answers
from tests.support.client import ok
from tests.support.installation import Installation
from tests.support.reference import ROOT

each_release = pytest.mark.parametrize("release", archive.list_releases(), ids=lambda r: r.name)
DIGESTS = {
    "0.1.0": "5edfef4df6a03d027beecc48a9e97ba19e87572aa67f01fb2b5fbb4f187b83a0",
    "0.2.0": "cf5d128cb46bc5a1ed51f2f359346d41a61198e2580e99b79e4b1eda8044e082",
    "0.3.0": "4a33cb9f36f127259db67e4bb9fa5bee0543e1dab5c733f2e903466d5333c079",
    "0.4.0": "41e11bf0e7f33a35f490518c8640c824209eb7ce44f0318cdf781504c154bd58",
}


@pytest.mark.parametrize("version", DIGESTS)
def test_its_archive_is_untouched(version):
    files = sorted((archive.ARCHIVE / version).iterdir())

    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()

    assert digest == DIGESTS[version]


@pytest.mark.slow
@pytest.mark.ignores_database_url
@each_release
def test_its_database_migrates_gives_the_same_answers_and_plays_on(release):
    stored = json.loads(archive.read(release, "answers.json"))
    with Installation(
        "",
        "",
        program=[sys.executable, "-m", "tests.release.reopen"],
        PYTHONPATH=ROOT,
        DJANGO_SETTINGS_MODULE="config.settings",
        KINGDOM_ALLOWED_HOSTS="testserver",
    ) as installation:
        (installation.folder / "data").mkdir()
        with closing(sqlite3.connect(installation.folder / "data/kingdom.sqlite3")) as database:
            database.executescript(archive.read(release, "database.sql"))

        found = json.loads(installation.run(str(release)).stdout)

    for old, answer in zip(stored["exchanges"], found["answers"], strict=True):
        assert list(compare_answers(old["answer"], answer)) == [], old["request"]["url"]
    assert list(compare_answers(stored["records"], found["records"])) == []
    for old, session in zip(stored.get("sessions", []), found["sessions"], strict=True):
        assert session["player"]["id"] == old["player"]["id"]
    assert found["audits"] == [[]] * len(stored["games"])
    assert found["ranks"] == [1, 2]
    assert found["played_on"]["turn"]["seat"] == 1


@each_release
def test_its_records_verify_and_import(release, backend, tmp_path, capsys):
    records = json.loads(archive.read(release, "answers.json"))["records"]
    assert {"finished", "resigned", "timed_out", "scripted", "aborted"} <= records.keys()

    for record in records.values():
        (tmp_path / "record.json").write_text(json.dumps(record))
        call_command("verify", tmp_path / "record.json", commitment=record["commitment"])
        ok(backend.patch("/app", json={"expansions": record["setup"].get("expansions", [])}))
        imported = ok(backend.post("/records", json=record), 201)

        assert f"All {len(record['log'])} log entries keep the rules." in capsys.readouterr().out
        assert list(compare_answers(record["result"], imported["result"])) == []


@pytest.mark.parametrize(
    ("new", "differences"),
    [
        ({"seats": [{"gold": 1, "silver": 2}], "more": 3}, []),
        ({"seats": [{}]}, ["/seats/0/gold is gone"]),
        ({"seats": [{"gold": 2}]}, ["/seats/0/gold was 1 and is 2"]),
        ({"seats": [{"gold": True}]}, ["/seats/0/gold was 1 and is True"]),
        ({"seats": []}, ["/seats was [{'gold': 1}] and is []"]),
    ],
)
def test_an_answer_may_gain_fields_and_nothing_else(new, differences):
    assert list(compare_answers({"seats": [{"gold": 1}]}, new)) == differences
