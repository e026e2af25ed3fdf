"""The list of title rules: all of them for an admin, and their own for an annotator."""

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST, require_safe

from categorizer import rules
from categorizer.rule_files import COLUMNS, export_rules, import_rules, in_background
from categorizer.rule_lists import listed_rules, show_rules
from offers.models import TitleRule
from romulus.answers import download
from romulus.errors import UserError
from romulus.roles import Role, SignedInRequest, has_role, role_required
from romulus.tables import CONTENT_TYPES

PAGE = 50


@require_safe
@role_required(Role.ANNOTATOR)
def page(request: SignedInRequest) -> HttpResponse:
    query = request.GET.get("q", "")[:255]
    listed = listed_rules(query)
    if not has_role(request.user, Role.ADMIN):
        listed = listed.filter(created_by=request.user)
    shown = Paginator(listed, PAGE).get_page(request.GET.get("page"))
    return render(request, "review/rules.html", {"page": shown, "rules": show_rules(list(shown)), "query": query})


@require_POST
@role_required(Role.ANNOTATOR)
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    rule = get_object_or_404(TitleRule, pk=pk)
    if rule.created_by != request.user and not has_role(request.user, Role.ADMIN):
        raise PermissionDenied
    if rule.withdrawn:
        messages.info(request, gettext("Rule %(number)d was withdrawn already.") % {"number": pk})
    else:
        done = rules.withdraw([pk])
        said = ngettext(
            "Rule %(number)d is withdrawn, and %(count)d offer is back in the queue.",
            "Rule %(number)d is withdrawn, and %(count)d offers are back in the queue.",
            done.queued,
        )
        messages.success(request, said % {"number": pk, "count": done.queued} + " " + in_background(done.pending))
    return redirect(f"{reverse('review:rules')}?{request.GET.urlencode()}".rstrip("?"))


@require_POST
@role_required(Role.ADMIN)
def upload(request: SignedInRequest) -> HttpResponse:
    try:
        if not (file := request.FILES.get("file")) or not file.file:
            raise UserError(gettext("Choose a file of rules."))
        done = import_rules(file.file, request.user)
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, " ".join([str(done), *done.notes]))
    return redirect("review:rules")


@require_safe
@role_required(Role.ADMIN)
def export(request: HttpRequest) -> StreamingHttpResponse:
    if (file_format := request.GET.get("format", "csv")) not in CONTENT_TYPES:
        raise BadRequest(f"format must be one of: {', '.join(CONTENT_TYPES)}")
    return download("rules", file_format, COLUMNS, export_rules())
