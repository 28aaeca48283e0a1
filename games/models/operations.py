"""A migration operation that released migrations import, which is why it must stay."""

from typing import Any

from django.db import migrations


class AddIndexOnline(migrations.AddIndex):
    """On PostgreSQL, writes go on while it is built. Its migration must have `atomic = False`."""

    def database_forwards(
        self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any
    ) -> None:
        model = to_state.apps.get_model(app_label, self.model_name)
        # An attempt that was interrupted leaves the index behind, perhaps half built.
        online = {"concurrently": True} if schema_editor.connection.vendor == "postgresql" else {}
        name = schema_editor.quote_name(self.index.name)
        schema_editor.execute(f"DROP INDEX {'CONCURRENTLY' if online else ''} IF EXISTS {name}")
        schema_editor.add_index(model, self.index, **online)
