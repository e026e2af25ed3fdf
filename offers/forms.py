"""The forms of an import: the file, then its columns and options."""

import hashlib
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _

from offers.reading import FIELDS, ColumnMap, OfferFile
from offers.reading.cells import plain_text
from offers.reading.mapping import resolve
from romulus.forms import header_row_field
from romulus.tables.limits import FILE_BYTES

FIELD_LABELS = {
    "title": _("Title"),
    "description": _("Description"),
    "profile": _("Profile sought"),
    "company_description": _("About the company"),
    "id": _("Id"),
    "codes": _("ROME codes"),
    "date": _("Date posted"),
}
EXAMPLE_LENGTH = 400


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File of offers"),
        widget=forms.FileInput({"data-limit": FILE_BYTES, "data-too-large": _("This file is too large: split it.")}),
    )


class Column(NamedTuple):
    name: str
    example: str
    choice: forms.BoundField


class ReadingForm(forms.Form):
    """What must be known before the file is opened."""

    header_row = header_row_field()
    date_order = forms.ChoiceField(
        label=_("In dates, 03/04 is"),
        choices=[("", _("As the file shows")), ("dmy", _("3 April")), ("mdy", _("March 4"))],
        required=False,
    )

    def options(self) -> dict[str, Any]:
        return self.cleaned_data if self.is_valid() else {}


class ColumnsForm(forms.Form):
    """One choice per column of the file, so that several columns may feed one field."""

    source = forms.CharField(
        label=_("Source"),
        max_length=100,
        required=False,
        help_text=_("Within a source, the same id is the same offer. Left empty, it is recognised from the file."),
    )
    replace = forms.BooleanField(label=_("Replace it: delete that import once this one is in"), required=False)
    urgent = forms.BooleanField(label=_("Urgent: review its offers first"), required=False)
    validated = forms.BooleanField(label=_("Its ROME codes are right: learn from them"), required=False)
    unrepresentative = forms.BooleanField(label=_("These validations are no fair sample of our offers"), required=False)

    def __init__(self, offer_file: OfferFile, data: Any, *, admin: bool) -> None:
        self.header = hashlib.sha256(ascii(offer_file.header).encode()).hexdigest()
        # The choices were made for the columns of another header row: only the other options carry over.
        outdated = data and data.get("header", self.header) != self.header
        kept = {name: data.get(name) for name in self.base_fields} if outdated else None
        super().__init__(None if outdated else data, initial=kept, label_suffix="")
        if not admin:
            del self.fields["validated"], self.fields["unrepresentative"]
        self.table = offer_file.table
        self.names = {f"column_{position}": name for position, name in enumerate(offer_file.header)}
        read_as = {name: field for field, names in offer_file.mapping.items() for name in names}
        for key, name in self.names.items():
            self.fields[key] = forms.ChoiceField(
                choices=[("", _("Not read")), *FIELD_LABELS.items()], initial=read_as.get(name), required=False
            )

    def columns(self) -> list[Column]:
        """Those that are read come first."""
        columns = (Column(name, self._example(name), self[key]) for key, name in self.names.items())
        return sorted(columns, key=lambda column: not column.choice.value())

    def chosen(self) -> ColumnMap:
        """Only where the choices depart from what is recognised anyway."""
        recognised = resolve({}, self.table.columns, self.table.sample)
        wanted = {f: [name for key, name in self.names.items() if self.cleaned_data.get(key) == f] for f in FIELDS}
        return {field: names for field, names in wanted.items() if set(names) != set(recognised[field])}

    def _example(self, name: str) -> str:
        examples = (plain_text(row.cells.get(name, "")[:EXAMPLE_LENGTH]) for row in self.table.sample)
        return next(filter(None, examples), "")
