import socket
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F

from dashboard.models import AuditAlert
from dashboard.statistics import headline
from romulus.background.upkeep import request_upkeep
from tests.factories import finish_runs

WARNING = "Audited precision is under target"


@pytest.fixture
def admin(client_as):
    return client_as("admin")


def upkeep():
    request_upkeep()
    finish_runs()


def test_a_shortfall_that_chance_explains_warns_nobody(audited, admin, mailoutbox):
    audited(right=8, wrong=2)
    upkeep()
    assert headline().audited_precision == 0.8
    assert WARNING not in admin.get("/dashboard/").text
    assert mailoutbox == []


def test_a_significant_shortfall_shows_and_is_mailed_to_admins_once_per_episode(audited, admin, mailoutbox):
    audited(right=3, wrong=4)
    upkeep()
    upkeep()
    assert WARNING in admin.get("/dashboard/").text
    (mail,) = mailoutbox
    assert mail.to == ["admin@example.com"]
    assert "confirmed 3 of the last 7" in mail.body
    assert "ont confirmé 3 des 7" in mail.body

    audited(right=25)
    upkeep()
    assert WARNING not in admin.get("/dashboard/").text
    audited(wrong=6)
    upkeep()
    assert len(mailoutbox) == 2


def test_an_alert_with_no_recipient_waits_for_one(audited, admin, mailoutbox):
    User.objects.update(email="")
    audited(wrong=5)
    upkeep()
    assert "no admin has an address" in admin.get("/dashboard/").text
    User.objects.filter(username="admin").update(email="admin@example.com")
    upkeep()
    assert len(mailoutbox) == 1


def test_a_silent_mail_server_is_given_up_on_and_tried_later(audited, admin, settings, mailoutbox):
    assert settings.EMAIL_TIMEOUT
    working = settings.EMAIL_BACKEND
    audited(wrong=5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_BACKEND, settings.EMAIL_TIMEOUT = "django.core.mail.backends.smtp.EmailBackend", 0.1
        settings.EMAIL_HOST, settings.EMAIL_PORT = silent.getsockname()
        upkeep()
    assert "did not take the alert" in admin.get("/dashboard/").text
    settings.EMAIL_BACKEND = working
    upkeep()
    assert mailoutbox == []
    AuditAlert.objects.update(tried_at=F("tried_at") - timedelta(hours=1))
    upkeep()
    assert len(mailoutbox) == 1
