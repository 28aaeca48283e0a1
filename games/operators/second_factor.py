"""An operator's second factor: an authenticator app, with recovery codes."""

from base64 import b32encode
from datetime import timedelta
from typing import Any

import django_otp
import segno
from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

RECOVERY_CODES = 10
ENROLMENT_CODE_LASTS = timedelta(days=7)
SETTING_UP_LASTS = timedelta(hours=1)
_ENROLMENT = "enrolment code"
_PENDING = "devices_being_set_up"


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=20,
        widget=forms.TextInput(attrs={"autocomplete": "one-time-code", "autofocus": True}),
    )

    def verify(self, user: Any, authenticator: Any, code_list: Any) -> Any:
        """The device that accepts the code. django-otp doubles a wait after each wrong one."""
        if not self.is_valid():
            return None
        code = "".join(self.cleaned_data["code"].lower().split())
        is_from_app = authenticator and len(code) == authenticator.digits
        device = authenticator if is_from_app else code_list
        if device and (verified := django_otp.verify_token(user, device.persistent_id, code)):
            return verified
        self.add_error("code", "This code is wrong or used up. Wait a moment, and try another.")
        return None


def ask_for_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(request.POST or None)
    if device := form.verify(request.user, *_find_devices(request.user)):
        return _let_in(request, device)
    return _show(request, form)


@transaction.atomic
def enrol(request: HttpRequest) -> HttpResponse:
    """Set up a second factor, or replace it. A password or a session alone can do neither."""
    form = CodeForm(request.POST or None)
    if pending := _find_pending_devices(request):
        return _confirm(request, form, *pending)
    has_factor = django_otp.user_has_device(user := request.user)
    proofs = _find_devices(user) if has_factor else (None, _find_enrolment_code(user))
    if form.verify(user, *proofs):
        _prepare_devices(request)
        return redirect(request.get_full_path())
    return _show(request, form, step="replace" if has_factor else "enrol")


@transaction.atomic
def reset(user: Any) -> str:
    """Remove their second factor, and give the enrolment code with which they set one up.

    This also ends their verified sessions, since each of those names its device.
    """
    for kind in (TOTPDevice, StaticDevice):
        kind.objects.filter(user=user).delete()
    # An unconfirmed device lets nobody in, but its token works once, and guesses are slowed down.
    device = StaticDevice.objects.create(user=user, name=_ENROLMENT, confirmed=False)
    return str(device.token_set.create(token=StaticToken.random_token()).token)


def describe_code(user: Any, code: str) -> str:
    return (
        f"{user} can set up a second factor within {ENROLMENT_CODE_LASTS.days} days, "
        f"with this enrolment code, which is not shown again: {code}"
    )


def _find_devices(user: Any) -> tuple[Any, Any]:
    own = {"user": user, "confirmed": True}
    return TOTPDevice.objects.get(**own), StaticDevice.objects.get(**own)


def _find_enrolment_code(user: Any) -> Any:
    fresh = StaticDevice.objects.filter(created_at__gt=timezone.now() - ENROLMENT_CODE_LASTS)
    return fresh.filter(user=user, name=_ENROLMENT).first()


def _prepare_devices(request: HttpRequest) -> None:
    """Only the session that has shown a right code learns their secrets."""
    own = {"user": request.user, "confirmed": False}
    for kind in (TOTPDevice, StaticDevice):
        kind.objects.filter(**own).delete()
    authenticator = TOTPDevice.objects.create(name="authenticator", **own)
    recovery = StaticDevice.objects.create(name="recovery codes", **own)
    for _ in range(RECOVERY_CODES):
        recovery.token_set.create(token=StaticToken.random_token())
    request.session[_PENDING] = authenticator.pk, recovery.pk


def _find_pending_devices(request: HttpRequest) -> tuple[Any, Any] | None:
    authenticator_pk, recovery_pk = request.session.get(_PENDING, (None, None))
    fresh = TOTPDevice.objects.filter(created_at__gt=timezone.now() - SETTING_UP_LASTS)
    authenticator = fresh.filter(pk=authenticator_pk, user=request.user, confirmed=False).first()
    return (authenticator, StaticDevice.objects.get(pk=recovery_pk)) if authenticator else None


def _confirm(
    request: HttpRequest, form: CodeForm, authenticator: Any, recovery: Any
) -> HttpResponse:
    """The new devices replace any earlier ones once the operator has typed a right code."""
    if form.verify(request.user, authenticator, None):
        for kind, device in ((TOTPDevice, authenticator), (StaticDevice, recovery)):
            kind.objects.filter(user=request.user).exclude(pk=device.pk).delete()
            kind.objects.filter(pk=device.pk).update(confirmed=True)
        return _let_in(request, authenticator)
    return _show(
        request,
        form,
        picture=segno.make(authenticator.config_url).svg_data_uri(scale=4, light="white"),
        secret=b32encode(authenticator.bin_key).decode(),
        recovery_codes=recovery.token_set.values_list("token", flat=True),
    )


def _let_in(request: HttpRequest, device: Any) -> HttpResponse:
    django_otp.login(request, device)
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted if is_ours else "admin:index")


def _show(request: HttpRequest, form: CodeForm, **enrolment: object) -> HttpResponse:
    page = admin.site.each_context(request) | {"title": "Second factor", "form": form}
    return TemplateResponse(request, "admin/second_factor.html", page | enrolment)
