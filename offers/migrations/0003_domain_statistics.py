"""PostgreSQL's planner ignores the statistics of a partial index's expression.

Without these it takes every grand domain for a rare one, and sorts its whole queue rather than read it in order.
"""

from django.db import migrations


def create_statistics(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("CREATE STATISTICS suggested_domain ON (SUBSTR(suggested_code, 1, 1)) FROM offers_offer")


def drop_statistics(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("DROP STATISTICS suggested_domain")


class Migration(migrations.Migration):
    dependencies = [("offers", "0002_title_search_index")]
    operations = [migrations.RunPython(create_statistics, drop_statistics)]
