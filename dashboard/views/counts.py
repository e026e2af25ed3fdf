"""The counts tab: offers by occupation or domain, as a chart, a table and a file."""

from django.http import HttpResponseBase

from dashboard.counts import Row, count_offers
from dashboard.forms import CountsForm
from dashboard.snapshots import read
from dashboard.views.pages import admin_view, render_tab
from romulus.answers import download
from romulus.errors import UserError
from romulus.roles import SignedInRequest
from romulus.tables import CONTENT_TYPES

CHARTED = 15


@admin_view
def counts(request: SignedInRequest) -> HttpResponseBase:
    sources = read("activity").content["sources"]
    form, found = CountsForm(request.GET, label_suffix=""), None
    if form.is_valid():
        try:
            found = count_offers(**{name: value for name, value in form.cleaned_data.items() if value})
        except UserError as error:
            form.add_error("until", str(error))
    if found and (file_format := request.GET.get("format", "")) in CONTENT_TYPES:
        return download("counts", file_format, list(Row._fields), [row._asdict() for row in found.rows])
    charted = [row._asdict() for row in found.rows[:CHARTED]] if found else []
    return render_tab(
        request, "counts", "counts", {"form": form, "counts": found, "charted": charted, "sources": sources}
    )
