import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from offers.models import Decision, Import, Offer
from review import leases
from review.actions import decide, flag, skip, take_back_skips
from review.candidates import Order, Selection
from review.models import SKIP_TIME, Lease, SecondReview, Skip
from review.queue import backlog, claim


@pytest.mark.parametrize(
    ("order", "expected"), [("oldest", [0, 1, 2]), ("least_sure", [1, 0, 2]), ("most_sure", [2, 0, 1])]
)
def test_offers_come_in_the_chosen_order_after_the_urgent_ones(waiting, ann, served, order, expected):
    offers = [waiting(correctness=figure) for figure in (0.5, 0.2, 0.8)]
    urgent = waiting(correctness=0.6, urgent=True)
    assert served(ann, 9, order=order) == [urgent, *(offers[position] for position in expected)]


def test_filters_keep_one_import_or_one_domain(waiting, ann, served):
    upload = Import.objects.create(name="May")
    baker, mason, imported_baker = waiting(), waiting("F1703"), waiting(origin=upload)
    assert served(ann, 9, origin=upload.pk) == [imported_baker]
    assert served(ann, 9, domain="F") == [mason]
    assert served(ann, 9, domain="D11") == [baker, imported_baker]
    assert served(ann, 9, domain="D12") == []


def test_reposts_are_leased_and_decided_as_one(waiting, ann, bob, served):
    first, repost = waiting(group=7), waiting(group=7)
    assert (served(ann, 9), served(bob)) == ([first], [])
    decide(ann, first.pk, ["D1104"])
    repost.refresh_from_db()
    assert (repost.code, repost.queued, Decision.objects.count()) == ("D1104", False, 1)


def test_an_abandoned_offer_comes_back_and_a_renewed_one_does_not(waiting, ann, bob, served):
    abandoned, kept = waiting(), waiting()
    served(ann, 2)
    Lease.objects.update(expires_at=timezone.now())
    leases.renew(ann, [kept.pk])
    assert served(bob, 9) == [abandoned]


def test_a_reload_gets_the_same_offers_and_a_prefetch_gets_the_next(waiting, ann, served):
    offers = [waiting() for _ in range(3)]
    assert served(ann, 2) == served(ann, 2) == offers[:2]
    (lease,) = claim(ann, Selection(), holding=[offer.pk for offer in offers[:2]])
    assert lease.offer == offers[2]


def test_changing_filters_gives_up_the_offers_held(waiting, ann, bob, served):
    baker, _ = waiting(), waiting("F1703")
    served(ann)
    served(ann, domain="F")
    assert served(bob, 9) == [baker]


def test_a_skipped_offer_goes_to_colleagues_and_returns_only_later(waiting, ann, bob, served):
    offer = waiting()
    served(ann)
    skip(ann, offer.pk)
    assert (served(ann), served(bob)) == ([], [offer])
    leases.release_all(bob)
    Skip.objects.update(created_at=timezone.now() - SKIP_TIME - timedelta(seconds=1))
    assert served(ann) == [offer]


def test_the_backlog_says_where_the_rest_is(waiting, ann, bob, served):
    _, skipped, flagged, _, _ = waiting(), waiting(), waiting(), waiting(group=7), waiting(group=7)
    served(bob)
    skip(ann, skipped.pk)
    flag(ann, flagged.pk, "Two jobs in one")
    assert backlog(ann, Selection()) == (1, 1, 1)
    assert backlog(ann, Selection(domain="F")) == (0, 0, 0)
    take_back_skips(ann)
    assert backlog(ann, Selection()) == (2, 1, 0)


def test_changed_and_failed_offers_reach_a_person(waiting, ann, bob, served):
    changed, failed = waiting(), waiting(status="failed", error="boom", queued=False)
    decide(bob, changed.pk, ["D1102"])
    Offer.objects.filter(pk=changed.pk).update(text_changed=True)
    assert served(ann, 9) == [changed, failed]
    for offer in (changed, failed):
        decide(ann, offer.pk, ["D1104"])
    assert served(ann) == []
    assert set(Offer.objects.values_list("status", "code", "text_changed")) == {("validated", "D1104", False)}


def test_twenty_concurrent_claimers_never_share_an_offer(transactional_db, waiting, person):
    random.seed(1)
    for number in range(80):  # 20 of the 60 groups have a repost
        waiting(group=number % 60, correctness=random.random(), audit=number % 60 < 10)
    people = [person("annotator", f"annotator-{number}") for number in range(20)]
    start = Barrier(len(people))

    def work(user):
        groups = []
        start.wait()
        while claimed := claim(user, Selection(Order.values[user.pk % 3])):
            groups.append(claimed[0].offer.group)
            decide(user, claimed[0].offer_id, ["D1102"])
        connection.close()
        return groups

    with ThreadPoolExecutor(len(people)) as pool:
        handed_out = [group for groups in pool.map(work, people) for group in groups]
    assert sorted(handed_out) == list(range(60))
    assert Decision.objects.count() == 60
    assert not SecondReview.objects.exists()
    assert not Offer.objects.filter(queued=True).exists()
