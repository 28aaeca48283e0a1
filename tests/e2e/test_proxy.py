"""docs/examples/nginx.conf, run by a real nginx on loopback."""

import re
import shutil
import ssl
import subprocess
from types import SimpleNamespace

import httpx
import pytest

from tests.support.client import Api, ok, pick_action, wait_for
from tests.support.guides import EXAMPLES
from tests.support.installation import Installation
from tests.support.services import find_port
from tests.support.streams import open_socket, read_entries

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SETTINGS = {
    "KINGDOM_HTTPS": "true",
    "KINGDOM_TRUSTED_PROXIES": "127.0.0.1",
    "KINGDOM_QUEUE_SECONDS": 60,
    "KINGDOM_SIGN_UPS_PER_HOUR": 1,
}
pytestmark = [
    pytest.mark.ignores_database_url,
    pytest.mark.skipif(not NGINX, reason="nginx is not installed"),
]


def write_configuration(folder, port, upstream):
    """The example with our own ports and paths, inside the least that nginx needs around it."""
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run(f"{certify} {files}".split(), cwd=folder, check=True, capture_output=True)
    site = (EXAMPLES / "nginx.conf").read_text()
    site = site.replace("127.0.0.1:8000", f"127.0.0.1:{upstream}")
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
    site = re.sub("/etc/ssl/kingdom|/var/log/nginx", str(folder), site)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths}\n{site} }}")


@pytest.fixture(scope="module")
def proxy(template, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("nginx"), find_port()
    with Installation(template=template, **SETTINGS) as installation:
        server = installation.listen()
        key, password = server.find_secrets()
        write_configuration(folder, port, server.port)
        nginx = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        try:
            wait_for((folder / "nginx.pid").exists)
            backend = Api(f"https://127.0.0.1:{port}").using(key)
            ada = backend.add_player("ada")
            yield SimpleNamespace(backend=backend, ada=ada, password=password, folder=folder)
        finally:
            nginx.terminate()
            nginx.wait()


def test_a_stream_delivers_each_move_while_it_is_open(proxy):
    game = proxy.backend.start_game("ada", "bot:easy")
    view = proxy.ada.read(game)

    with proxy.ada.stream("GET", f"{game}/stream", params={"after": view["version"]}) as stream:
        entries = read_entries(stream)
        for _ in range(2):
            view = ok(proxy.ada.play(game, pick_action(view)))
            assert next(entries)["version"] == view["version"]


def test_a_subscription_works_over_a_websocket(proxy):
    game = proxy.backend.start_game("ada", "bot:easy")
    view = proxy.ada.read(game)
    trust = ssl.create_default_context(cafile=proxy.folder / "fullchain.pem")

    with open_socket(proxy.ada, ssl=trust) as socket:
        socket.subscribe("subscription($id: ID!) { game(gameId: $id) { version } }", id=view["id"])
        assert socket.next() == {"version": view["version"]}
        ok(proxy.ada.play(game, pick_action(view)))
        assert socket.next() == {"version": view["version"] + 1}


def test_an_operator_can_log_in(proxy):
    origin = proxy.backend.origin
    with httpx.Client(base_url=origin, verify=False, trust_env=False, timeout=30) as browser:
        token = browser.get("/admin/login/").cookies["csrftoken"]
        form = {"username": "operator", "password": proxy.password, "csrfmiddlewaretoken": token}
        browser.post("/admin/login/", data=form, headers={"Origin": origin})

        assert browser.get("/admin/").status_code == 200


def test_only_an_apps_document_may_be_large(proxy):
    body = proxy.backend.get("/app/config").content + b" " * 2**21

    assert ok(proxy.backend.put("/app/config?dry_run=true", content=body))["changes"] == []
    assert proxy.backend.post("/games", content=body).json()["code"] == "too_large"


def test_a_client_chooses_neither_its_address_nor_its_request_id(proxy):
    def sign_up(address):
        headers = {"X-Forwarded-For": address, "X-Request-Id": "chosen-by-the-client"}
        guest = {"app": "demo", "name": "Gus"}
        return Api(proxy.backend.origin).post("/guests", json=guest, headers=headers)

    first, second = sign_up("192.0.2.1"), sign_up("192.0.2.2")

    assert (first.status_code, second.status_code) == (201, 429)
    assert first.headers["X-Request-Id"] != "chosen-by-the-client"


def test_the_log_has_a_requests_id_and_not_the_secret_of_its_link(proxy):
    game = proxy.backend.start_game("ada", "bot:easy")
    link = ok(proxy.ada.post("/links", json={"path": f"{game}/board.svg"}), 201)["url"]

    picture = Api(proxy.backend.origin).get(proxy.backend.origin + link)

    log = proxy.folder / "kingdom.log"
    assert picture.status_code == 200
    wait_for(lambda: picture.headers["X-Request-Id"] in log.read_text())
    assert link.partition("?")[2] not in log.read_text()
