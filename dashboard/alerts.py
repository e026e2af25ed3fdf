"""Tells the admins by e-mail when audited precision falls significantly under target, once per episode."""

import logging

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation

from correctness.certification import under_target
from correctness.models import System
from correctness.policy import policy_of
from dashboard.audits import Tally
from dashboard.models import AuditAlert
from dashboard.snapshots import read
from romulus.roles import Role

logger = logging.getLogger(__name__)

# An episode ends at a laxer level than it starts, or a figure at the edge would send one e-mail after another.
RECOVERY_SIGNIFICANCE = 0.25


def watch_audits() -> None:
    audits, target = Tally.of(read("activity").content["audits"]), policy_of(System.OFFERS).target_precision
    ongoing = AuditAlert.objects.filter(ended_at=None)
    if not under_target(audits.right, audits.total, target, RECOVERY_SIGNIFICANCE):
        ongoing.update(ended_at=timezone.now())
    elif audits.is_under(target) and not ongoing.exists():
        logger.warning("Audited precision is under target: %d right out of %d", *audits)
        _write_to_admins(audits, target)  # first, so that a message that cannot be sent is tried again next time
        AuditAlert.objects.create(audited=audits.total, right=audits.right, target=target)


def _write_to_admins(audits: Tally, target: float) -> None:
    """In every language, since an account does not record its own."""
    admins = User.objects.filter(Q(groups__name=Role.ADMIN) | Q(is_superuser=True), is_active=True).exclude(email="")
    subjects, bodies = [], []
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            subjects.append(translation.gettext("Audited precision is under target"))
            bodies.append(render_to_string("dashboard/alert_email.txt", {"audits": audits, "target": target}).strip())
    if settings.PUBLIC_URL:
        bodies.append(settings.PUBLIC_URL.rstrip("/") + reverse("dashboard:home"))
    addresses = sorted(set(admins.values_list("email", flat=True)))
    send_mail(f"[Romulus] {' / '.join(subjects)}", "\n\n---\n\n".join(bodies), None, addresses)
