"""Finding the active model version, and loading a version's model once per process."""

import threading
from functools import lru_cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext

from categorizer.models import ModelData, ModelVersion
from romulus.errors import UserError

if TYPE_CHECKING:
    from categorizer.engine import Model

_loading = threading.Lock()


class ErasedVersion(UserError):
    def __init__(self, number: int) -> None:
        message = gettext("Model %(number)d was erased: it was old, or had learned from offers that were deleted.")
        super().__init__(message % {"number": number})


def find_active_version() -> ModelVersion | None:
    return ModelVersion.objects.filter(active=True).first()


def active_version() -> ModelVersion:
    """Read from the database each time, which is how workers pick up a new version without a restart."""
    if version := find_active_version():
        return version
    raise UserError(gettext("No ontology is loaded yet: run `romulus setup`."))


def model_of(version_id: int) -> "Model":
    with _loading:  # or every thread of a busy server would load its own copy
        return load_model(version_id)


@lru_cache(maxsize=2)
def load_model(version_id: int) -> "Model":
    from categorizer.engine import Model

    if stored := ModelData.objects.filter(pk=version_id).first():
        return Model.from_bytes(bytes(stored.content))
    raise ErasedVersion(version_id)


def check_not_erased(version: ModelVersion) -> None:
    if not ModelData.objects.filter(pk=version.pk).exists():
        raise ErasedVersion(version.pk)
