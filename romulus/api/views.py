"""The base of every API view, and the routes that belong to no app."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NoReturn, cast

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import resolve
from django.utils.translation import gettext
from django.views.decorators.http import require_safe
from drf_spectacular.renderers import OpenApiJsonRenderer2
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from romulus.api.access import HasRole
from romulus.roles import ANYONE, Role, role_required, roles_of

COMMON_PARAMETERS = {"cursor", "limit", "format"}


class ApiView(GenericAPIView):
    roles: Collection[Role] | Mapping[str, Collection[Role]] = ()  # for every method, or by method: {"GET": …}

    @property
    def person(self) -> User:
        return cast(User, self.request.user)

    def body(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        return self._checked(serializer, self.request.data)

    def query(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        self._refuse_unknown_parameters(serializer().fields)
        return self._checked(serializer, self.request.query_params)

    def filter_queryset(self, queryset: Any) -> Any:
        if hasattr(self, "filterset_class"):
            self._refuse_unknown_parameters()
        return super().filter_queryset(queryset)

    def _refuse_unknown_parameters(self, read: Iterable[str] = ()) -> None:
        """A misspelt filter would otherwise answer with everything."""
        known = {*read, *getattr(getattr(self, "filterset_class", None), "base_filters", ())}
        if unknown := self.request.query_params.keys() - known - COMMON_PARAMETERS:
            message = gettext("Unknown parameter. This route takes: %(names)s.") % {"names": ", ".join(sorted(known))}
            raise ValidationError({name: [message] for name in sorted(unknown)})

    def _checked(self, serializer: type[serializers.Serializer], data: Any) -> dict[str, Any]:
        reader = serializer(data=data, context=self.get_serializer_context())
        reader.is_valid(raise_exception=True)
        return dict(reader.validated_data)


class PersonSerializer(serializers.Serializer):
    username = serializers.CharField()
    roles = serializers.ListField(child=serializers.ChoiceField(Role.values))


class Me(ApiView):
    roles = ANYONE

    @extend_schema(summary="Whose token this is", responses=PersonSerializer)
    def get(self, request: Request) -> Response:
        return Response({"username": self.person.username, "roles": sorted(roles_of(self.person))})


class Schema(SpectacularAPIView):
    roles = ANYONE
    permission_classes = [HasRole]
    renderer_classes = [OpenApiJsonRenderer2]


class NoSuchRoute(ApiView):
    """Also keeps Django from redirecting to the path with a slash, which would turn a POST into a GET."""

    roles = ANYONE
    schema = None

    def get(self, request: Request) -> NoReturn:
        if getattr(resolve(f"{request.path_info}/").func, "view_class", None) is not NoSuchRoute:
            raise NotFound(gettext("There is no such route: add a slash at the end."))
        raise NotFound(gettext("There is no such route: /api/v1/docs/ lists them."))

    post = put = patch = delete = get


@require_safe
@role_required(*Role)
def interactive_page(request: HttpRequest) -> HttpResponse:
    return render(request, "romulus/api.html")
