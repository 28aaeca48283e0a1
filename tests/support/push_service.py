"""Stand-ins on loopback for a Web Push service and for FCM. They refuse what the real ones must."""

import json
import re
import secrets
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

CURVE = ec.SECP256R1()


class Push(NamedTuple):
    device: str
    topic: str
    seconds_to_live: int
    payload: dict
    # Whether it wakes a sleeping Android phone.
    is_urgent: bool


def encode(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def write_point(key):
    form = serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
    return key.public_key().public_bytes(*form)


def decrypt(body, key, auth):
    """RFC 8291 and RFC 8188, written out so that the sender's library does not check itself."""
    assert len(body) <= 4096
    assert body[20] == 65
    salt, sender, record = body[:16], body[21:86], body[86:]
    assert len(record) <= int.from_bytes(body[16:20])
    shared = key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(CURVE, sender))
    material = HKDF(SHA256(), 32, auth, b"WebPush: info\0" + write_point(key) + sender).derive(
        shared
    )
    secret = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
    plain = AESGCM(secret).decrypt(nonce, record, None).rstrip(b"\0")
    assert plain.endswith(b"\2")
    return plain[:-1]


@cache
def get_account_key():
    return rsa.generate_private_key(65537, 2048)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service, length = self.server, int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) < length:
            return
        read = {"token": self.give_token, "v1": self.read_fcm, "push": self.read_web_push}
        try:
            status, answer = read[self.path.split("/")[1]](body)
        except Exception as error:
            service.faults.append(repr(error))
            status, answer = 400, {}
        service.may_answer.wait(60)
        self.send_response(status)
        self.send_header("Content-Length", str(len(text := json.dumps(answer).encode())))
        self.end_headers()
        self.wfile.write(text)

    def read_web_push(self, body):
        device = self.path.removeprefix("/push/")
        key, auth, server_key = self.server.subscriptions[device]
        token, shown = re.fullmatch(
            r"vapid t=(\S+), k=(\S+)", self.headers["Authorization"]
        ).groups()
        assert shown == server_key
        signer = ec.EllipticCurvePublicKey.from_encoded_point(
            CURVE, urlsafe_b64decode(f"{shown}==")
        )
        claims = jwt.decode(token, signer, ["ES256"], audience=self.server.url)
        assert claims["exp"] <= time.time() + 24 * 3600
        assert claims["sub"].startswith(("mailto:", "https://"))
        self.server.signatures.add(token)
        assert self.headers["Content-Encoding"] == "aes128gcm"
        topic = self.headers["Topic"]
        assert re.fullmatch(r"[\w-]{1,32}", topic)
        payload = json.loads(decrypt(body, key, auth))
        urgency = self.headers.get("Urgency", "normal")
        assert urgency in ("very-low", "low", "normal", "high")
        push = Push(device, topic, int(self.headers["TTL"]), payload, urgency == "high")
        return self.take(push, 201)

    def give_token(self, body):
        form = {name: value for name, [value] in parse_qs(body.decode()).items()}
        assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        account, key = self.server.account, get_account_key().public_key()
        claims = jwt.decode(
            form["assertion"],
            key,
            ["RS256"],
            audience=account["token_uri"],
            issuer=account["client_email"],
        )
        assert claims["scope"] == "https://www.googleapis.com/auth/firebase.messaging"
        assert claims["exp"] - claims["iat"] <= 3600
        self.server.tokens.append(secrets.token_hex())
        return 200, {"access_token": self.server.tokens[-1], "expires_in": 3600}

    def read_fcm(self, body):
        assert self.path == "/v1/projects/my-game/messages:send"
        if self.headers["Authorization"].removeprefix("Bearer ") not in self.server.tokens:
            return 401, {}
        message = json.loads(body)["message"]
        android, data = message["android"], message["data"]
        assert all(isinstance(value, str) for value in data.values())
        assert message["notification"] == {"title": data["title"], "body": data["body"]}
        assert message["apns"]["headers"]["apns-collapse-id"] == android["collapse_key"]
        seconds = int(android["ttl"].removesuffix("s"))
        assert seconds <= 28 * 24 * 3600
        self.server.sounds.append(message["apns"].get("payload", {}).get("aps", {}).get("sound"))
        is_urgent = android.get("priority", "normal").lower() == "high"
        push = Push(message["token"], android["collapse_key"], seconds, data, is_urgent)
        return self.take(push, 200)

    def take(self, push, status):
        self.server.attempts += 1
        if self.server.refusal:
            return self.server.refusal
        self.server.pushes.append(push)
        return status, {}

    def log_message(self, *arguments):
        pass


class PushService(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.subscriptions, self.tokens, self.pushes, self.faults = {}, [], [], []
        # The different VAPID tokens that have come, and what an iPhone would play for each push.
        self.signatures, self.sounds = set(), []
        self.attempts, self.refusal, self.may_answer = 0, None, threading.Event()
        self.may_answer.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.may_answer.set()
        self.shutdown()
        self.server_close()
        assert self.faults == []

    def handle_error(self, request, client_address):
        """A worker that is killed hangs up early."""

    def subscribe(self, server_key, device=None):
        """What a browser's `pushManager.subscribe` gives."""
        device, key, auth = (
            device or secrets.token_hex(),
            ec.generate_private_key(CURVE),
            secrets.token_bytes(16),
        )
        self.subscriptions[device] = key, auth, server_key
        keys = {"p256dh": encode(write_point(key)), "auth": encode(auth)}
        return {"endpoint": f"{self.url}/push/{device}", "expirationTime": None, "keys": keys}

    def register(self, player, device, **more):
        subscription = self.subscribe(player.read("/me")["web_push_key"], device)
        return player.put(f"/me/devices/{device}", json={"web_push": subscription, **more})

    @property
    def account(self):
        return make_account(f"{self.url}/token")


def make_account(token_uri):
    """A service account's key file."""
    form = (
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.NoEncryption(),
    )
    return {
        "type": "service_account",
        "project_id": "my-game",
        "client_email": "push@my-game.test",
        "private_key": get_account_key().private_bytes(*form).decode(),
        "token_uri": token_uri,
    }
