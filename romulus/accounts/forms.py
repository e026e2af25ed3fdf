"""Forms for people and their tokens."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from romulus.accounts.models import ApiToken
from romulus.accounts.people import change_access
from romulus.roles import Role, set_roles

ROLE_CHOICES = [
    (Role.RECRUITER, _("Recruiter: imports and exports offers")),
    (Role.ANNOTATOR, _("Annotator: reviews offers and matchings")),
    (Role.ADMIN, _("Admin: all of these, the threshold, models and people")),
]
HELP_TEXTS = {"username": "", "email": _("Optional. Admins are warned there when precision falls.")}


class PersonForm(forms.ModelForm):
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        choices=ROLE_CHOICES,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one role.")},
    )

    class Meta:
        model = User
        fields = ["email"]
        help_texts = HELP_TEXTS


class NewPersonForm(PersonForm):
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("Leave it empty to get a link with which they choose their own."),
    )

    class Meta(PersonForm.Meta):
        fields = ["username", "email"]

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise forms.ValidationError(gettext("Someone already has this name."))
        return username

    def clean_password(self) -> str:
        if password := self.cleaned_data["password"]:
            validate_password(password)
        return password

    @transaction.atomic
    def create(self) -> User:
        given = self.cleaned_data
        person = User.objects.create_user(given["username"], given["email"], given["password"] or None)
        set_roles(person, *given["roles"])
        return person


class AccessForm(PersonForm):
    active = forms.BooleanField(
        label=_("May sign in"),
        required=False,
        help_text=_("Unticking this signs them out and revokes their tokens. Their decisions are kept."),
    )

    @transaction.atomic
    def apply(self) -> None:
        self.instance.save(update_fields=["email"])
        change_access(self.instance, roles=self.cleaned_data["roles"], active=self.cleaned_data["active"])


class FirstAdminForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = HELP_TEXTS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password2"].help_text = ""


class TokenForm(forms.ModelForm):
    after = forms.IntegerField(required=False, min_value=0, max_value=2**62)  # the latest token on the page

    class Meta:
        model = ApiToken
        fields = ["name"]
        widgets = {"name": forms.TextInput({"placeholder": _("What it is for"), "class": "grow"})}
