import os
import shutil
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.test import Client
from django.test.testcases import QuietWSGIRequestHandler
from django.utils import translation
from hypothesis import settings as hypothesis_settings
from hypothesis.internal.conjecture import providers

from categorizer.versions import load_model
from ontology.catalogue import catalogue_of
from ontology.editions import activate_edition, store_edition
from romulus.roles import set_roles
from tests.factories import PASSWORD, finish_runs, small_edition

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
hypothesis_settings.register_profile("searching", deadline=None, database=None, max_examples=500)
hypothesis_settings.load_profile("seeded")
# Hypothesis also draws the constants of the modules loaded so far, so examples would depend on the tests before.
providers._get_local_constants = lambda: providers._local_constants
QuietWSGIRequestHandler.disable_nagle_algorithm = True  # or the live server holds each answer back for 40 ms

SLOW_FILES = ("test_faults", "tests/operations/", "test_schema", "test_screen", "test_whole_loop", "test_evaluate")


def pytest_itemcollected(item):
    if item.get_closest_marker("django_db") or {"db", "transactional_db", "live_server"} & set(item.fixturenames):
        item.add_marker("database")
    if "browser" in item.fixturenames:
        item.add_marker("browser")


def pytest_collection_modifyitems(items):
    """Slow files go first, so that no process is left finishing one alone."""
    items.sort(key=lambda item: [slow not in item.location[0] for slow in SLOW_FILES])


def pytest_sessionfinish(session):
    """CI installs everything, so there a skip hides something."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def clean_process():
    """Caches are keyed by ids, which tests reuse."""
    catalogue_of.cache_clear()
    load_model.cache_clear()
    cache.clear()
    translation.activate("en")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture
def edition(db):
    """A small active edition, with its default model."""
    edition = store_edition(small_edition())
    activate_edition(edition)
    finish_runs()
    return edition


@pytest.fixture
def person(db):
    """person("annotator") or person("annotator", "second-annotator")"""

    def make(role, name=None):
        user = User.objects.filter(username=name or role).first()
        if not user:
            user = User.objects.create_user(name or role, f"{name or role}@example.com", PASSWORD)
            set_roles(user, role)
        return user

    return make


@pytest.fixture
def client_as(person):
    def make(role, name=None):
        client = Client()
        client.force_login(person(role, name))
        return client

    return make


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def page_as(browser, live_server, client_as):
    """page_as("annotator", locale="fr-FR") gives a signed-in page. A script or CSP error fails the test."""
    contexts, problems = [], []

    def open_page(role=None, name=None, **options):
        defaults = {"base_url": live_server.url, "viewport": {"width": 1366, "height": 768}, "locale": "en-GB"}
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        if role:
            session = client_as(role, name).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
