"""A program written against a release keeps working."""

import inspect
import json
import subprocess
import sys
from functools import partial
from pkgutil import resolve_name

import pytest
from django.urls import is_valid_path

from romulus.compatibility import moves
from tests.compatibility import surface


@pytest.fixture
def released(release):
    return json.loads((release / "surface.json").read_text())


def complaint(name, parameters):
    try:
        value = resolve_name(name)
        if parameters is None:
            return None
        listed = parameters.split()
        if listed[:1] == ["self"]:
            value, listed = partial(value, None), listed[1:]
        signature = inspect.signature(value)
        # Every argument by position, then by name, then the required ones alone.
        names = {each.strip("*="): each.strip("*=") for each in listed}
        leading = [each.strip("=") for each in listed if not each.startswith("*")]
        bound = signature.bind(*leading, **{key: key for key in names if key not in leading})
        assert all(key == given for key, given in bound.arguments.items() if key in names)
        signature.bind(**names)
        signature.bind(**{each.strip("*"): None for each in listed if not each.endswith("=")})
    except (ImportError, AttributeError, TypeError, AssertionError) as error:
        return f"{name}({parameters}): {error!r}"
    return None


def test_functions_classes_and_methods_take_the_arguments_they_took(released):
    assert [found for entry in released["python"].items() if (found := complaint(*entry))] == []


@pytest.mark.parametrize("part", ["commands", "api"])
def test_nothing_is_gone_and_nothing_more_is_required(released, part):
    before, now = set(released[part]), surface.commands() if part == "commands" else surface.api_fields()
    assert sorted(entry for entry in before - now if not entry.startswith("required: ")) == []
    demands = (entry.removeprefix("required: ") for entry in now - before if entry.startswith("required: "))
    owners = {entry.rpartition("." if part == "api" else " ")[0] for entry in before}
    assert [demand for demand in demands if demand.rpartition("." if part == "api" else " ")[0] in owners] == []


def test_every_address_still_leads_somewhere(released):
    assert [address for address in released["addresses"] if not is_valid_path(address)] == []


def test_every_moved_name_leads_somewhere():
    for module, places in moves().items():
        for name, place in places.items():
            assert not name or resolve_name(f"{module}:{name}") is resolve_name(place)
            assert resolve_name(place) is not None


def test_moved_numeric_modules_import_without_django():
    numeric = [name for name in moves() if ".engine." in name]
    code = f"import sys, importlib; [importlib.import_module(m) for m in {numeric}]; print('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
