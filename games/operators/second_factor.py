"""An operator's second factor: an authenticator app, with recovery codes."""

from base64 import b32encode
from typing import Any

import django_otp
import segno
from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

RECOVERY_CODES = 10
_PENDING = "unconfirmed_devices"


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=20,
        widget=forms.TextInput(attrs={"autocomplete": "one-time-code", "autofocus": True}),
    )

    def verify(self, user: Any, authenticator: Any, recovery: Any = None) -> Any:
        """The device that accepts the code. django-otp doubles a wait after each wrong one."""
        if not self.is_valid():
            return None
        code = "".join(self.cleaned_data["code"].lower().split())
        device = recovery if recovery and len(code) != authenticator.digits else authenticator
        if verified := django_otp.verify_token(user, device.persistent_id, code):
            return verified
        self.add_error("code", "This code is wrong or used up. Wait a moment, and try another.")
        return None


def ask_for_code(request: HttpRequest) -> HttpResponse:
    form, own = CodeForm(request.POST or None), {"user": request.user, "confirmed": True}
    authenticator = TOTPDevice.objects.get(**own)
    if device := form.verify(request.user, authenticator, StaticDevice.objects.get(**own)):
        return _let_in(request, device)
    return _show(request, form)


@transaction.atomic
def enrol(request: HttpRequest) -> HttpResponse:
    """The new devices replace any earlier ones once the operator has typed a right code."""
    form, (authenticator, recovery) = CodeForm(request.POST or None), _prepare_devices(request)
    if form.verify(request.user, authenticator):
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


def reset(user: Any) -> None:
    """This also ends their verified sessions, since each of those names its device."""
    for kind in (TOTPDevice, StaticDevice):
        kind.objects.filter(user=user).delete()


def _prepare_devices(request: HttpRequest) -> tuple[Any, Any]:
    """Each session gets its own, so that nobody who has only the password learns the secret."""
    own = {"user": request.user, "confirmed": False}
    authenticator_pk, recovery_pk = request.session.get(_PENDING, (None, None))
    if authenticator := TOTPDevice.objects.filter(pk=authenticator_pk, **own).first():
        return authenticator, StaticDevice.objects.get(pk=recovery_pk)
    for kind in (TOTPDevice, StaticDevice):
        kind.objects.filter(**own).delete()
    authenticator = TOTPDevice.objects.create(name="authenticator", **own)
    recovery = StaticDevice.objects.create(name="recovery codes", **own)
    for _ in range(RECOVERY_CODES):
        recovery.token_set.create(token=StaticToken.random_token())
    request.session[_PENDING] = authenticator.pk, recovery.pk
    return authenticator, recovery


def _let_in(request: HttpRequest, device: Any) -> HttpResponse:
    django_otp.login(request, device)
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted if is_ours else "admin:index")


def _show(request: HttpRequest, form: CodeForm, **enrolment: object) -> HttpResponse:
    page = admin.site.each_context(request) | {"title": "Second factor", "form": form}
    return TemplateResponse(request, "admin/second_factor.html", page | enrolment)
