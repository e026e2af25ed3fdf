"""An installation with a past, larger than every page and batch."""

import io
import random
from types import SimpleNamespace

from django.contrib.auth.models import User
from django.test import Client

from categorizer import rules
from categorizer.ledger import draw_from_stored
from categorizer.models import ModelVersion
from categorizer.rule_files import new_rule
from categorizer.training import train_version
from categorizer.versions import active_version
from matching.decisions import open_matching
from matching.demo import load_demo
from offers.deletion import delete_import
from offers.importing.uploads import create_draft
from offers.models import Offer
from offers.records import OfferText
from ontology.editions import activate_edition, store_edition
from review import actions
from review.models import Flag, ReviewSettings
from romulus.roles import set_roles
from tests.factories import JOBS, VAGUE, finish_runs, small_edition
from tests.offers.files import as_csv, imported, row

MANY = 1020  # past the 1,000 of a page, a posted batch and a scoring batch
WORDS = ("matin", "soir", "équipe", "client", "atelier", "saison", "région", "outil", "contrat", "prime", "zone")


def varied(number, text):
    """No repost of its neighbours."""
    filler = " ".join(random.Random(number).choices(WORDS, k=12))
    return OfferText(f"{text.title} {number}", f"{text.description} {filler}")


def _people():
    roles = {"admin": "admin", "ada": "recruiter", "bob": "recruiter", "ann": "annotator", "ben": "annotator"}
    people = {name: User.objects.create_user(name, f"{name}@example.com") for name in roles}
    for name, role in roles.items():
        set_roles(people[name], role)
    return SimpleNamespace(**people)


def _review(people):
    ReviewSettings.objects.create(second_review_share=0.3)
    draw_from_stored(50)
    waiting = list(Offer.objects.filter(queued=True, source="board").order_by("pk")[:70])
    tokens = [actions.decide(people.ann, offer.pk, ["G1602"]).token for offer in waiting[:60]]
    for offer in waiting[:3]:
        actions.decide(people.ben, offer.pk, ["D1101"])
    actions.undo(people.ann, tokens[-1])
    for offer in waiting[60:65]:
        actions.flag(people.ben, offer.pk, "Two jobs in one offer")
    actions.skip(people.ben, waiting[-1].pk)
    return waiting


def build():
    activate_edition(store_edition(small_edition()))
    people, jobs = _people(), list(JOBS.items()) * MANY
    history = [row(f"h{n}", varied(n, text), code=code) for n, (code, text) in enumerate(jobs[:MANY])]
    validated = imported(history, "history.csv", validated=True, user=people.admin)
    # Unknown to the model, so that the queue is long too.
    board = [row(f"b{n}", OfferText(f"Xyzzy {n}", f"Plugh {n}")) for n in range(MANY)]
    board += [row(f"c{n}", varied(-n, text)) for n, (_, text) in enumerate(jobs[:80])]
    board += [row(f"repost{n}", VAGUE) for n in range(3)] + [row("empty", OfferText())]
    first = imported(board, "board.csv", user=people.ada)
    decided = _review(people)
    edited = {offer.external_id for offer in decided[40:50]} | {"c1", "c2"}
    second = [cells | {"title": f"{cells['title']} CDI"} if cells["id"] in edited else cells for cells in board]
    imported(second, "board (1).csv", user=people.bob)
    for day in range(26):
        last = imported(board[day : day + 1], f"day-{day}.csv", source="board", user=people.ada, urgent=day == 3)
    delete_import(last)
    kept = [new_rule(f"Xyzzy {n}", "G1602", created_by=people.ann) for n in range(MANY - 10, 2 * MANY)]
    rules.keep(kept)
    earlier = active_version()
    train_version(ranker="paper")
    for _ in range(10):  # as if erased since
        copy = ModelVersion.objects.get(pk=earlier.pk)
        copy.pk = None
        copy.save()
    matching = load_demo()
    open_matching(matching.source, matching.target, answers={2: [2, 3]})
    finish_runs()
    client = Client()
    client.force_login(people.admin)
    pair = {"source_code": matching.source.items[1].code, "target_code": matching.target.items[1].code}
    matched = client.post(f"/api/v1/matchings/{matching.pk}/decisions/", pair, "application/json").json()
    assert "token" in matched, matched
    assert Offer.objects.filter(status="validated").count() > MANY
    assert Offer.objects.filter(queued=True).count() > 900
    assert all(Offer.objects.filter(**{state: True}).exists() for state in ("audit", "text_changed", "urgent"))
    return SimpleNamespace(
        people=people,
        history=history,
        validated=validated,
        upload=first,
        draft=create_draft(io.BytesIO(as_csv(second)), "board.csv", people.admin),
        offer=Offer.objects.get(external_id="b500"),
        version=earlier,
        rule=kept[0],
        flag=Flag.objects.open().first(),
        matching=matching,
        match_token=matched["token"],
    )
