"""The field weights λ as a shaded table."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from offers.records import OFFER_FIELDS
from ontology.records import CATEGORY_FIELDS

SHADES = 4
FIELD_NAMES = {
    "title": _("Title"),
    "description": _("Description"),
    "profile": _("Profile"),
    "company_description": _("Company"),
    "job_titles": _("Job titles"),
    "definition": _("Definition"),
    "access": _("Access"),
    "working_conditions": _("Working conditions"),
    "basic_activities": _("Basic activities"),
    "specific_activities": _("Specific activities"),
    "basic_knowledge": _("Basic knowledge"),
    "specific_knowledge": _("Specific knowledge"),
    "structures": _("Structures"),
    "sectors": _("Sectors"),
    "environment_conditions": _("Environment conditions"),
    "professional_domain": _("Professional domain"),
    "grand_domain": _("Grand domain"),
}


def heat_map(weights: Sequence[Sequence[float]]) -> dict[str, Any]:
    """A row for each category field, holding a weight and a shade for each offer field."""
    strongest = max(abs(weight) for row in weights for weight in row) or 1
    return {
        "columns": [FIELD_NAMES[name] for name in OFFER_FIELDS],
        "rows": [
            (FIELD_NAMES[name], [(weight, round(SHADES * abs(weight) / strongest)) for weight in row])
            for name, row in zip(CATEGORY_FIELDS, zip(*weights, strict=True), strict=True)
        ],
    }
