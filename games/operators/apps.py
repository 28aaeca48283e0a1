from django.contrib.admin import apps
from django.contrib.auth.signals import user_logged_in


class AdminConfig(apps.AdminConfig):
    default_site = "games.operators.site.OperatorSite"

    def ready(self) -> None:
        from games.operators.lockouts import forgive_own_slips

        super().ready()
        user_logged_in.connect(forgive_own_slips)
