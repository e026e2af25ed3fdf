import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from offers.deletion import delete_offers
from offers.feed import Position, changes_after
from offers.models import DeletedOffer, Offer
from tests.factories import make_offer, record_decision

URL = "/api/v1/offers/changes/"


class Poller:
    def __init__(self, client, **query):
        self.client, self.query, self.next = client, query, URL

    def poll(self):
        changes = []
        while True:
            page = self.client.get(self.next, self.query if self.next == URL else None).json()
            changes, self.next = changes + page["results"], page["next"]
            if not page["has_more"]:
                return changes

    def ids(self):
        return [change["id"] for change in self.poll()]


def test_each_change_comes_once_to_each_poller(recruiter, review_all, person):
    offers = [make_offer().pk for _ in range(5)]
    poller = Poller(recruiter, limit=2)
    assert (poller.ids(), poller.ids()) == (offers, [])
    record_decision(offers[1], ["D1104"], user=person("annotator"))
    [change] = poller.poll()
    assert (change["id"], change["offer"]["code"], change["offer"]["decided_by"]) == (offers[1], "D1104", "annotator")
    assert sorted(Poller(recruiter).ids()) == offers


def test_recalls_and_deletions_are_announced(recruiter, admin, assign_all):
    recalled, deleted = make_offer(source="a"), make_offer(external_id="007")
    poller = Poller(recruiter)
    poller.poll()
    admin.post("/api/v1/recalls/", {"source": "a"})
    delete_offers([deleted.pk])
    first, second = poller.poll()
    assert (first["id"], first["offer"]["status"], first["offer"]["recalled"]) == (recalled.pk, "review", True)
    assert (second["external_id"], second["deleted"], second["offer"]) == ("007", True, None)


def test_since_leaves_out_older_changes_on_every_page(recruiter):
    make_offer(score=False, changed_at=timezone.now() - timedelta(days=2))
    recent = [make_offer(score=False).pk for _ in range(3)]
    assert Poller(recruiter, limit=1, since=(timezone.now() - timedelta(days=1)).isoformat()).ids() == recent


def test_a_change_stamped_before_the_last_poll_still_comes(recruiter):
    poller = Poller(recruiter)
    make_offer(score=False)
    poller.poll()
    late = make_offer(score=False, changed_at=timezone.now() - timedelta(hours=1))
    assert poller.ids() == [late.pk]


@pytest.mark.django_db(transaction=True)
def test_a_transaction_that_commits_after_a_poll_is_not_missed(recruiter):
    slow, quick = make_offer(score=False), make_offer(score=False)
    poller = Poller(recruiter)
    poller.poll()
    written, polled = threading.Event(), threading.Event()

    def write_slowly():
        with transaction.atomic():
            Offer.objects.save_all([slow], ["title"])
            written.set()
            polled.wait(30)
        connection.close()

    writer = threading.Thread(target=write_slowly)
    writer.start()
    written.wait(30)
    # SQLite has one writer at a time, so there nothing can overtake.
    overtaking = [quick] if connection.vendor == "postgresql" else []
    if overtaking:
        Offer.objects.save_all(overtaking, ["title"])
    seen = poller.ids()
    polled.set()
    writer.join()
    assert (seen, poller.ids()) == ([offer.pk for offer in overtaking], [slow.pk])


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(["write", "delete", "poll"]), st.integers(1, 4)), max_size=25))
def test_a_mirror_kept_by_external_id_ends_equal_to_the_database(edition, steps):
    mirror, position = {}, Position()

    def poll(limit):
        nonlocal position
        changes, position, more = changes_after(position, limit)
        for change in changes:
            mirror[change.external_id] = None if isinstance(change, DeletedOffer) else change.title
        return more

    with transaction.atomic():
        for step, (action, number) in enumerate(steps):
            offer = Offer.objects.filter(external_id=number).first()
            if action == "poll":
                poll(number)
            elif not offer:
                make_offer(score=False, external_id=str(number))
            elif action == "delete":
                delete_offers([offer.pk])
            else:
                offer.title = str(step)
                Offer.objects.save_all([offer], ["title"])
        while poll(1):
            pass
        stored = dict(Offer.objects.values_list("external_id", "title"))
        transaction.set_rollback(True)
    assert {key: title for key, title in mirror.items() if title is not None} == stored
