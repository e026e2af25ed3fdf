"""romulus demo: the sample offers, categorized and served, in a data folder of their own."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from dashboard.demo import create_logins, load_samples
from offers.models import Offer
from romulus.commands import RomulusCommand
from romulus.serving.server import address_of, listen, serve


class Command(RomulusCommand):
    help = "Load the sample offers into the demo/ folder of ROMULUS_HOME, categorize them and serve on loopback."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")

    def handle(self, *, port: int, **options: Any) -> None:
        listener = listen("127.0.0.1", port)
        self.say("Loading the starter ontology and the sample offers…")
        passwords = create_logins()
        load_samples()
        summary = _summary(address_of(listener), passwords)

        def announce() -> None:
            self.stdout.write(summary)
            self.stdout.flush()

        serve(listener, on_ready=announce)


def _summary(address: str, passwords: dict[str, str]) -> str:
    count = {status: Offer.objects.filter(status=status).count() for status in Offer.Status.values}
    logins = "\n".join(f"  {name:<10} {password}" for name, password in passwords.items())
    return f"""
Sample offers: {count["validated"]} validated, {count["auto"]} assigned, {count["review"]} to review.
The offers and the starter ontology are model-written, and the validations model-labelled.
Data: {settings.ROMULUS_HOME}

Open {address} and sign in as one of:
{logins}

Ctrl-C stops the demo."""
