"""An OpenID Connect provider on loopback."""

import json
import threading
import time
import uuid
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

AUDIENCE = "com.example.kingdom"


@cache
def get_key(name):
    if name.startswith("ec"):
        return ec.generate_private_key(ec.SECP256R1())
    return rsa.generate_private_key(65537, 2048)


def get_algorithm(name):
    return "ES256" if name.startswith("ec") else "RS256"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server
        issuer.requests.append(self.path)
        issuer.may_answer.wait(60)
        is_discovery = self.path.endswith("/.well-known/openid-configuration")
        body = json.dumps(issuer.discovery if is_discovery else issuer.describe_keys()).encode()
        self.send_response(issuer.status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        # Keys are cached by issuer, and a port may be used again.
        self.url = f"http://127.0.0.1:{self.server_port}/{uuid.uuid4().hex}"
        self.discovery = {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}
        self.provider = {"issuer": self.url, "audience": AUDIENCE}
        self.keys, self.requests, self.status = ["first", "ec"], [], 200
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Kingdom hangs up on an issuer that is too slow."""

    def describe_keys(self):
        def describe(name):
            algorithm = jwt.get_algorithm_by_name(get_algorithm(name))
            return algorithm.to_jwk(get_key(name).public_key(), as_dict=True) | {"kid": name}

        return {"keys": [describe(name) for name in self.keys]}

    def write_claims(self, subject="subject-1", **changes):
        now = int(time.time())
        claims = {"iss": self.url, "aud": AUDIENCE, "sub": subject, "iat": now, "exp": now + 600}
        return {name: value for name, value in (claims | changes).items() if value is not None}

    def sign(self, subject="subject-1", *, key="first", kid=None, header=None, **changes):
        claims, header = (
            self.write_claims(subject, **changes),
            {"kid": kid or key, **(header or {})},
        )
        return jwt.encode(claims, get_key(key), get_algorithm(key), header)
