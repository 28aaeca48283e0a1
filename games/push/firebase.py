"""An app's Firebase service account, whose key is stored encrypted."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac

from games.accounts.access import not_found
from games.models import App, FirebaseAccount
from games.push.shapes import Firebase, FirebaseInput


def put_account(app: App, request: FirebaseInput) -> Firebase:
    fields = dict(request) | {"private_key": _encrypt(request.private_key)}
    FirebaseAccount.objects.update_or_create(app=app, defaults=fields)
    return get_account(app)


def get_account(app: App) -> Firebase:
    if row := FirebaseAccount.objects.filter(app=app).first():
        return Firebase.model_validate(row, from_attributes=True)
    raise not_found("Firebase service account")


def delete_account(app: App) -> None:
    FirebaseAccount.objects.filter(app=app).delete()


def decrypt_key(stored: str) -> str | None:
    """None if it was encrypted with neither the secret key nor an earlier one that is listed."""
    return _decrypt(stored, settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)


def reencrypt_keys() -> None:
    """Move keys from an earlier secret key to the present one, so that the earlier can go."""
    for pk, stored in FirebaseAccount.objects.values_list("pk", "private_key"):
        if not _decrypt(stored, settings.SECRET_KEY) and (key := decrypt_key(stored)):
            # The app may have sent another key meanwhile.
            unchanged = FirebaseAccount.objects.filter(pk=pk, private_key=stored)
            unchanged.update(private_key=_encrypt(key))


def _encrypt(key: str) -> str:
    return _make_cipher(settings.SECRET_KEY).encrypt(key.encode()).decode()


def _decrypt(stored: str, *secrets: str | bytes) -> str | None:
    try:
        return MultiFernet(map(_make_cipher, secrets)).decrypt(stored).decode()
    except InvalidToken:
        return None


def _make_cipher(secret: str | bytes) -> Fernet:
    derived = salted_hmac("games.push", "", secret, algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(derived))
