"""The ROME 4.0 job within a folded category: shown, kept by decisions, and carried to the fine level."""

import pytest
from playwright.sync_api import expect

from categorizer.threshold import change_policy
from offers.deletion import delete_offers
from offers.exports import export_offers, export_own_file, export_validations
from offers.models import Decision, Offer
from offers.records import OfferText
from offers.validations import stranded_decisions, validations
from ontology.catalogue import active_catalogue
from ontology.editions import activate_edition, store_edition
from ontology.jobs import JOB_COLUMNS
from review import cards, same_title
from review.actions import decide
from review.models import SecondReview
from review.quality import agreements
from romulus.tables import table_chunks
from tests.browsing import at_rest, press
from tests.factories import finish_runs, make_offer
from tests.offers.files import imported
from tests.ontology.roofers import roofers
from tests.review.screens import says, shows

ROOFER = OfferText("Couvreur zingueur H/F", "Vous posez tuiles et gouttières sur les toits.")
SAID = ["F1619", "Couvreur / Couvreuse", "F1610", "5", "Couvreur zingueur / Couvreuse zingueuse"]


@pytest.fixture
def use_level(db, tmp_path):
    def use(level):
        activate_edition(store_edition(roofers(tmp_path, level)))
        finish_runs()
        return active_catalogue()

    use("parent")
    change_policy(mode="off", uncertified_audit_share=0.0)
    return use


def said(row, prefix=""):
    return [row[prefix + name] for name in JOB_COLUMNS]


def exported():
    return list(export_offers(Offer.objects.all(), "jsonl").rows)


@pytest.mark.parametrize(("level", "code"), [("parent", "F1610"), ("fine", "F1619")])
def test_every_way_out_says_the_same(use_level, client_as, level, code):
    use_level(level)
    upload, client = imported([{"id": "1", **ROOFER._asdict()}]), client_as("admin")

    def post(address, body):
        return client.post(f"/api/v1/{address}", body, content_type="application/json").json()

    stored = client.get("/api/v1/offers/").json()["results"][0]
    for row in (post("categorize/", ROOFER._asdict()), stored, *exported()):
        assert [row["code"], *said(row)] == [code, *SAID]
    assert said(next(iter(export_own_file(upload).rows)), "romulus_") == SAID
    asked = {"appellations": [{"intitule": ROOFER.title, "identifiant": None}], "options": {"nomAppelant": None}}
    first = post("romeo/v2/predictionMetiers", asked)[0]["metiersRome"][0]
    assert (first["codeRome"], first["libelleRome"], first["codeAppellation"]) == ("F1619", SAID[1], "5")
    for page in (client.get(f"/offers/{stored['id']}/"), client.post("/try/", ROOFER._asdict())):
        assert all(value in page.text for value in SAID)


@pytest.mark.parametrize(
    ("codes", "jobs", "kept"),
    [
        (["F1610"], [], "F1619"),
        (["F1610"], ["F1610"], "F1610"),
        (["f1619"], [], "F1619"),
        (["F1610"], ["D1102"], "F1619"),
    ],
)
def test_a_decision_keeps_its_job_through_changes_of_level(use_level, ann, codes, jobs, kept):
    decide(ann, make_offer(ROOFER).pk, codes, jobs=jobs)
    for level, code in (("parent", "F1610"), ("fine", kept), ("parent", "F1610")):
        catalogue = use_level(level)
        assert [each.codes for each in validations(catalogue)] == [(code,)]
        assert stranded_decisions(catalogue) == []
        assert [(row["code"], row["rome4_code"]) for row in exported()] == [(code, kept)]


@pytest.mark.parametrize(
    ("levels", "first", "second", "state"),
    [
        (("parent", "fine"), "F1610", "F1619", "agreed"),
        (("fine", "parent"), "F1619", "F1610", "agreed"),
        (("fine", "fine"), "F1619", "F1610", "disputed"),
    ],
)
def test_a_second_review_is_compared_at_the_coarser_level(use_level, ann, bob, levels, first, second, state):
    use_level(levels[0])
    offer = make_offer(ROOFER)
    decide(ann, offer.pk, [first])
    catalogue = use_level(levels[1])
    decide(bob, offer.pk, [second])
    review = SecondReview.objects.get()
    assert (review.state, review.codes_in(catalogue)) == (state, (second,))
    assert agreements()[0].primary == (state == "agreed")


def test_an_assignment_keeps_its_job_when_its_code_changes_meaning(use_level):
    change_policy(mode="manual", manual_threshold=0.0, uncertified_audit_share=0.0)
    make_offer(ROOFER)
    use_level("fine")
    assert [[row["code"], *said(row)] for row in exported()] == [["F1610", *SAID]]


def test_a_validated_file_gives_a_job_only_where_its_code_can_mean_nothing_else(use_level):
    rows = [{"title": "Couvreur", "code": "F1619"}, {"title": "Chaumier", "code": "F1610"}]
    imported(rows, validated=True)
    assert list(Decision.objects.order_by("pk").values_list("codes", "jobs")) == [
        (["F1610"], ["F1619"]),
        (["F1610"], []),
    ]


@pytest.mark.parametrize("file_format", ["csv", "jsonl"])
@pytest.mark.parametrize(("level", "code"), [("parent", "F1610"), ("fine", "F1619")])
def test_exported_validations_bring_their_jobs_to_either_level(use_level, ann, file_format, level, code):
    decide(ann, make_offer(ROOFER).pk, ["F1610"])
    files = [export_validations(), export_offers(Offer.objects.all(), file_format)]
    for content in [b"".join(table_chunks(file_format, *export)) for export in files]:
        delete_offers(list(Offer.objects.values_list("pk", flat=True)))
        use_level(level)
        imported(content, validated=True)
        offer = Offer.objects.get()
        assert (offer.text, offer.decision.codes, offer.decision.rome4_codes) == (ROOFER, [code], ["F1619"])


def test_one_key_keeps_the_job_shown_and_j_or_the_search_picks_another(transactional_db, use_level, page_as):
    for title in ("Couvreur", "Couvreuse", "Ardoisier"):
        make_offer(OfferText(title))
    page = at_rest(page_as("annotator"), "/review/")
    expect(page.locator(".suggestions li").first).to_contain_text("F1619 Couvreur / Couvreuse")
    press(page, "1")
    shows(page, "Couvreuse")
    press(page, "j")
    expect(page.locator("#picker li")).to_have_text(["F1619Couvreur / Couvreuse", "F1610Installateur solaire"])
    press(page, "ArrowDown", "Enter")
    shows(page, "Ardoisier")
    press(page, "/")
    page.keyboard.type("panneaux\n")
    expect(page.locator("#today")).to_have_text("3")
    assert list(Decision.objects.order_by("pk").values_list("jobs", flat=True)) == [["F1619"], ["F1610"], ["F1610"]]


def test_the_job_title_of_an_export_is_never_read_back_as_the_offers_title(use_level):
    upload = imported([{"id": "1", "title": "", "description": ROOFER.description}])
    for export in (export_offers(Offer.objects.all(), "csv"), export_own_file(upload)):
        assert imported(b"".join(table_chunks("csv", *export))).unchanged == 1


@pytest.mark.parametrize("by_rule", [False, True])
def test_more_suggestions_leave_the_chosen_job_and_its_badge(transactional_db, use_level, ann, page_as, by_rule):
    first, second = make_offer(ROOFER), make_offer(OfferText(ROOFER.title))
    same_title.decide(ann, first.pk, ["F1610"], {"keep": True, "own_source": False}, jobs=["F1610"])
    offer = second if by_rule else first
    page = at_rest(page_as("annotator", "ann"), f"/review/offers/{offer.pk}/")
    shows(page, "Couvreur")
    press(page, "m")
    expect(page.locator(".extended")).to_be_visible()
    line = page.locator(".suggestions li").first
    expect(line).to_contain_text("F1610 Installateur solaire")
    expect(line).to_contain_text("By rule" if by_rule else "Current decision")
    press(page, "1")
    says(page, "Saved")
    assert Decision.objects.standing().get(offer=offer).jobs == ["F1610"]


def test_an_audit_shows_nothing_of_its_rule(use_level, ann):
    first, audit = make_offer(ROOFER), make_offer(OfferText(ROOFER.title), audit=True)
    before = cards.opened_card(audit, ann)["html"]
    same_title.decide(ann, first.pk, ["F1610"], {"keep": True, "own_source": False}, jobs=["F1610"])
    audit.refresh_from_db()
    assert audit.ruled_by
    for html in (before, cards.opened_card(audit, ann)["html"], cards.queue_card(audit)["html"]):
        assert ('data-job="F1619"' in html, "By rule" in html, "data-keep" in html) == (True, False, False)


def test_a_second_review_is_named_in_its_own_edition(use_level, ann, bob, person):
    offer = make_offer(ROOFER)
    decide(ann, offer.pk, ["D1102"])
    use_level("fine")
    decide(bob, offer.pk, ["F1619"])
    html = cards.opened_card(Offer.objects.get(), person("admin"))["html"]
    assert "Couvreur / Couvreuse" in html.partition("Second review · bob")[2].partition("</div>")[0]
