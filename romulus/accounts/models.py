"""API tokens, of which only a digest is kept, and what tells a person's latest password link from earlier ones."""

import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from romulus.roles import remember_roles

PREFIX = "rom_"  # lets secret scanners recognise a token
HINT_LENGTH = 8


def _digest(secret: str) -> str:
    # The secret is 256 random bits, so a slow hash would add nothing but time to each request.
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiTokenQuerySet(models.QuerySet["ApiToken"]):
    def issue(self, user: User, name: str) -> str:
        """Create a token and return its secret, which cannot be had again."""
        secret = PREFIX + secrets.token_urlsafe(32)
        self.create(user=user, name=name, hint=secret[:HINT_LENGTH], digest=_digest(secret))
        return secret

    def find(self, secret: str) -> "ApiToken | None":
        """With its user and their roles, in one query."""
        found = self.select_related("user").filter(digest=_digest(secret), user__is_active=True)
        if not (rows := list(found.annotate(group=models.F("user__groups__name")))):
            return None
        remember_roles(rows[0].user, {row.group for row in rows} - {None})
        return rows[0]


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("Name"), max_length=100)
    hint = models.CharField(max_length=HINT_LENGTH)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(null=True)

    objects = ApiTokenQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def note_use(self) -> None:
        """By the day, so that a request that only reads does not wait for the database's write lock."""
        if self.last_used_on != (today := timezone.localdate()):
            ApiToken.objects.filter(pk=self.pk).update(last_used_on=today)


class PasswordLink(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    nonce = models.CharField(max_length=32)  # signed into the link, so that changing it voids those made before

    def __str__(self) -> str:
        return f"password link of user {self.pk}"
