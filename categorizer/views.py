"""The "try it" page: paste an offer, and see the suggestions and why."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from categorizer.explanations import explain, highlight
from categorizer.forms import OfferTextForm
from categorizer.router import Router
from offers.filters import sees_routing
from offers.records import OfferText
from ontology.catalogue import active_catalogue
from romulus.roles import Role, role_required


@role_required(*Role)
def try_it(request: HttpRequest) -> HttpResponse:
    form = OfferTextForm(request.POST or None)
    answer = _answer(form.cleaned_data["text"]) if form.is_valid() else None
    context = {"form": form, "answer": answer, "sees_routing": sees_routing(request.user)}
    return render(request, "categorizer/try.html", context)


def _answer(text: OfferText) -> dict[str, Any]:
    router = Router.current()
    [(prediction, jobs)] = router.model.predict_with_jobs([text])
    suggestions = explain(text, [suggestion.code for suggestion in prediction.suggestions], router=router, jobs=jobs)
    return {
        "correctness": prediction.correctness,
        "assigned": router.assigns(prediction),
        "threshold": router.policy.threshold,
        "version": router.version,
        "suggestions": [(each, router.answerer.jobs.fields(each.code, text.title, jobs)) for each in suggestions],
        "fine": active_catalogue().fine,
        "fields": [passages for passages in highlight(text, suggestions[:1]).values() if passages],
    }
