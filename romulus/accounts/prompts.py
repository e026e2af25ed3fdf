"""Asks for a password on the command line, where an argument would be left in the shell's history."""

import sys
from getpass import getpass

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from romulus.errors import UserError


def ask_password() -> str:
    """Twice at a terminal; otherwise, the first line of standard input."""
    if not sys.stdin.isatty():
        password = sys.stdin.readline().rstrip("\r\n")
    elif (password := getpass("Password: ")) != getpass("Again: "):
        raise UserError("The two passwords differ.")
    try:
        validate_password(password)
    except ValidationError as error:
        raise UserError(" ".join(error.messages)) from error
    return password
