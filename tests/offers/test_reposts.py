from offers.models import GroupFingerprint, Offer
from offers.records import OfferText
from offers.reposts import fingerprint, fingerprints, group_reposts
from tests.factories import JOBS
from tests.offers.files import imported, row

LONG = " ".join(job.description for job in JOBS.values())


def test_a_repost_may_differ_in_case_gender_mark_and_a_word():
    texts = [OfferText("Maçon H/F", LONG), JOBS["D1102"], OfferText("MACON (F/H)", f"{LONG} Urgent !")]
    assert group_reposts(texts) == [0, 1, 0]


def test_a_fingerprint_is_the_one_that_databases_hold_whatever_its_batch():
    text = OfferText(
        *(
            "Maçon H/F",
            "L’équipe pose des parpaings, coule 12 m³ de béton… et œuvre anticonstitutionnellement",
            "Permis B",
        )
    )
    *_, found, none = fingerprints([JOBS["D1102"], OfferText(), text, OfferText("Maçon", "Voir l'annonce")])
    assert (found, none) == (fingerprint(text), None)
    assert (found.keys[0], found.signature[-8:].hex()) == (2428462577485161116, "f463a7a09b1b0e24")


def test_a_title_alone_is_not_enough():
    assert group_reposts([OfferText("Maçon")] * 2 + [OfferText("Maçon", "Voir l'annonce")] * 2) == [0, 1, 2, 3]


def test_an_agencys_boilerplate_does_not_join_different_jobs():
    assert group_reposts([OfferText("Maçon", LONG), OfferText("Boucher", LONG)]) == [0, 1]
    assert group_reposts([OfferText("Employé", job.description, "", LONG) for job in JOBS.values()]) == [*range(8)]


def test_one_title_above_one_boilerplate_does_not_fill_a_key_without_end(edition, monkeypatch):
    monkeypatch.setattr("offers.reposts.MAX_CANDIDATES", 3)
    texts = [OfferText("Maçon", f"{LONG} {' '.join(f'mot{job}x{n}' for n in range(60))}") for job in range(60)]
    key = fingerprint(OfferText("Maçon", LONG)).keys[0]
    assert sum(fingerprint(text).keys[0] == key for text in texts) > 6
    for start in (0, 30):
        imported([row(start + number, text) for number, text in enumerate(texts[start : start + 30])], source="a")
    assert GroupFingerprint.objects.filter(key_0=key).count() == 3
    imported([row("again", texts[-1])], source="a")
    assert Offer.objects.get(external_id="again").group == Offer.objects.get(external_id="59").group
