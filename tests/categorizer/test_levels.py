"""What was said at the default level keeps its meaning at the fine one, where the roofers' code is another job's."""

import io

import pytest

from categorizer import ledger, rules
from categorizer.rule_files import COLUMNS, export_rules, import_rules, new_rule
from categorizer.threshold import change_policy
from dashboard.counts import count_offers
from offers.models import Offer, TitleRule
from offers.records import OfferText
from offers.standing import set_closed
from ontology.editions import activate_edition, store_edition
from review.actions import decide, undo
from romulus.errors import UserError
from romulus.tables import table_chunks
from tests.factories import finish_runs, make_offer, record_decision
from tests.ontology.roofers import roofers

ROOFER = OfferText("Couvreur H/F", "Couvre les toits en ardoise.")


@pytest.fixture
def go_fine(db, tmp_path):
    def use(level="fine"):
        activate_edition(store_edition(roofers(tmp_path, level)))
        finish_runs()

    use("parent")
    change_policy(mode="manual", manual_threshold=0.0)
    return use


@pytest.mark.parametrize("event", ["drawn", "closed", "decided and undone"])
def test_a_past_assignment_keeps_its_meaning(go_fine, person, event):
    offer, ann = make_offer(ROOFER), person("annotator")
    go_fine()
    if event == "drawn":
        ledger.draw_from_stored(1)
    elif event == "closed":
        set_closed(Offer.objects.all(), True)
    else:
        ledger.draw_from_stored(1)
        undo(ann, decide(ann, offer.pk, ["F1619"]).token)
    assert Offer.objects.values_list("status", "code", "label").get() == ("auto", "F1610", offer.label)


def test_counts_follow_the_job_of_decisions_rules_and_assignments(go_fine, person):
    rules.keep([new_rule("Compagnon", "F1619")])
    for text in (ROOFER, ROOFER._replace(title="Compagnon")):
        record_decision(make_offer(text, audit=True).pk, ["F1619"], user=person("annotator"))
        make_offer(text)
    go_fine()
    assert [(row.code, row.estimate, row.uncorrected) for row in count_offers("category").rows] == [("F1619", 4, 4)]


def test_the_overview_asks_for_new_offers_when_none_can_be_drawn(go_fine, person, client_as):
    admin = client_as("admin")
    for audit in (True, False):
        record_decision(make_offer(ROOFER, audit=audit).pk, ["F1610"], user=person("annotator"))
    assert "import new offers" not in admin.get("/dashboard/").text
    go_fine()
    page = admin.get("/dashboard/").text
    assert ("import new offers" in page, "Review the sample" in page) == (True, False)
    make_offer(ROOFER)
    assert "import new offers" not in admin.get("/dashboard/").text
    ledger.fill_sample()
    assert "Review the sample" in admin.get("/dashboard/").text


@pytest.mark.parametrize("kind", ["csv", "jsonl", "xlsx"])
def test_an_exported_rule_with_no_job_never_takes_the_job_that_has_its_code(go_fine, kind):
    def exported():
        return io.BytesIO(b"".join(table_chunks(kind, COLUMNS, export_rules())))

    rules.keep([new_rule("Zingueur", "F1610"), new_rule("Mitron", "D1102")])
    folded = exported()
    go_fine()
    assert import_rules(exported())[:3] == (0, 0, 2)
    rules.withdraw(TitleRule.objects.values_list("pk", flat=True))
    with pytest.raises(UserError, match=r"mend 1 row.*F1610 covers several jobs"):
        import_rules(folded)
    for content in (b"title,code\nPoseur,F1610", b"Title,Code,ROME4 code\nSolariste,F1610,F1610\nZingueur,F1619,"):
        import_rules(io.BytesIO(content))
    assert [row["code"] for row in export_rules()] == ["F1610", "F1610", "F1619"]
