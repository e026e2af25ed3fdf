from offers.records import OfferText
from offers.reposts import group_reposts
from tests.factories import JOBS

LONG = " ".join(job.description for job in JOBS.values())


def test_a_repost_may_differ_in_case_gender_mark_and_a_word():
    texts = [OfferText("Maçon H/F", LONG), JOBS["D1102"], OfferText("MACON (F/H)", f"{LONG} Urgent !")]
    assert group_reposts(texts) == [0, 1, 0]


def test_a_title_alone_is_not_enough():
    assert group_reposts([OfferText("Maçon")] * 2 + [OfferText("Maçon", "Voir l'annonce")] * 2) == [0, 1, 2, 3]


def test_an_agencys_boilerplate_does_not_join_different_jobs():
    assert group_reposts([OfferText("Maçon", LONG), OfferText("Boucher", LONG)]) == [0, 1]
    assert group_reposts([OfferText("Employé", job.description, "", LONG) for job in JOBS.values()]) == [*range(8)]
