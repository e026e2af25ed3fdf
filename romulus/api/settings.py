"""Settings of the REST API and of its schema."""

from typing import Any

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "romulus.api.access.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",  # for the interactive page
    ],
    "DEFAULT_PERMISSION_CLASSES": ["romulus.api.access.HasRole"],
    "DEFAULT_THROTTLE_CLASSES": ["romulus.api.access.HourlyThrottle"],
    "DEFAULT_PARSER_CLASSES": ["romulus.api.parsers.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "romulus.api.parsers.IgnoreAccept",
    "DEFAULT_PAGINATION_CLASS": "romulus.api.paging.NewestFirst",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "romulus.api.schema.RomulusSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "romulus.api.errors.handle_error",
}
SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Romulus",
    "VERSION": "1",
    "DESCRIPTION": "Files job offers under the ROME, France Travail's occupation ontology. "
    "Send a token from your account page as `Authorization: Bearer TOKEN`.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "AUTHENTICATION_WHITELIST": ["romulus.api.access.BearerAuthentication"],
    "POSTPROCESSING_HOOKS": [],  # choices stay in place, so two fields of one name never collide
}
