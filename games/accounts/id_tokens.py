"""Checking an OpenID Connect ID token. It may wait for the provider, so hold no lock meanwhile."""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import jwt
from django.utils import timezone

from games.accounts.issuer_keys import get_issuer_keys
from games.common.errors import Code, Problem
from games.models import App, IdentityProvider

# With a symmetric algorithm, anyone could sign with the provider's public key.
ALGORITHMS = (
    *(f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)),
    "EdDSA",
)
CLOCK_SKEW_SECONDS = 60
# Google's tokens may name it either way.
_ALIASES = {"accounts.google.com": "https://accounts.google.com"}


# What a token may call itself. A provider signs logout and access tokens with the same keys.
_ID_TOKEN_TYPES = {"jwt", "jose", "id", "id_token", "id+jwt", "id_token+jwt"}
_SHA_256 = re.compile("[0-9a-fA-F]{64}")


class Subject(NamedTuple):
    """An account at a provider, as one app knows it."""

    issuer: str
    digest: str
    # Differs from `digest` only for an account in a Firebase tenant.
    digest_without_tenant: str
    is_anonymous: bool


def verify(app: App, id_token: str, nonce: str | None) -> Subject:
    try:
        issuer, claims = _decode(app, id_token)
    except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
        cause = str(error) if isinstance(error, jwt.PyJWTError) else "It is malformed"
        raise _refuse(cause) from None
    if not claims["sub"]:
        raise _refuse("It names no subject")
    _check_nonce(claims.get("nonce") or None, nonce)
    firebase = claims["firebase"] if isinstance(claims.get("firebase"), dict) else {}
    account = [app.pk, issuer, claims["sub"]]
    tenant = [firebase["tenant"]] if firebase.get("tenant") else []
    return Subject(
        issuer,
        digest=_hash(json.dumps(account + tenant)),
        digest_without_tenant=_hash(json.dumps(account)),
        # Unity has Firebase's claim too, but at the top level.
        is_anonymous=(firebase or claims).get("sign_in_provider") == "anonymous",
    )


def _check_nonce(claim: object, given: str | None) -> None:
    if claim and not given:
        raise _refuse("It has a nonce, so the request needs `nonce` too")
    # A client gives Apple the digest of its nonce. Anyone who sees the token can copy the digest,
    # so only the value behind it is proof.
    if given and isinstance(claim, str) and _SHA_256.fullmatch(claim):
        if claim.lower() != _hash(given):
            raise _refuse("Its nonce is a SHA-256 digest, and `nonce` is not the value behind it")
    elif claim != given:
        raise _refuse("Its nonce is not the request's `nonce`")


def _decode(app: App, id_token: str) -> tuple[str, dict[str, Any]]:
    """What needs no key is checked first, so that most false tokens cause no fetch."""
    unverified = jwt.decode_complete(id_token, options={"verify_signature": False})
    header, payload = unverified["header"], unverified["payload"]
    named = str(payload.get("iss"))
    issuer = _ALIASES.get(named, named)
    providers = [known for known in app.identity_providers.all() if known.issuer == issuer]
    if not providers:
        raise _refuse("Its issuer is not among the app's `identity_providers`")
    audiences = [provider.audience for provider in providers]
    _check_purpose(header, payload)
    _check_other_audiences(payload, providers)
    jwks_uri = next((provider.jwks_uri for provider in providers if provider.jwks_uri), "")
    source, key_id = get_issuer_keys(issuer, jwks_uri), header.get("kid")
    for list_keys in (source.get, source.get_rotated):
        keys = [key for key in list_keys() if key_id in (None, key.key_id)]
        if claims := _try_keys(id_token, keys, audiences):
            return issuer, claims
        if keys and key_id:
            break
    raise _refuse("No key of its issuer has signed it")


def _check_purpose(header: dict[str, Any], payload: dict[str, Any]) -> None:
    """Refuse a token that was not made for signing in."""
    if header.get("alg") not in ALGORITHMS:
        raise _refuse(f"Its algorithm is not one of {', '.join(ALGORITHMS)}")
    # Keycloak names the type in a claim, and others in the header.
    for kind in filter(None, (header.get("typ"), payload.get("typ"))):
        if str(kind).lower().removeprefix("application/") not in _ID_TOKEN_TYPES:
            raise _refuse("Its `typ` says that it is for another purpose")


def _check_other_audiences(payload: dict[str, Any], providers: list[IdentityProvider]) -> None:
    """Any audience of a token could present it, so it must be the app's own or all be trusted."""
    audiences, party = payload.get("aud"), payload.get("azp")
    is_shared = isinstance(audiences, list) and len(audiences) > 1
    if not is_shared or party in [provider.audience for provider in providers]:
        return
    named = {name for name in (*payload["aud"], party) if name is not None}
    trusted = {
        audience
        for provider in providers
        if provider.audience in named
        for audience in (provider.audience, *provider.trusted_audiences)
    }
    if untrusted := ", ".join(sorted(named - trusted)):
        raise _refuse(f"It has audiences that the app's provider does not trust: {untrusted}")


def _try_keys(token: str, keys: Sequence[jwt.PyJWK], audiences: list[str]) -> dict[str, Any] | None:
    for key in keys:
        try:
            claims = jwt.decode(
                token,
                key.key,
                ALGORITHMS,
                {"require": ["iss", "sub", "aud", "exp"]},
                audience=audiences,
                leeway=CLOCK_SKEW_SECONDS,
            )
        except (jwt.InvalidSignatureError, jwt.InvalidKeyError, TypeError):
            continue
        # The leeway is for a token that a provider's fast clock dates ahead, not for an old one.
        if float(claims["exp"]) <= timezone.now().timestamp():
            raise jwt.ExpiredSignatureError("Signature has expired")
        return claims
    return None


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _refuse(cause: str) -> Problem:
    """The cause may quote the token, which anyone can have written."""
    plain = cause[:300].encode("ascii", "replace").decode().rstrip(".")
    detail = f"This ID token is not valid. {plain}."
    return Problem(Code.UNAUTHENTICATED, detail, pointer="/id_token")
