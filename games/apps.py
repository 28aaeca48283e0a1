from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

SUPPORT, MODERATOR = "Support", "Moderator"


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        # The sweep imports every subject's tasks, and so connects those that listen to the journal.
        import games.operations.sweep  # noqa: F401

        post_migrate.connect(keep_groups, sender=self)


def keep_groups(app_config: AppConfig, using: str, **kwargs: Any) -> None:
    """Support may look at everything except hidden cards. A Moderator handles only reports."""
    from django.contrib.auth.models import Group, Permission

    views = [f"view_{model._meta.model_name}" for model in app_config.get_models()]
    ours = Permission.objects.using(using).filter(content_type__app_label="games")
    for name, codenames in ((SUPPORT, views), (MODERATOR, ["view_report", "change_report"])):
        group, _ = Group.objects.using(using).get_or_create(name=name)
        group.permissions.add(*ours.filter(codename__in=codenames))
