"""The bulk view."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import ngettext
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from ontology.catalogue import active_catalogue
from ontology.outline import definitions
from review import bodies, bulk, leases
from review.forms import SelectionForm
from romulus.outbox import outbox_view
from romulus.roles import Role, SignedInRequest, role_required

LISTED_CATEGORIES = 40


@require_safe
@role_required(Role.ANNOTATOR)
@ensure_csrf_cookie
def page(request: SignedInRequest) -> HttpResponse:
    return render(request, "review/bulk.html", {"form": SelectionForm(request.GET)})


@role_required(Role.ANNOTATOR)
@outbox_view(bodies.Category)
def batch(request: SignedInRequest, code: str) -> dict[str, Any]:
    """Lease offers of the chosen category or, when it has none left, of the largest that has."""
    leases.release_all(request.user)
    catalogue, selection = active_catalogue(), SelectionForm(request.GET).selection
    counts = {c: count for c, count in bulk.largest_categories(request.user, selection) if c in catalogue.labels}
    listed = list(counts)[:LISTED_CATEGORIES]
    batches = ((c, bulk.claim_batch(request.user, selection, c)) for c in [code, *listed] if c in counts)
    shown, offers = next((found for found in batches if found[1]), ("", []))
    context = {
        "categories": [(other, catalogue.labels[other], counts[other]) for other in listed],
        "code": shown,
        "label": catalogue.labels.get(shown),
        "definition": definitions(catalogue).get(shown),
        "offers": offers,
    }
    return {"html": render_to_string("review/batch.html", context)}


@role_required(Role.ANNOTATOR)
@outbox_view(bodies.Batch)
def confirm(request: SignedInRequest, **sent: Any) -> dict[str, Any]:
    done = bulk.confirm(request.user, **sent)
    said = ngettext("%(count)d offer confirmed as %(code)s", "%(count)d offers confirmed as %(code)s", done.confirmed)
    note = said % {"count": done.confirmed, "code": sent["code"]}
    return {"note": note, "tokens": done.tokens, "refusals": done.refusals}
