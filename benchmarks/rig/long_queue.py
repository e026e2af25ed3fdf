"""A long queue made by copying routed offers, and the time that an annotator's round takes on it."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import product
from typing import Any
from uuid import uuid4

import numpy as np
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Count
from django.test import Client

from offers.models import Import, Offer
from review import same_title
from review.actions import decide, undo
from review.candidates import Order, Selection
from review.queue import claim
from romulus.roles import Role, set_roles

IMPORTS = 10
CODE = "D1102"


def multiply(queued: int, stored: int) -> None:
    """Each copy is a group of its own. It shares its original's text."""
    last = Offer.objects.latest("pk").pk
    waiting, assigned = (Offer.objects.filter(queued=flag).count() for flag in (True, False))
    copies = math.ceil(queued / waiting)
    assigned_copies = math.ceil((stored - queued) / assigned)
    imports = [Import.objects.create(name=f"Copies {number}").pk for number in range(IMPORTS)]
    rounds = max(copies, assigned_copies)
    for number in range(1, rounds + 1):
        new_id = f"id + {number * last}"
        changed = {"id": new_id, "group": new_id, "external_id": f"external_id || '-{number}'"}
        changed["origin_id"] = str(imports[(number - 1) * IMPORTS // rounds])
        with transaction.atomic():
            if _is_due(number, copies, rounds):
                _copy(Offer, changed, f"id <= {last} AND queued")
            if _is_due(number, assigned_copies, rounds):
                _copy(Offer, changed, f"id <= {last} AND NOT queued")
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would, a minute after an import


def report(rounds: int) -> None:
    user = User.objects.create_user("annotator")
    set_roles(user, Role.ANNOTATOR)
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(user)
    queued = Offer.objects.filter(queued=True).count()
    print(f"{connection.vendor}: {Offer.objects.count():,} offers, {queued:,} queued; p95 in ms (CPU of this process)")
    print(f"{'order:import:domain':<24}{'claim + decide':>20}{'as the screen does':>22}")
    newest = Import.objects.latest("pk").pk
    filters = [(None, ""), (newest, ""), (None, "D"), (None, "D11"), (newest, "H")]
    _by_screen(browser, Selection())  # loads the model
    for order, (origin, domain) in product(Order.values, filters):
        chosen = Selection(order, origin, domain)
        alone, whole = (
            _p95(partial(_by_service, user, chosen), rounds),
            _p95(partial(_by_screen, browser, chosen), rounds),
        )
        print(f"{chosen!s:<24}{alone:>20}{whole:>22}", flush=True)
    print(f"{'bulk batch':<44}{_p95(partial(_post, browser, 'bulk/batch', code=''), 20):>22}")
    _report_rules(user)
    print("Baseline, without the queue's indexes")
    for index in Offer._meta.indexes:
        if "queue" in index.name:
            connection.cursor().execute(f"DROP INDEX {index.name}")
    for order in Order.values:
        print(f"{Selection(order)!s:<24}{_p95(partial(_by_service, user, Selection(order)), 20):>20}", flush=True)


def _report_rules(user: User) -> None:
    """Once each, on the most repeated title."""
    queued = Offer.objects.filter(queued=True)
    key, size = queued.values_list("title_key").annotate(size=Count("*")).latest("size")
    reach, token = same_title.Reach(keep=True, own_source=False), uuid4()
    offer = queued.filter(title_key=key).earliest("pk")
    for name, work in (
        (f"one decision for {size:,} offers", lambda: same_title.decide(user, offer.pk, [CODE], reach, token=token)),
        ("its undo", lambda: undo(user, token)),
    ):
        print(f"{name:<44}{_p95(work, 1):>22}", flush=True)


def _by_service(user: User, selection: Selection) -> None:
    (lease,) = claim(user, selection)
    decide(user, lease.offer_id, [CODE])


def _by_screen(browser: Client, selection: Selection) -> None:
    """Both requests, with the session, the explanations, the HTML and the counts."""
    (card,) = _post(browser, "claim", count=1, holding=[], **asdict(selection))["cards"]
    seen = {"offer": card["id"], "text_hash": card["text_hash"], "replaces": None}
    _post(browser, "decide", codes=[CODE], seconds=3, token=uuid4(), **seen)


def _post(browser: Client, route: str, **body: object) -> dict[str, Any]:
    response = browser.post(f"/review/{route}/", body, content_type="application/json")
    assert response.status_code == 200, response.content
    return response.json()


def _p95(work: Callable[[], object], rounds: int) -> str:
    clocks = np.zeros((rounds + 1, 2))
    clocks[0] = time.perf_counter(), time.process_time()
    for row in clocks[1:]:
        work()
        row[:] = time.perf_counter(), time.process_time()
    wall, cpu = 1000 * np.percentile(np.diff(clocks, axis=0), 95, axis=0)
    return f"{wall:.0f} ({cpu:.0f})"


def _is_due(number: int, wanted: int, rounds: int) -> bool:
    """Spreads `wanted` turns evenly over the rounds."""
    return number * wanted // rounds > (number - 1) * wanted // rounds


def _copy(model: type[Offer], changed: dict[str, str], where: str) -> None:
    columns = {f'"{f.column}"': changed.get(f.column or "", f'"{f.column}"') for f in model._meta.concrete_fields}
    table = model._meta.db_table
    select = f"SELECT {', '.join(columns.values())} FROM {table} WHERE {where}"
    connection.cursor().execute(f"INSERT INTO {table} ({', '.join(columns)}) {select}")
