"""The forms that start a matching and import a mapping."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from matching.decisions import open_matching
from matching.imports import draft_import, read_file
from matching.models import MappingImport, Matching, Taxonomy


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
        """A pair that has a matching keeps its scoring. Any mapping becomes `self.draft`, and is not applied yet."""
        chosen: dict[str, Any] = self.cleaned_data
        source, target, file = chosen["source"], chosen["target"], chosen["mapping"]
        mapping = file and read_file(file, source, target)
        known = Matching.objects.filter(source=source, target=target).exists()
        matching = open_matching(source, target, user, "" if known else chosen["scoring"])
        self.draft = draft_import(matching, mapping, file.name, user) if mapping else None
        return matching


class MappingForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("A file with source_code and target_code columns, or an export in which you corrected codes."),
    )

    def save(self, matching: Matching, user: User) -> MappingImport:
        file = self.cleaned_data["file"]
        return draft_import(matching, read_file(file, matching.source, matching.target), file.name, user)


class ScoringForm(forms.Form):
    scoring = forms.ChoiceField(
        label=_("Suggest from"), choices=Matching.Scoring.choices, help_text=_("People’s decisions stay as they are.")
    )
