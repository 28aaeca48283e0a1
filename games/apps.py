from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

SUPPORT = "Support"


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        # The sweep imports every subject's tasks, and so connects those that listen to the journal.
        import games.operations.sweep  # noqa: F401

        post_migrate.connect(grant_support, sender=self)


def grant_support(app_config: AppConfig, using: str, **kwargs: Any) -> None:
    """Keep a group that may look at every model, and neither change one nor see a hidden card."""
    from django.contrib.auth.models import Group, Permission

    views = [f"view_{model._meta.model_name}" for model in app_config.get_models()]
    permissions = Permission.objects.using(using).filter(
        content_type__app_label="games", codename__in=views
    )
    Group.objects.using(using).get_or_create(name=SUPPORT)[0].permissions.add(*permissions)
