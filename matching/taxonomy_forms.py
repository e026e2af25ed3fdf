"""The forms that bring in a taxonomy: its file, then its columns."""

import hashlib
from pathlib import PurePath
from typing import Any, NamedTuple

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from matching.files.taxonomies import TaxonomyFile
from matching.models import LONGEST_NAME
from romulus.forms import header_row_field
from romulus.tables.columns import filled_values

# Each field's name and help, and whether it can take one more column.
_FIELDS = {
    "label": (_("Label"), "", False),
    "code": (_("Code"), "", False),
    "level": (_("Groups, from the broadest"), "", True),
    "parent": (_("Parent"), _("Its code or its label."), False),
    "parent_label": (_("Parent’s label"), "", False),
    "id": (_("Id that parents refer to"), _("If it is not the code."), False),
    "depth": (_("Depth"), _("Where groups are rows too: a level number, or codes that extend their parent’s."), False),
}


def _fingerprint(*parts: Any) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


class TaxonomyForm(forms.Form):
    file = forms.FileField(label=_("File"), help_text=_("CSV, spreadsheet, JSON or XML."))
    name = forms.CharField(
        label=_("Name"), max_length=LONGEST_NAME, required=False, help_text=_("By default, the file’s.")
    )
    header_row = header_row_field()

    @property
    def chosen_name(self) -> str:
        return str(self.cleaned_data["name"] or PurePath(self.cleaned_data["file"].name).stem)

    @property
    def upload(self) -> str:
        file = self.files.get("file")
        return _fingerprint(file and (file.name, file.size))

    def full_clean(self) -> None:
        if self.data.get("upload", self.upload) != self.upload:  # the header row was that of another file
            self.data = {"name": self.data.get("name")}
        super().full_clean()

    def open(self) -> TaxonomyFile:
        file = TaxonomyFile(self.cleaned_data["file"], header_row=self.cleaned_data["header_row"])
        if file.table.grid:
            self.fields["header_row"].widget.attrs["placeholder"] = file.table.grid.header_row
        return file


class Choice(NamedTuple):
    label: str
    help_text: str
    selects: list[forms.BoundField]


class ColumnsForm(forms.Form):
    """The columns of each field. Those that the user has left as they were shown are recognised again."""

    def __init__(self, file: TaxonomyFile, upload: UploadedFile, data: Any) -> None:
        super().__init__()
        self.file, self.columns = file, file.table.columns
        self.header = _fingerprint(upload.name, upload.size, self.columns)
        self.chosen: dict[str, list[str]] = {}
        if data.get("header") == self.header:
            for field in _FIELDS:
                positions = [value for key, value in data.items() if key.rpartition("-")[0] == field and value]
                if field in data.getlist("chosen") or " ".join(positions) != data.get(f"shown_{field}"):
                    self.chosen[field] = [name for value in dict.fromkeys(positions) for name in self._column(value)]
            file.choose(self.chosen)

    def _column(self, position: str) -> list[str]:
        return [name for at, name in enumerate(self.columns) if str(at) == position]

    def shown(self) -> dict[str, str]:
        return {field: " ".join(map(str, self._positions(field))) for field in _FIELDS}

    def _positions(self, field: str) -> list[int]:
        return [self.columns.index(name) for name in self.file.mapping[field]]

    def choices(self) -> list[Choice]:
        options = [("", "–"), *((str(at), self._with_example(name)) for at, name in enumerate(self.columns))]
        choices = []
        for field, (label, help_text, grows) in _FIELDS.items():
            if field == "id" and not self.file.mapping["parent"]:
                continue
            positions: list[int | str] = [*self._positions(field)]
            selects = []
            for slot, position in enumerate([*positions, ""] if grows or not positions else positions):
                widget = forms.Select({"aria-label": f"{label} {slot + 1}" if slot else label})
                key = f"{field}-{slot}"
                self.fields[key] = forms.ChoiceField(choices=options, initial=position, required=False, widget=widget)
                selects.append(self[key])
            choices.append(Choice(str(label), str(help_text), selects))
        return choices

    def _with_example(self, name: str) -> str:
        example = next(iter(filled_values(self.file.table.sample, name)), "")
        return Truncator(name).chars(40) + (f" · {Truncator(example).chars(30)}" if example else "")
