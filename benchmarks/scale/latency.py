"""How long pages and routes take, for one client and for fifty."""

import random
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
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

    def call_in_turn(own: list[dict[str, str]]) -> list[float | None]:
        client = Client(port, credentials)
        return [_seconds_or_none(client, offer) for offer in own]

    shares = [list(islice(offers, REQUESTS_PER_CLIENT)) for _ in range(CLIENTS)]
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as threads:
        outcomes = [outcome for share in threads.map(call_in_turn, shares) for outcome in share]
    rate = len(outcomes) / (time.perf_counter() - started)
    answered = [outcome for outcome in outcomes if outcome is not None]
    result = f"{len(outcomes) - len(answered)} errors, {rate:.0f} a second, {spread(answered)}"
    report(f"Categorize route, {CLIENTS} clients at once", result, "no error")


def _seconds_or_none(client: Client, offer: dict[str, str]) -> float | None:
    try:
        return seconds_taken(client.post, CATEGORIZE, offer)
    except (RuntimeError, OSError):
        client.connection.close()
        return None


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
