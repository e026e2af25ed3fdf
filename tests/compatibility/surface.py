"""What a program can rely on: Python names, commands, routes and the API's fields."""

import inspect
import re
from functools import cached_property
from importlib import import_module
from pathlib import Path
from uuid import UUID

from django.contrib.admindocs.views import simplify_regex
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver
from drf_spectacular.generators import SchemaGenerator

APPS = ("romulus", "ranking", "correctness", "ontology", "offers", "categorizer", "review", "matching", "dashboard")
ROOT = Path(__file__).parents[2]
# These count through their routes and commands, or are the framework's wiring.
INDIRECT = re.compile(r"\.(views|forms|serializers|api|urls|migrations|management|templatetags|apps|compatibility)\b")
INDIRECT_BASES = {"BaseForm", "BaseFilterSet", "View", "BaseSerializer"}


def python_names():
    """Each public function, class and method, as "module:name", with its parameters."""
    names = {}
    for path in sorted(path for app in APPS for path in (ROOT / app).rglob("*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        if INDIRECT.search(module) or module == "romulus.wsgi":
            continue
        members = vars(import_module(module))
        for name, value in members.items():
            own = getattr(value, "__module__", None) == module or name in members.get("__all__", ())
            if own and callable(value) and not name.startswith("_"):
                names |= _described(f"{module}:{name}", value)
    return names


def _described(name, value):
    if not inspect.isclass(value):
        return {name: parameters(value)}
    if INDIRECT_BASES & {base.__name__ for base in value.__mro__}:
        return {}
    found = {name: parameters(value)}
    for member, content in vars(value).items():
        function = content.fget if isinstance(content, property) else content
        function = function.func if isinstance(function, cached_property) else getattr(function, "__func__", function)
        if inspect.isfunction(function) and function.__module__.startswith(APPS) and not member.startswith("_"):
            found[f"{name}.{member}"] = parameters(getattr(value, member))
    return found


def parameters(value):
    """Such as "a b= *c *d=": a star marks keyword-only ones, and a sign those that have a default."""
    try:
        listed = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    if any(p.kind is p.POSITIONAL_ONLY for p in listed):
        return None  # it follows a protocol of Python's own, which fixes its arguments
    named = [p for p in listed if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return " ".join("*" * (p.kind is p.KEYWORD_ONLY) + p.name + "=" * (p.default is not p.empty) for p in named)


def commands():
    """Each command, flag and choice, and each argument that cannot be left out."""
    found = set()
    for name, app in get_commands().items():
        if app in APPS:
            found.add(name)
            for action in load_command_class(app, name).create_parser("romulus", name)._actions:
                for flag in action.option_strings or [action.dest]:
                    found |= {f"{name} {flag}", *(f"{name} {flag} {choice}" for choice in action.choices or ())}
                    if action.required and action.nargs != "*":
                        found.add(f"required: {name} {flag}")
    return found


def addresses(patterns=None, prefix=""):
    """An address for each route."""
    found = set()
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern).lstrip("^")
        if isinstance(entry, URLResolver):
            found |= addresses(entry.url_patterns, route)
        else:
            route = re.sub(r"<uuid:\w+>", str(UUID(int=1)), route)
            route = re.sub(r"\(\?P<\w+>(\w+)\|.*?\)", r"\1", route)  # the first of several choices
            found.add(simplify_regex(re.sub(r"(?<!\?P)<[\w:]+>", "1", route)))
    return {re.sub(r"<\w+>", "1", address).replace("\\", "") for address in found}


def api_fields():
    """Each operation with its parameters, the fields that it takes or requires, and those that it answers."""
    schema, found = SchemaGenerator().get_schema(public=True), set()

    def fields(node, place, *, request):
        if "$ref" in node:
            node = schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]
        inner = [*node.get("allOf", ()), *node.get("oneOf", ()), *([node["items"]] if "items" in node else ())]
        for part in inner:
            fields(part, place, request=request)
        for name, part in node.get("properties", {}).items():
            found.add(f"{place}.{name}")
            if request and name in node.get("required", ()):
                found.add(f"required: {place}.{name}")
            fields(part, f"{place}.{name}", request=request)

    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} {re.sub(r'{.*?}', '{}', path)}"
            found.add(name)
            found.update(f"{name} ?{p['name']}" for p in operation.get("parameters", ()) if p["in"] == "query")
            answers = {code: body for code, body in operation["responses"].items() if code.startswith("2")}
            for part, body in {"request": operation.get("requestBody", {}), **answers}.items():
                for content in body.get("content", {}).values():
                    fields(content.get("schema", {}), f"{name} {part}", request=part == "request")
    return found
