"""PostgreSQL's default compression of long texts takes several times as long as LZ4. Stored rows stay as they are."""

from django.db import migrations

HAS_LZ4 = "SELECT 1 FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)"


def use_lz4(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        with schema_editor.connection.cursor() as cursor:
            cursor.execute(HAS_LZ4)
            if cursor.fetchone():
                for column in ("description", "profile", "company_description"):
                    cursor.execute(f"ALTER TABLE offers_storedtext ALTER {column} SET COMPRESSION lz4")


class Migration(migrations.Migration):
    dependencies = [("offers", "0007_header_row_and_date_order")]
    operations = [migrations.RunPython(use_lz4, migrations.RunPython.noop)]
