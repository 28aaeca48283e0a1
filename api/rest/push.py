from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer, ManagesApp, ReadsApp
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts.access import require_player
from games.common.paging import Page, PageQuery
from games.push import devices, firebase, wording
from games.push.shapes import (
    Device,
    DeviceInput,
    Firebase,
    FirebaseInput,
    Notifications,
    NotificationsChanges,
    NotificationTexts,
    NotificationTextsInput,
)


class DevicesView(ApiView):
    @operation("list_devices", {200: Page[Device]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List the caller's devices, newest first."""
        return Response(devices.list_devices(self.caller, self.read_query(PageQuery)).to_page())


class DeviceView(ApiView):
    @operation("put_device", {200: Device, 201: Device}, body=DeviceInput, permission=IsPlayer)
    def put(self, request: Request, device_id: str) -> Response:
        """Register a device for notifications, until this session ends."""
        device, is_new = devices.put_device(self.caller, device_id, self.read_body(DeviceInput))
        return Response(device, 201 if is_new else 200)

    @operation("delete_device", {204: None}, permission=IsPlayer)
    def delete(self, request: Request, device_id: str) -> Response:
        """Stop sending notifications to a device."""
        devices.delete_device(self.caller, device_id)
        return Response(status=204)


class NotificationsView(ApiView):
    @operation("get_notifications", {200: Notifications})
    def get(self, request: Request) -> Response:
        """Read which kinds of notification the caller gets."""
        return Response(devices.get_choice(require_player(self.caller)))

    @operation(
        "change_notifications", {200: Notifications}, body=NotificationsChanges, permission=IsPlayer
    )
    def patch(self, request: Request) -> Response:
        """Turn kinds of notification on or off."""
        return Response(devices.change_choice(self.caller, self.read_body(NotificationsChanges)))


class FirebaseView(ApiView):
    @operation("get_firebase", {200: Firebase}, permission=ReadsApp)
    def get(self, request: Request) -> Response:
        """Read which Firebase service account the app has."""
        return Response(firebase.get_account(self.caller.app))

    @operation("put_firebase", {200: Firebase}, body=FirebaseInput, permission=ManagesApp)
    def put(self, request: Request) -> Response:
        """Set the service account with which notifications reach Android and iOS."""
        return Response(firebase.put_account(self.caller.app, self.read_body(FirebaseInput)))

    @operation("delete_firebase", {204: None}, permission=ManagesApp)
    def delete(self, request: Request) -> Response:
        """Remove the service account. Nothing is sent through FCM until there is another."""
        firebase.delete_account(self.caller.app)
        return Response(status=204)


class LanguagesView(ApiView):
    @operation(
        "list_notification_texts",
        {200: Page[NotificationTexts]},
        query=PageQuery,
        permission=ReadsApp,
    )
    def get(self, request: Request) -> Response:
        """List the app's own texts for notifications, language by language."""
        return Response(wording.list_texts(self.caller.app, self.read_query(PageQuery)).to_page())


class TextsView(ApiView):
    @operation("get_notification_texts", {200: NotificationTexts}, permission=ReadsApp)
    def get(self, request: Request, language: str) -> Response:
        """Read the app's own texts for notifications in one language."""
        return Response(wording.get_texts(self.caller.app, language))

    @operation(
        "put_notification_texts",
        {200: NotificationTexts, 201: NotificationTexts},
        body=NotificationTextsInput,
        permission=ManagesApp,
    )
    def put(self, request: Request, language: str) -> Response:
        """Replace the texts of notifications in a language, or add a language."""
        body = self.read_body(NotificationTextsInput)
        row, is_new = wording.put_texts(self.caller.app, language, body)
        return Response(wording.present_texts(row), 201 if is_new else 200)

    @operation("delete_notification_texts", {204: None}, permission=ManagesApp)
    def delete(self, request: Request, language: str) -> Response:
        """Remove the app's own texts in a language."""
        wording.delete_texts(self.caller.app, language)
        return Response(status=204)
