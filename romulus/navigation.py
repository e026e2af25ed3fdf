"""The links of the top bar that a person's roles allow."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from romulus.roles import ANYONE, Role, role_context

SECTIONS = (
    ("dashboard:home", _("Dashboard"), (Role.ADMIN,)),
    ("review:screen", _("Review"), (Role.ANNOTATOR,)),
    ("offers:imports", _("Imports"), (Role.RECRUITER,)),
    ("offers:list", _("Offers"), ANYONE),
    ("categorizer:try", _("Try it"), ANYONE),
    ("ontology:browse", "ROME", ANYONE),
    ("matching:list", _("Matching"), (Role.ANNOTATOR,)),
    ("people", _("People"), (Role.ADMIN,)),
)


def navigation_context(request: HttpRequest) -> dict[str, Any]:
    roles = role_context(request)["roles"]
    links = []
    for name, label, allowed in SECTIONS:
        if not roles.isdisjoint(allowed):
            url = reverse(name)
            links.append({"url": url, "label": label, "current": request.path.startswith(url)})
    return {"navigation": links}
