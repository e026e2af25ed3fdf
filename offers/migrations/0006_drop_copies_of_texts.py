"""Apart from the move, since PostgreSQL alters no table that its transaction has written to."""

from django.db import migrations, models
from django.db.models import CASCADE, PROTECT, Q


class Migration(migrations.Migration):
    dependencies = [("offers", "0005_give_rows_their_text")]
    operations = [
        migrations.DeleteModel("OfferBody"),
        migrations.RemoveField("importrow", "packed_cells"),
        migrations.AlterField(
            "importrow", "content", models.ForeignKey("offers.rowcontent", PROTECT, related_name="rows")
        ),
        migrations.AlterField(
            "importrow", "offer", models.ForeignKey("offers.offer", CASCADE, db_index=False, null=True, related_name="rows")
        ),
        migrations.AddIndex("importrow", models.Index(fields=["offer", "upload"], name="rows_by_offer")),
        migrations.AddIndex(
            "importrow", models.Index(fields=["decision"], condition=Q(decision__isnull=False), name="rows_with_decision")
        ),
    ]
