"""The forms that bring in a taxonomy and start a matching."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from matching.decisions import open_matching
from matching.files.mappings import read_mapping
from matching.models import LONGEST_NAME, Matching, Taxonomy
from matching.taxonomies import store_file


class TaxonomyForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV or spreadsheet with code, label and parent columns, or with one column per level."),
    )
    name = forms.CharField(
        label=_("Name"), max_length=LONGEST_NAME, required=False, help_text=_("By default, the file’s.")
    )

    def save(self, user: User) -> Taxonomy:
        return store_file(**self.cleaned_data, user=user)


class MatchingForm(forms.Form):
    source = forms.ModelChoiceField(Taxonomy.objects.defer("leaves"), label=_("Match each item of"), empty_label="")
    target = forms.ModelChoiceField(Taxonomy.objects.defer("leaves"), label=_("to one item of"), empty_label="")
    scoring = forms.ChoiceField(label=_("Suggest from"), choices=Matching.Scoring.choices)
    mapping = forms.FileField(
        label=_("Matches already made (optional)"),
        required=False,
        help_text=_("A file with source_code and target_code columns. Its matches count as validated."),
    )

    def save(self, user: User) -> Matching:
        chosen: dict[str, Any] = self.cleaned_data
        source, target = chosen["source"], chosen["target"]
        answers = chosen["mapping"] and read_mapping(chosen["mapping"], source.items, target.items)
        return open_matching(source, target, user, chosen["scoring"], answers)
