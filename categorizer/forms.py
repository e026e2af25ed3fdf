"""The offer that someone pastes on the "try it" page."""

from typing import Any

from django import forms
from django.core.validators import ProhibitNullCharactersValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from offers.reading import clean_text
from offers.reading.offer_file import FIELD_CHARACTERS, TITLE_CHARACTERS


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
