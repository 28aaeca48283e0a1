"""Devices and notifications."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http.permissions import IsPlayer, ManagesApp, ReadsApp
from games.accounts.access import require_player
from games.common.paging import DEFAULT_PAGE_SIZE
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

expose(Device, DeviceInput, Firebase, FirebaseInput, Notifications, NotificationsChanges)
expose(NotificationTexts, NotificationTextsInput)

LanguageTag = Annotated[str, about("A language tag, such as `fr` or `pt-BR`.")]
DeviceId = Annotated[strawberry.ID, about("The id that the client chose for the device.")]


@strawberry.type
class Query:
    @field("The caller's devices, newest first.", per_item=1)
    def devices(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[Device]:
        return Connection.page(partial(devices.list_devices, info.context.caller), first, after)

    @field("Which kinds of notification the caller gets.")
    def notifications(self, info: Info) -> Notifications:
        return devices.get_choice(require_player(info.context.caller))

    @field("For an app key alone: its service account.", ReadsApp)
    def firebase(self, info: Info) -> Firebase | None:
        return firebase.get_account(info.context.caller.app)

    @field("For an app key alone: its own texts, language by language.", ReadsApp, per_item=1)
    def notification_texts(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[NotificationTexts]:
        return Connection.page(partial(wording.list_texts, info.context.caller.app), first, after)


@strawberry.type
class Mutation:
    @field("Register a device for notifications, until this session ends.", IsPlayer)
    def put_device(
        self, info: Info, id: DeviceId, input: Annotated[DeviceInput, about("How to reach it.")]
    ) -> Device:
        return devices.put_device(info.context.caller, id, input)[0]

    @field("Remove a device. Always true.", IsPlayer)
    def delete_device(self, info: Info, id: DeviceId) -> bool:
        devices.delete_device(info.context.caller, id)
        return True

    @field("Turn kinds of notification on or off.", IsPlayer)
    def change_notifications(
        self, info: Info, input: Annotated[NotificationsChanges, about("The changes.")]
    ) -> Notifications:
        return devices.change_choice(info.context.caller, input)

    @field("For an app key alone: set its Firebase service account.", ManagesApp)
    def put_firebase(
        self, info: Info, input: Annotated[FirebaseInput, about("The key file's fields.")]
    ) -> Firebase:
        return firebase.put_account(info.context.caller.app, input)

    @field("For an app key alone: remove its service account. Always true.", ManagesApp)
    def delete_firebase(self, info: Info) -> bool:
        firebase.delete_account(info.context.caller.app)
        return True

    @field("For an app key alone: replace the texts in a language, or add one.", ManagesApp)
    def put_notification_texts(
        self,
        info: Info,
        language: LanguageTag,
        input: Annotated[NotificationTextsInput, about("The texts.")],
    ) -> NotificationTexts:
        row, _ = wording.put_texts(info.context.caller.app, language, input)
        return wording.present_texts(row)

    @field("For an app key alone: remove its own texts in a language. Always true.", ManagesApp)
    def delete_notification_texts(self, info: Info, language: LanguageTag) -> bool:
        wording.delete_texts(info.context.caller.app, language)
        return True
