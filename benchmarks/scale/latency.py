"""How long pages and routes take, for one client and for fifty."""

import random
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, cycle, islice
from urllib.parse import urlencode

from benchmarks.rig.client import Client, Credentials
from benchmarks.rig.installation import Installation
from benchmarks.rig.people import decide, next_review
from benchmarks.scale.timing import report, seconds_taken, spread

REQUESTS = 200
CLIENTS, REQUESTS_PER_CLIENT = 50, 40
CATEGORIZE = "/api/v1/categorize/"
ORDERS = ("oldest", "least_sure", "most_sure")


def measure_pages(site: Installation, client: Client, offers: Iterator[dict[str, str]]) -> None:
    stored = f"{site.count('offers_offer'):,} stored"
    client.get("/dashboard/")
    site.wait_until_idle(900)  # for the snapshot that this first visit may have ordered
    for name, paths, target in (
        ("health route", ["/healthz"], "baseline"),
        ("offer list, plain and filtered", _lists(site), "200 ms"),
        ("search", [f"/offers/?{urlencode({'q': _query(offer)})}" for offer in islice(offers, REQUESTS)], "200 ms"),
        ("dashboard", ["/dashboard/"], "200 ms"),
        ("metrics", ["/metrics"], ""),
    ):
        timings = [seconds_taken(client.get, path) for path in islice(cycle(paths), REQUESTS)]
        report(f"{stored}: {name}", spread(timings), target)
    claims, decisions = [], []
    for order in islice(cycle(ORDERS), REQUESTS):
        started = time.perf_counter()
        card = next_review(client, order)
        claims.append(time.perf_counter() - started)
        decisions.append(seconds_taken(decide, client, card, "D1102"))
    report(f"{stored}: next review", spread(claims), "200 ms")
    report(f"{stored}: saving a decision", spread(decisions))


def measure_categorize(port: int, credentials: Credentials, offers: Iterator[dict[str, str]]) -> None:
    client = Client(port, credentials)
    timings = [seconds_taken(client.post, CATEGORIZE, offer) for offer in islice(offers, 3 * REQUESTS)]
    report("Categorize route, one offer", spread(timings), "30 ms")

    shares = [list(islice(offers, REQUESTS_PER_CLIENT)) for _ in range(CLIENTS)]
    for name, call, target in (
        ("A route that only checks the token", lambda client, offer: client.get("/api/v1/me/"), "baseline"),
        ("Categorize route", lambda client, offer: client.post(CATEGORIZE, offer), "150 a second, p95 500 ms"),
    ):
        clients = [Client(port, credentials) for _ in shares]
        started = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as threads:
            outcomes = list(chain.from_iterable(threads.map(partial(_call_in_turn, call), clients, shares)))
        rate = len(outcomes) / (time.perf_counter() - started)
        answered = [outcome for outcome in outcomes if outcome is not None]
        result = f"{len(outcomes) - len(answered)} errors, {rate:.0f} a second, {spread(answered)}"
        report(f"{name}, {CLIENTS} clients at once", result, target)


def _call_in_turn(call: Callable[..., object], client: Client, offers: list[dict[str, str]]) -> list[float | None]:
    """The seconds that each call took, or None for one that failed."""
    outcomes: list[float | None] = []
    for offer in offers:
        try:
            outcomes.append(seconds_taken(call, client, offer))
        except (RuntimeError, OSError):
            client.connection.close()
            outcomes.append(None)
    return outcomes


def _lists(site: Installation) -> list[str]:
    codes = [code for (code,) in site.sql("SELECT DISTINCT code FROM offers_offer WHERE code <> '' ORDER BY code")]
    paths = []
    for code in random.Random(0).sample(codes, REQUESTS // 8):
        filters = ["", "status=auto", "status=review", "status=validated", "source=scale", f"code={code}"]
        filters += [f"domain={code[:3]}", f"status=review&code={code}"]
        paths += [f"/offers/?{chosen}" for chosen in filters]
    return paths


def _query(offer: dict[str, str]) -> str:
    """One or two words of a title, so as frequent as in the offers; or its invented place, which few offers have."""
    words, chance = re.findall(r"\w{3,}", offer["title"]), random.Random(offer["id"])
    return chance.choice([words[0], " ".join(words[:2]), words[0][:4], words[-1]])
