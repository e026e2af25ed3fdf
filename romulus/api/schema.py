"""Adds to each operation of the OpenAPI schema who may call it and how it may fail."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.openapi import AutoSchema

from romulus.api.access import allowed_roles
from romulus.api.errors import ErrorSerializer
from romulus.roles import Role


class RomulusSchema(AutoSchema):
    def get_operation(self, path: str, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if (operation := super().get_operation(path, *args, **kwargs)) is None:
            return None
        roles = dict.fromkeys([*allowed_roles(self.view, self.method), Role.ADMIN])
        operation["description"] = f"{operation.get('description', '')}\n\nRoles: {', '.join(roles)}.".strip()
        statuses = [400, 401, 403, 429]
        statuses += [404] if "{" in path else []
        statuses += [409] if self.method != "GET" else []
        statuses += [413, 415] if "requestBody" in operation else []
        content = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer, "response").ref}}
        for status in sorted(statuses):
            operation["responses"].setdefault(
                str(status), {"description": HTTPStatus(status).phrase, "content": content}
            )
        return operation
