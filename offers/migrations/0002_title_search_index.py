"""A full-text index on titles, on PostgreSQL only: SQLite scans the narrow table instead."""

from django.db import migrations


def create_index(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("CREATE INDEX title_search ON offers_titlewords USING gin (to_tsvector('simple', words))")


def drop_index(apps, schema_editor):
    schema_editor.execute("DROP INDEX IF EXISTS title_search")


class Migration(migrations.Migration):
    dependencies = [("offers", "0001_initial")]
    operations = [migrations.RunPython(create_index, drop_index)]
