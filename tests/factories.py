"""Small, model-written data for tests, and shortcuts to store it."""

import itertools
from dataclasses import replace

from django.db import transaction

from offers.decisions import decide_group, lock_group
from offers.models import Offer, StoredText, TitleWords
from offers.records import OfferText
from offers.search import searchable
from offers.signals import offers_need_scoring
from offers.titles import title_key
from ontology.starter import read_starter
from romulus.background.models import Run
from romulus.background.runs import execute

PASSWORD = "a-password-for-tests"
JOBS = {
    "D1102": OfferText("Boulanger H/F", "Vous pétrissez, façonnez et cuisez le pain et les baguettes au fournil."),
    "D1104": OfferText("Pâtissier H/F", "Vous réalisez entremets, tartes et gâteaux au laboratoire."),
    "D1101": OfferText("Boucher H/F", "Vous désossez, parez et découpez la viande pour l'étal."),
    "F1703": OfferText("Maçon H/F", "Vous montez des murs en parpaings et coulez des dalles sur chantier."),
    "G1602": OfferText("Cuisinier H/F", "Vous préparez les plats de la carte et dressez les assiettes."),
    "J1506": OfferText("Infirmier H/F", "Vous réalisez les soins prescrits et surveillez les patients."),
    "M1203": OfferText("Comptable H/F", "Vous saisissez les écritures, déclarez la TVA et préparez le bilan."),
    "N4101": OfferText("Chauffeur poids lourd H/F", "Permis C et FIMO : vous transportez des marchandises en camion."),
}
VAGUE = OfferText("Poste polyvalent", "Vous aidez à la cuisson, à la découpe, au chantier et aux écritures.")
_numbers = itertools.count(1)


def small_edition(codes=tuple(JOBS), **changes):
    starter = read_starter()
    return replace(starter, categories=tuple(c for c in starter.categories if c.code in codes), **changes)


def finish_runs():
    """Execute waiting runs here and now: inside a test's transaction nothing commits, so nothing starts by itself."""
    while run := Run.objects.claimable().order_by("pk").first():
        execute(run.pk)


def make_offer(text=JOBS["D1102"], *, score=True, **fields):
    """Store one offer, in a group of its own unless `group` is given, and route it."""
    number = next(_numbers)
    fields = {"external_id": f"test-{number}", "group": -number, "title_key": title_key(text.title)} | fields
    body, _ = StoredText.objects.get_or_create(digest=text.digest(), defaults=text._asdict())
    offer = Offer.objects.create(title=text.title, text_hash=text.digest(), body=body, **fields)
    TitleWords.objects.create(offer=offer, words=searchable(text.title))
    if score:
        offers_need_scoring.send(None, ids=[offer.pk], bulk=False)
        finish_runs()
        offer.refresh_from_db()
    return offer


@transaction.atomic
def record_decision(offer_id, codes, **details):
    """Decide without the reviewer screen's rules."""
    return decide_group(*lock_group(offer_id), codes, **details)
