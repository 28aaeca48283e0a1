import pkgutil
from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

SUPPORT, MODERATOR = "Support", "Moderator"
_NO_SUBJECTS = {f"games.{name}" for name in ("admin", "migrations", "operators", "training")}


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = "Kingdom"

    def ready(self) -> None:
        # A job is declared where it is written, so every subject's files must be imported.
        for module in pkgutil.iter_modules([self.path], "games."):
            if module.ispkg and module.name not in _NO_SUBJECTS:
                for part in pkgutil.iter_modules(import_module(module.name).__path__):
                    import_module(f"{module.name}.{part.name}")
        post_migrate.connect(keep_groups, sender=self)


def keep_groups(app_config: AppConfig, using: str, **kwargs: Any) -> None:
    """Support may look at everything except hidden cards. A Moderator handles only reports."""
    from django.contrib.auth.models import Group, Permission

    views = [f"view_{model._meta.model_name}" for model in app_config.get_models()]
    ours = Permission.objects.using(using).filter(content_type__app_label="games")
    for name, codenames in ((SUPPORT, views), (MODERATOR, ["view_report", "change_report"])):
        group, _ = Group.objects.using(using).get_or_create(name=name)
        group.permissions.add(*ours.filter(codename__in=codenames))
