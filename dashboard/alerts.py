"""Tells the admins by e-mail when the threshold is refuted, once per episode."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation

from categorizer.evidence import Tally
from categorizer.threshold import check_threshold
from categorizer.versions import active_version
from correctness.models import Policy, System
from correctness.policy import policy_of
from dashboard.models import AuditAlert
from romulus.roles import Role

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=15)  # a silent mail server holds the worker for EMAIL_TIMEOUT each time


def watch_audits() -> None:
    check_threshold(active_version())
    policy, ongoing = policy_of(System.OFFERS), AuditAlert.objects.filter(ended_at=None)
    if not policy.refuted:
        ongoing.update(ended_at=timezone.now())
        return
    audits = Tally(policy.refutation["right"], policy.refutation["total"])
    if not (alert := ongoing.first()):
        logger.warning("Audited precision is under target: %d right out of %d", *audits)
        alert = AuditAlert(audited=audits.total, right=audits.right, target=policy.target_precision)
    elif alert.delivery == AuditAlert.Delivery.SENT or (
        alert.delivery == AuditAlert.Delivery.FAILED and timezone.now() - alert.tried_at < RETRY_AFTER
    ):
        return
    alert.delivery, alert.tried_at = _write_to_admins(policy), timezone.now()
    alert.save()


def _write_to_admins(policy: Policy) -> AuditAlert.Delivery:
    """In every language, since an account does not record its own."""
    admins = User.objects.filter(Q(groups__name=Role.ADMIN) | Q(is_superuser=True), is_active=True).exclude(email="")
    if not (addresses := sorted(set(admins.values_list("email", flat=True)))):
        return AuditAlert.Delivery.NO_RECIPIENT
    subjects, paragraphs = [], []
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            subjects.append(translation.gettext("Audited precision is under target"))
            paragraphs.append(" ".join(render_to_string("dashboard/alert_email.txt", {"policy": policy}).split()))
    if settings.PUBLIC_URL:
        paragraphs.append(settings.PUBLIC_URL.rstrip("/") + reverse("dashboard:home"))
    try:
        send_mail(f"[Romulus] {' / '.join(subjects)}", "\n\n---\n\n".join(paragraphs), None, addresses)
    except OSError as error:  # SMTP's own errors included
        logger.warning("The admins could not be told: %s", error)
        return AuditAlert.Delivery.FAILED
    return AuditAlert.Delivery.SENT
