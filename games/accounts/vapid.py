"""An app's key for Web Push (RFC 8292)."""

from base64 import urlsafe_b64encode
from functools import lru_cache

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


@lru_cache(maxsize=1000)
def load_private_key(stored: str) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int(stored, 16), ec.SECP256R1())


def write_public_key(stored: str) -> str:
    key = load_private_key(stored).public_key()
    point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")
