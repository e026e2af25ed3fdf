"""romulus add_person: an account, without the browser."""

from argparse import ArgumentParser
from typing import Any

from romulus.accounts.forms import NewPersonForm
from romulus.accounts.people import ask_password
from romulus.commands import RomulusCommand
from romulus.errors import UserError
from romulus.roles import Role


class Command(RomulusCommand):
    help = "Add a person. The password is asked for, or read from standard input."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--role", action="append", required=True, choices=Role.values, help="may be repeated")
        parser.add_argument("--email", default="")

    def handle(self, *, username: str, role: list[str], email: str, **options: Any) -> None:
        given = {"username": username, "email": email, "roles": role}
        _checked(given)  # before anyone types a password for nothing
        person = _checked(given | {"password": ask_password()}).create()
        self.stdout.write(f"Added {person.username} ({', '.join(role)}).")


def _checked(given: dict[str, Any]) -> NewPersonForm:
    form = NewPersonForm(given)
    if not form.is_valid():
        raise UserError(" ".join(str(message) for messages in form.errors.values() for message in messages))
    return form
