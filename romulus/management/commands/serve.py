"""romulus serve: the web server and, without Redis, the workers."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from romulus.accounts.people import invitation
from romulus.commands import RomulusCommand
from romulus.serving.server import address_of, listen, serve


class Command(RomulusCommand):
    help = "Serve the pages and the API. Without REDIS_URL, also run the workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=settings.ROMULUS_PORT, help="default: %(default)s")
        parser.add_argument("--host", default=settings.ROMULUS_HOST, help="address to listen on; default: %(default)s")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        listener = listen(host, port)
        if host not in settings.LOCAL_HOSTS and settings.ALLOWED_HOSTS == settings.LOCAL_HOSTS:
            self.say("To answer other machines, set PUBLIC_URL to the address that they use.")
        serve(listener, on_ready=lambda: self.announce(address_of(listener)))

    def announce(self, address: str) -> None:
        self.stdout.write(f"Romulus is at {address} (Ctrl-C stops it).")
        if line := invitation(settings.PUBLIC_URL or address):
            self.stdout.write(line)
        self.stdout.flush()
