"""The tables in which rows keep their text. The next migration fills them, and the one after drops the old ones."""

from django.db import migrations, models
from django.db.models import CASCADE, PROTECT, SET_NULL


def key():
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("offers", "0003_domain_statistics")]
    operations = [
        migrations.CreateModel(
            "StoredText",
            [
                key(),
                ("digest", models.UUIDField(unique=True)),
                ("title", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("profile", models.TextField(blank=True)),
                ("company_description", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            "RowContent",
            [
                key(),
                ("digest", models.UUIDField(unique=True)),
                ("body", models.ForeignKey("offers.storedtext", PROTECT, null=True, related_name="contents")),
                ("packed_cells", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            "EarlierText",
            [
                key(),
                ("offer", models.ForeignKey("offers.offer", CASCADE, db_index=False, related_name="earlier_texts")),
                ("body", models.ForeignKey("offers.storedtext", PROTECT, related_name="earlier_texts")),
                ("group", models.BigIntegerField(db_index=True)),
                ("opinion", models.JSONField()),
            ],
            {"constraints": [models.UniqueConstraint(fields=("offer", "body"), name="one_opinion_per_text")]},
        ),
        migrations.AlterField(
            "offerbody", "offer", models.OneToOneField("offers.offer", CASCADE, primary_key=True, related_name="old_body")
        ),
        migrations.AddField("offer", "body", models.ForeignKey("offers.storedtext", PROTECT, null=True)),
        migrations.AddField("offer", "posted_on", models.DateField(null=True)),
        migrations.AddField("offer", "closed_at", models.DateTimeField(null=True)),
        migrations.AlterField(
            "offer", "origin", models.ForeignKey("offers.import", PROTECT, null=True, related_name="offers")
        ),
        migrations.AddField("decision", "group", models.BigIntegerField(db_index=True, null=True)),
        migrations.AddField("import", "checksum", models.CharField(blank=True, max_length=64)),
        migrations.AddField(
            "import", "replaces", models.ForeignKey("offers.import", SET_NULL, null=True, related_name="+")
        ),
        migrations.AddField(
            "importrow", "content", models.ForeignKey("offers.rowcontent", PROTECT, null=True, related_name="rows")
        ),
        migrations.AddField(
            "importrow",
            "change",
            models.CharField(
                blank=True,
                choices=[("created", "Created"), ("updated", "Updated"), ("unchanged", "Unchanged")],
                max_length=9,
            ),
        ),
        migrations.AddField("importrow", "urgent", models.BooleanField(default=False)),
        migrations.AddField("importrow", "posted_on", models.DateField(null=True)),
        migrations.AddField(
            "importrow",
            "decision",
            models.ForeignKey("offers.decision", SET_NULL, db_index=False, null=True, related_name="rows"),
        ),
    ]
