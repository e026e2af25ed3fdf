"""The "try it" page: paste an offer, and see the suggestions and why."""

from typing import Any

from django import forms
from django.core.validators import ProhibitNullCharactersValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from categorizer.explanations import explain, highlight
from categorizer.router import Router
from offers.filters import sees_routing
from offers.reading import clean_text
from offers.reading.offer_file import FIELD_CHARACTERS, TITLE_CHARACTERS
from offers.records import OfferText
from offers.titles import title_key
from ontology.catalogue import active_catalogue
from romulus.roles import Role, role_required


class PastedField(forms.CharField):
    """Lets NUL characters through, for `clean_text` to drop."""

    def __init__(self, *, rows: int = 0, max_length: int = FIELD_CHARACTERS, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "lang": "fr"}) if rows else forms.TextInput({"autofocus": True})
        super().__init__(required=False, widget=widget, max_length=max_length, **options)
        self.validators.remove(ProhibitNullCharactersValidator())


class OfferTextForm(forms.Form):
    title = PastedField(label=_("Job title"), max_length=TITLE_CHARACTERS)
    description = PastedField(label=_("Description"), rows=8)
    profile = PastedField(label=_("Profile sought"), rows=2)
    company_description = PastedField(label=_("About the company"), rows=2)

    def clean(self) -> dict[str, Any]:
        text = clean_text({field: [content] for field, content in self.cleaned_data.items()})
        if not (text.title or text.description or self.errors):
            raise forms.ValidationError(gettext("Enter a title or a description."))
        return {"text": text}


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
        "ruling": router.answerer.rules.find(title_key(text.title)),
        "threshold": router.policy.threshold,
        "version": router.version,
        "suggestions": [(each, router.answerer.jobs.fields(each.code, text.title, jobs)) for each in suggestions],
        "fine": active_catalogue().fine,
        "fields": [passages for passages in highlight(text, suggestions[:1]).values() if passages],
    }
