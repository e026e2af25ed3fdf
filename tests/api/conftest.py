import pytest
from rest_framework.test import APIClient

from categorizer.threshold import change_policy
from romulus.accounts.models import ApiToken


@pytest.fixture
def api_as(person):
    """api_as("recruiter") calls with a real token, sends JSON, and is checked for CSRF as a real client would be."""

    def make(role, name=None):
        client = APIClient(enforce_csrf_checks=True)
        client.default_format = "json"
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {ApiToken.objects.issue(person(role, name), 'test')}")
        return client

    return make


@pytest.fixture
def recruiter(api_as, edition):
    return api_as("recruiter")


@pytest.fixture
def annotator(api_as, edition):
    return api_as("annotator")


@pytest.fixture
def admin(api_as, edition):
    return api_as("admin")


@pytest.fixture
def assign_all(edition):
    change_policy(mode="manual", manual_threshold=0.0, uncertified_audit_share=0.0)


@pytest.fixture
def review_all(edition):
    change_policy(mode="off", uncertified_audit_share=0.0)
