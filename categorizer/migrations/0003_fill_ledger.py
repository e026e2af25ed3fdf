"""Enter in the ledger the audits and validated imports that the first release found by a query."""

from django.db import migrations
from django.db.models import Exists, F, Min, OuterRef, Q

from offers.records import OfferText

BATCH = 500


def fill_ledger(apps, schema_editor):
    Offer, Decision, Import = (apps.get_model("offers", name) for name in ("Offer", "Decision", "Import"))
    # A recruiter's download is no fair sample.
    downloads = [pk for pk, columns in Import.objects.values_list("pk", "columns") if "romulus_code" in columns]
    Import.objects.filter(pk__in=downloads).update(representative=False)
    # A model may have scored an edited offer after learning its earlier text.
    edited = Offer.objects.filter(text_changed=True).values("group")
    apps.get_model("categorizer", "Assessment").objects.filter(group__in=edited).delete()

    imported = Exists(Decision.objects.filter(offer=OuterRef("pk"), source_import__representative=True))
    fair = Offer.objects.filter(Q(audit=True) | Q(imported))
    ids = sorted(pk for _, pk in fair.values_list("group").annotate(Min("pk")))
    for start in range(0, len(ids), BATCH):
        offers = Offer.objects.filter(pk__in=ids[start : start + BATCH]).select_related("body").order_by("pk")
        _enter(apps, list(offers))


def _enter(apps, offers):
    Decision, Entry = apps.get_model("offers", "Decision"), apps.get_model("categorizer", "LedgerEntry")
    undone = Exists(Decision.objects.filter(kind="undo", supersedes=OuterRef("pk")))
    answers = Decision.objects.filter(~undone, offer__group__in=[offer.group for offer in offers]).exclude(kind="undo")
    firsts = {answer.now_in: answer for answer in answers.annotate(now_in=F("offer__group")).order_by("-pk")}
    assignments = apps.get_model("offers", "Assignment").objects.filter(offer__in=offers).order_by("pk")
    assigned = {assignment.offer_id: assignment for assignment in assignments}
    imported_at = dict(apps.get_model("offers", "Import").objects.values_list("pk", "created_at"))
    entries = []
    for offer in offers:
        answer, body = firsts.get(offer.group), offer.body
        text = OfferText(offer.title, body.description, body.profile, body.company_description)
        group = offer.group
        if answer and answer.offer_id == offer.pk:
            text, group = OfferText(*answer.judged), answer.group or group
        entry = Entry(offer=offer, group=group, text=text, text_hash=text.digest(), decision=answer)
        if answer and answer.source_import_id:
            entry.origin, entry.upload_id = "import", answer.source_import_id
            entry.drawn_at = imported_at[answer.source_import_id]
        elif offer.audit:
            entry.origin, entry.drawn_at = "incoming", offer.created_at
            if offer.pk in assigned and entry.text_hash == offer.text_hash:
                entry.assigned_code, entry.model_version = assigned[offer.pk].code, assigned[offer.pk].model_version
        else:
            continue  # a person had decided it before the import came
        entries.append(entry)
    Entry.objects.bulk_create(entries, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("categorizer", "0002_ledger"), ("offers", "0006_drop_copies_of_texts")]
    operations = [migrations.RunPython(fill_ledger, migrations.RunPython.noop)]
