"""Form fields that the uploads of offers and of taxonomies share."""

from django import forms
from django.utils.translation import gettext_lazy as _

from romulus.tables.columns import LAST_HEADER_ROW


def header_row_field() -> forms.IntegerField:
    return forms.IntegerField(
        label=_("Header row"),
        min_value=0,
        max_value=LAST_HEADER_ROW,
        required=False,
        help_text=_("0 if there is none."),
    )
