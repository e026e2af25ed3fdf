"""The control tab: recalls, what is always reviewed, and which imports count as a fair sample."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html_join
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST

from categorizer.models import Recall, ReviewRule
from categorizer.recalls import start_recall
from categorizer.scheduling import rescore_queue
from categorizer.threshold import change_policy
from correctness.models import System
from correctness.policy import policy_of
from dashboard.forms import RecallForm, RuleForm
from dashboard.snapshots import read
from dashboard.views.pages import admin_view, render_tab
from offers.models import Import, Offer
from ontology.catalogue import active_catalogue
from romulus.background.models import Run
from romulus.roles import SignedInRequest
from romulus.templatetags.romulus import percent

PER_PAGE = 10
EXAMPLES = 8


@admin_view
def home(request: SignedInRequest) -> HttpResponse:
    labels = active_catalogue().labels
    form = RecallForm(request.GET if "preview" in request.GET else None)
    log = Paginator(Recall.objects.select_related("user"), PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "rule_form": RuleForm(auto_id="rule_%s", label_suffix=""),
        "rules": [(rule, labels.get(rule.value, "")) for rule in ReviewRule.objects.order_by("kind", "value")],
        "recalls": [
            (
                entry,
                [
                    (form[name].label, percent(value, -2) if name == "up_to" else value)
                    for name, value in entry.criteria.items()
                ],
            )
            for entry in log
        ],
        "recall_page": log,
        "run": Run.objects.unfinished().filter(kind="recall").first(),
        "imports": Import.objects.filter(validated=True).order_by("-pk").only("name", "representative"),
        "category_options": format_html_join("", '<option value="{} {}">', labels.items()),
        "sources": read("activity").content["sources"],
    }
    if form.is_valid():
        offers = form.criteria().offers()
        context |= {"count": offers.count(), "examples": offers[:EXAMPLES]}
    return render_tab(request, "control", "control", context)


@admin_view
@require_POST
def recall(request: SignedInRequest) -> HttpResponse:
    form = RecallForm(request.POST)
    if not form.is_valid() or not form.criteria().offers().exists():
        messages.error(request, gettext("No automatic assignment meets these criteria."))
        return redirect("dashboard:control")
    entry, run = start_recall(form.criteria(), request.user)
    if not run:
        done = ngettext(
            "%(size)s offer was sent back to review.", "%(size)s offers were sent back to review.", entry.count
        )
        messages.success(request, done % {"size": entry.count})
    return redirect("dashboard:control")


@admin_view
@require_POST
def add_rule(request: SignedInRequest) -> HttpResponse:
    form = RuleForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(str(error) for errors in form.errors.values() for error in errors))
        return redirect("dashboard:control")
    ReviewRule.objects.bulk_create(form.rules(), ignore_conflicts=True)
    messages.success(
        request, gettext("These offers will be reviewed from now on. Past assignments stay unless recalled.")
    )
    source = form.cleaned_data["source"]
    if source and not Offer.objects.filter(source=source).exists():
        warning = gettext("No offer has come from “%(source)s” so far: check its spelling and its capitals.")
        messages.warning(request, warning % {"source": source})
    return redirect("dashboard:control")


@admin_view
@require_POST
def remove_rule(request: SignedInRequest, pk: int) -> HttpResponse:
    ReviewRule.objects.filter(pk=pk).delete()
    if (threshold := policy_of(System.OFFERS).threshold) is not None:
        rescore_queue(above=threshold)
    messages.success(request, gettext("It is off the list. Offers that it alone held back are being assigned."))
    return redirect("dashboard:control")


@admin_view
@require_POST
def mark_import(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Import, pk=pk, validated=True)
    found.representative = request.POST.get("representative") == "yes"
    found.save(update_fields=["representative"])
    if change_policy(request.user).certified:
        messages.success(request, gettext("The fair sample has changed, and the threshold was certified again."))
    else:
        messages.warning(request, gettext("The fair sample has changed. The threshold in force is not certified."))
    return redirect("dashboard:control")
