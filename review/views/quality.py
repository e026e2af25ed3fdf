"""The pages that look back: one's own history and, for admins, disputes, suspect labels and throughput."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from offers.models import Offer
from review import activity, quality
from review.forms import SecondReviewForm
from review.models import Flag, ReviewSettings, SecondReview
from romulus.roles import Role, SignedInRequest, role_required

PAGE = 50


@require_safe
@role_required(Role.ANNOTATOR)
def history(request: SignedInRequest) -> HttpResponse:
    page = Paginator(activity.history(request.user), PAGE).get_page(request.GET.get("page"))
    pace = activity.pace(activity.recent_work(user=request.user))
    context = {"pace": pace, "page": page, "answers": activity.answers(page)}
    return render(request, "review/history.html", context)


@require_safe
@role_required(Role.ADMIN)
def disputes(request: SignedInRequest) -> HttpResponse:
    disputed = SecondReview.objects.current(SecondReview.State.DISPUTED).select_related(
        "first__offer", "first__user", "carried_to__user", "user"
    )
    flags = Flag.objects.open().select_related("offer", "user")
    # Settling one brings up the next, so the oldest page is all that is needed.
    context = {"disputes": _first_page(disputed), "flags": _first_page(flags)}
    return render(request, "review/disputes.html", context)


@require_POST
@role_required(Role.ADMIN)
def dismiss_flag(request: SignedInRequest, pk: int) -> HttpResponse:
    Flag.objects.open().filter(pk=pk).update(closed_at=timezone.now(), closed_by=request.user)
    messages.success(request, gettext("The flag is dismissed."))
    return redirect("review:disputes")


@require_safe
@role_required(Role.ADMIN)
def suspects(request: SignedInRequest) -> HttpResponse:
    page = Paginator(quality.suspect_labels(), PAGE).get_page(request.GET.get("page"))
    offers = Offer.objects.in_bulk(found.validation.offer_id for found in page)
    rows = [(found, offers[found.validation.offer_id]) for found in page if found.validation.offer_id in offers]
    return render(request, "review/suspects.html", {"page": page, "rows": rows, "confident": quality.CONFIDENT})


@require_http_methods(["GET", "HEAD", "POST"])
@role_required(Role.ADMIN)
def team(request: SignedInRequest) -> HttpResponse:
    settings = ReviewSettings.current()
    form = SecondReviewForm(request.POST or None, initial={"percent": f"{100 * settings.second_review_share:g}"})
    if form.is_valid():
        settings.second_review_share = form.cleaned_data["percent"] / 100
        settings.save()
        messages.success(request, gettext("The share of second reviews is saved."))
        return redirect("review:team")
    work, (overall, by_person) = activity.recent_work(), quality.agreements()
    context = {
        "form": form,
        "pace": activity.pace(work),
        "people": [(name, pace, by_person.get(name)) for name, pace in activity.pace_by_person(work).items()],
        "days": activity.per_day(work),
        "agreement": overall,
        "awaited": SecondReview.objects.current(SecondReview.State.WAITING).count(),
    }
    return render(request, "review/team.html", context)


def _first_page(rows: QuerySet[Any]) -> Page:
    return Paginator(rows.order_by("pk"), PAGE).page(1)
