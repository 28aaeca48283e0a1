import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def add(model: str, name: str, field: models.Field, **options: bool) -> migrations.AddField:
    return migrations.AddField(model_name=model, name=name, field=field, **options)


def flag(help_text: str, *, default: bool = False) -> models.BooleanField:
    return models.BooleanField(default=default, help_text=help_text)


class Migration(migrations.Migration):
    dependencies = [("games", "0029_expansions_of_tickets")]

    operations = [
        migrations.AlterField("app", "guests_in_rated_games", models.BooleanField(default=False)),
        add(
            "identityprovider",
            "jwks_uri",
            models.CharField(blank=True, help_text="Empty to use discovery.", max_length=255),
        ),
        add(
            "identity",
            "is_anonymous",
            models.BooleanField(
                help_text="Null if neither this nor its tenant was noted when it was linked.",
                null=True,
            ),
        ),
        migrations.CreateModel(
            name="FormerIdentity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        help_text="Keyed with the secret key.", max_length=64, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(db_index=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_identities",
                        to="games.player",
                    ),
                ),
            ],
            options={"verbose_name_plural": "former identities"},
        ),
        migrations.RemoveField("refreshtoken", "is_spare"),
        add("token", "is_from_sign_in", flag("A sign-up, a sign-in or a refresh gave it.")),
        add(
            "token",
            "is_renewable",
            flag("False once its session's refresh token has been used again.", default=True),
        ),
        add(
            "report",
            "earlier_messages",
            models.JSONField(default=list, help_text="Their last ones in that game."),
        ),
        add(
            "message",
            "version",
            models.PositiveIntegerField(
                default=0, help_text="The game's version when it was sent."
            ),
            preserve_default=False,
        ),
        add(
            "event",
            "sequenced_at",
            models.DateTimeField(help_text="When it was given its position.", null=True),
        ),
        add("feedhead", "sequenced_at", models.DateTimeField(null=True)),
        add(
            "ticket",
            "expires_at",
            models.DateTimeField(default=django.utils.timezone.now),
            preserve_default=False,
        ),
        add(
            "ticket",
            "chose_own_pool",
            flag("The player's own token named the pool, so the game is not rated."),
        ),
        migrations.RenameField("ratingchange", "matched", "self_entered"),
        migrations.AlterField(
            "ratingchange",
            "self_entered",
            models.BooleanField(help_text="Its players entered the game by themselves."),
        ),
        add(
            "challenge",
            "bots_version",
            models.PositiveSmallIntegerField(
                default=1, help_text="See `engine.bots.BOTS_VERSION`."
            ),
            preserve_default=False,
        ),
        add("attempt", "is_practice", flag("It is never ranked.")),
        add("pairing", "is_walkover", flag("A bye, or a win because every opponent left.")),
    ]
