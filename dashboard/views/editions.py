"""The editions tab: what each edition of the ROME changed, and the validations that could not follow."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.utils.translation import gettext

from categorizer.models import ModelVersion
from dashboard.snapshots import read_if_ready, stale_since
from dashboard.views.pages import admin_view, render_tab
from offers.models import Decision
from ontology.catalogue import Catalogue, catalogue_of
from ontology.changes import ContentChanges, EditionChanges
from ontology.editions import active_edition
from ontology.models import Edition
from romulus.roles import SignedInRequest

PER_PAGE = 25


@admin_view
def listing(request: SignedInRequest) -> HttpResponse:
    current = active_edition()
    editions = list(Edition.objects.defer("parents").annotate(size=Count("categories")).order_by("-active", "-pk"))
    others = {str(edition.pk): edition for edition in editions if edition != current}
    # Each edition that was in use got a model of its own, so the latest such model tells which came before this one.
    before = ModelVersion.objects.exclude(edition=current).order_by("pk").values_list("edition", flat=True).last()
    previous = others.get(request.GET.get("from", str(before)))
    reading = read_if_ready("stranded") if others else None
    page = Paginator(reading.content["decisions"] if reading else [], PER_PAGE).get_page(request.GET.get("page"))
    stranded = Decision.objects.filter(pk__in=page.object_list).select_related("offer").defer("judged").order_by("pk")
    context = {
        "editions": editions,
        "previous": previous,
        "changes": previous and _changes(catalogue_of(previous.pk), catalogue_of(current.pk)),
        "pending": bool(others) and not reading,
        "page": page,
        "stranded": [(d, catalogue_of(d.edition_id).labels.get(d.codes[0], "")) for d in stranded],
        "stale_since": stale_since(reading),
    }
    return render_tab(request, "editions", "editions", context)


def _changes(old: Catalogue, new: Catalogue) -> list[tuple[str, list[tuple[str, str]]]]:
    changes, content = EditionChanges.between(old, new), ContentChanges.between(old, new)
    return [
        (gettext("Categories added"), [(code, new.labels[code]) for code in changes.added]),
        (gettext("Categories removed"), [(code, old.labels[code]) for code in changes.removed]),
        (gettext("Categories renamed"), [(c, f"{old.labels[c]} → {new.labels[c]}") for c in changes.renamed]),
        (gettext("Definitions rewritten"), [(code, new.labels[code]) for code in content.redefined]),
        (gettext("Job titles added"), content.titles_added),
        (gettext("Job titles removed"), content.titles_removed),
    ]
