"""The programs in docs/examples, made and run with the tools that client authors use."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.support.client import get_id, ok
from tests.support.guides import read_examples
from tests.support.later_release import later_release
from tests.support.reference import ROOT

MODULES = ROOT / "docs/examples/node_modules"
PYTHON_TOOLS = ROOT / ".venv/clients/bin"

pytestmark = [
    pytest.mark.installs,
    pytest.mark.skipif(
        not (shutil.which("node") and MODULES.exists() and PYTHON_TOOLS.exists()),
        reason="it needs Node and the clients' tools; run `make clients`",
    ),
]
needs_java = pytest.mark.skipif(not shutil.which("java"), reason="openapi-generator needs Java")

# For each generator: its files of models, a field in one of them, and the types that it need not
# generate.
NATIVE_MODELS = {
    "kotlin": (
        "**/models/*.kt",
        r"^    val `?(?P<name>\w+)`?: (?P<type>[^=\n]+)",
        "String Int Long Boolean Any List Map BigDecimal LocalDate OffsetDateTime Format",
    ),
    "swift6": (
        "**/Models/*.swift",
        r"^    public var (?P<name>\w+): (?P<type>[^=\n]+)",
        "String Int Int64 Bool Double Date JSONValue Format",
    ),
    "csharp": (
        "**/Model/*.cs",
        r"^        public (?P<type>[\w<>?, ]+) (?P<name>\w+) { get",
        "Object Option List Dictionary DateOnly DateTime JsonElement FormatEnum",
    ),
}


@pytest.fixture
def backend(shared_installation, server):
    return shared_installation.create_app(server, f"Client {os.urandom(8).hex()}")


@pytest.fixture
def examples(tmp_path):
    folder = tmp_path / "examples"
    shutil.copytree(MODULES.parent, folder, ignore=shutil.ignore_patterns(MODULES.name))
    shutil.copy(ROOT / "docs/schema.graphql", tmp_path)
    (folder / MODULES.name).symlink_to(MODULES)
    return folder


@pytest.fixture
def run(examples, backend, ada):
    tools = [MODULES / ".bin", PYTHON_TOOLS, os.environ["PATH"]]
    env = os.environ | {
        "PATH": os.pathsep.join(map(str, tools)),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        "DOTNET_NOLOGO": "1",
        # The generator runs for seconds, which is too short for Java's optimiser to pay off.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
        "NO_PROXY": "127.0.0.1",
        "URL": backend.origin,
        "KEY": backend.headers["Authorization"].split()[1],
        "TOKEN": ok(backend.post("/players/ada/tokens"), 201)["token"],
    }

    def run(command, status=0):
        done = subprocess.run(
            command, shell=True, cwd=examples, env=env, capture_output=True, text=True, timeout=200
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def run_with_new_values(run, backend):
    def run_program(command):
        with later_release(backend.origin) as url:
            return run(f"URL={url} {command}")

    return run_program


def was_played_out(backend, game_id):
    game = backend.read(f"/games/{game_id.strip()}")
    return game["status"] == "finished" and len(game["seats"][0]["settlements"]) > 20


def test_a_client_from_openapi_typescript_plays_a_game(run, run_with_new_values, backend, examples):
    run("openapi-typescript $URL/api/openapi.json --output kingdom.d.ts && tsc")

    assert was_played_out(backend, run_with_new_values("node rest.js"))

    source = examples / "rest.ts"
    source.write_text(source.read_text().replace('"end_turn"', '"endturn"'))
    assert '"endturn"' in run("tsc", status=2)


def test_a_client_from_openapi_python_client_plays_a_game(
    run, run_with_new_values, backend, examples
):
    run(
        "openapi-python-client generate --url $URL/api/openapi.json --meta none"
        " --output-path kingdom_client --fail-on-warning"
    )

    assert was_played_out(backend, run_with_new_values("python rest.py"))
    assert (examples / "board.svg").read_text().startswith("<svg")


@needs_java
@pytest.mark.parametrize("generator", NATIVE_MODELS)
def test_native_models_are_whole_and_take_new_values(run, examples, generator):
    files, field, built_in = NATIVE_MODELS[generator]
    run(
        f"openapi-generator-cli generate -i $URL/api/openapi.json -g {generator} -o generated"
        " --global-property models,modelDocs=false,modelTests=false"
    )
    sources = {path.stem: path.read_text() for path in (examples / "generated").glob(files)}
    models = {
        name: {m["name"].lower(): m["type"] for m in re.finditer(field, source, re.MULTILINE)}
        for name, source in sources.items()
    }
    enums = {
        name for name, source in sources.items() if re.search(rf"enum (class )?{name}\b", source)
    }

    def list_types(model):
        return set(re.findall(r"\b[A-Z]\w*", " ".join(models[model].values())))

    assert {name for name, fields in models.items() if not fields} - enums == set()
    assert set().union(*map(list_types, models)) - {*models, *built_in.split()} == set()
    answers = [name for name in models if not name.endswith(("Input", "Changes", "Verdict"))]
    assert [name for name in answers if list_types(name) & enums] == []
    assert "string" in models["Game"]["status"].lower()
    assert "finished" in sources["KnownStatus"]
    # In Kotlin, a member with one of these names does not compile.
    assert [name for name in enums if re.search(r' (name|ordinal|value)\("', sources[name])] == []


@needs_java
@pytest.mark.skipif(not shutil.which("dotnet"), reason="it needs the .NET SDK")
def test_a_csharp_client_compiles_and_plays_a_game(run, run_with_new_values, backend):
    generate, build, play = read_examples("client.md", "sh")[-1].splitlines()

    run(f"{generate} && {build} --disable-build-servers")

    assert was_played_out(backend, run_with_new_values(play))


def test_apollo_plays_a_game_with_previews_and_past_states_in_its_cache(run, backend):
    assert was_played_out(backend, run("node apollo.js"))


def test_relay_pages_a_players_games_and_fetches_each_again(run, backend):
    games = [get_id(backend.start_game("ada", "bot:easy")) for _ in range(5)]

    run("relay-compiler")

    assert run("node relay/games.mjs").split() == games[::-1]


def test_the_audit_of_graphql_over_http(run):
    results = json.loads(run("node audit.js"))

    assert len(results) > 50
    assert [found["id"] for found in results if found["status"] in ("error", "warn")] == []
