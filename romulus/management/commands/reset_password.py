"""romulus reset_password: the way back in for someone who is locked out."""

from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from romulus.accounts.people import ask_password, set_password
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "Give a person a new password, asked for or read from standard input, and lift their lockout."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        if not (person := User.objects.filter(username=username).first()):
            raise UserError(f"Nobody is named {username}: `romulus add_person` adds a person.")
        set_password(person, ask_password())
        self.stdout.write(f"The password of {username} is changed.")
        if not person.is_active:
            self.say(f"{username} is disabled, and cannot sign in until an admin allows it.")
