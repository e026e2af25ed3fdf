"""Give stored offers the key of their title."""

from django.db import migrations

from offers.models.bulk import update_all
from offers.titles import title_key

BATCH = 5000


def key_titles(apps, schema_editor):
    offers, last = apps.get_model("offers", "Offer").objects.only("title").order_by("pk"), 0
    while page := list(offers.filter(pk__gt=last)[:BATCH]):
        for offer in page:
            offer.title_key = title_key(offer.title)
        update_all(page, ["title_key"])
        last = page[-1].pk


class Migration(migrations.Migration):
    dependencies = [("offers", "0010_title_rules")]
    operations = [migrations.RunPython(key_titles, migrations.RunPython.noop)]
