"""What the dashboard's views share: their guard, and the tabs."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from romulus.errors import UserError
from romulus.roles import Role, SignedInRequest, role_required

TABS = {
    "dashboard:home": _("Overview"),
    "dashboard:quality": _("Quality"),
    "dashboard:activity": _("Activity"),
    "dashboard:counts": _("Counts"),
    "dashboard:models": _("Models"),
    "dashboard:control": _("Control"),
    "dashboard:editions": _("ROME editions"),
}


def admin_view(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """For admins only. A refusal, such as there being no ontology yet, is shown as a message."""

    @wraps(view)
    def explained(request: SignedInRequest, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, **kwargs)
        except UserError as error:
            messages.error(request, str(error))
            return redirect("dashboard:home") if request.method == "POST" else render_tab(request, "home", "page", {})

    return role_required(Role.ADMIN)(explained)


def render_tab(request: SignedInRequest, tab: str, template: str, context: dict[str, Any]) -> HttpResponse:
    name = f"dashboard:{tab}"
    frame = {"tabs": TABS, "tab": name, "tab_title": TABS[name]}
    return render(request, f"dashboard/{template}.html", frame | context)
