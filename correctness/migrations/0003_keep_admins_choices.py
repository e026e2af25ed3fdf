"""Audit shares that an admin had set stay in force, and so does the cautious threshold of a strict target."""

from django.db import migrations
from django.db.models import F
from django.db.models.functions import Greatest


def keep_choices(apps, schema_editor):
    policies = apps.get_model("correctness", "Policy").objects.filter(system="offers")
    policies.exclude(certified_audit_share=0.02, uncertified_audit_share=0.1).update(audit_mode="fixed")
    strict = policies.filter(target_precision__gt=0.9)
    strict.update(cautious_threshold=Greatest(F("cautious_threshold"), F("target_precision")))


class Migration(migrations.Migration):
    dependencies = [("correctness", "0002_audit_mode_and_refutation")]
    operations = [migrations.RunPython(keep_choices, migrations.RunPython.noop)]
