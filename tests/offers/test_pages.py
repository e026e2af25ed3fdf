import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from offers.models import Import, Offer
from offers.records import OfferText
from offers.views import offers as offer_views
from tests.accessibility import serious_findings
from tests.factories import JOBS, finish_runs, make_offer
from tests.offers.files import BAKER, MASON, as_csv, imported, row

pytestmark = pytest.mark.usefixtures("edition")
UNKNOWN_COLUMNS = "Alpha;Bêta;Code ROME\nMaçon;Monter des murs;F1703\n;;D1102\n".encode()


def listed(client, **query):
    return [offer.title for offer in client.get(reverse("offers:list"), query).context["offers"]]


def upload(client, content):
    return client.post(reverse("offers:imports"), {"file": SimpleUploadedFile("offres.csv", content)})


def test_an_unreadable_upload_is_explained_and_not_kept(client_as):
    assert "This is a PDF file" in upload(client_as("recruiter"), b"%PDF-1.7").text
    assert not Import.objects.exists()


def test_the_page_asks_for_unknown_columns_and_remembers_the_answer(client_as):
    client = client_as("recruiter")
    columns = upload(client, UNKNOWN_COLUMNS).url
    assert "Which column holds the title" in client.post(columns, {"source": ""}).text
    for _twice in range(2):
        client.post(columns, {"column_0": "title", "column_1": "title", "validated": "on"})
    finish_runs()
    assert list(Offer.objects.values_list("title", "decision")) == [("Maçon Monter des murs", None)]
    assert "<h3>Maçon Monter des murs</h3>" in client.get(upload(client, UNKNOWN_COLUMNS).url).text


def test_a_waiting_import_says_that_no_worker_is_running(client_as):
    client = client_as("recruiter")
    page = client.post(upload(client, UNKNOWN_COLUMNS).url, {"column_0": "title"}, follow=True)
    assert "No worker is running" in page.text


def test_recruiters_delete_only_their_own_imports(client_as, person):
    theirs = imported([row("1", BAKER)], user=person("recruiter"))
    for url in (
        reverse("offers:delete", args=[theirs.offers.get().pk]),
        reverse("offers:delete_import", args=[theirs.pk]),
    ):
        assert client_as("recruiter", "colleague").post(url).status_code == 403
        assert "Delete this" in client_as("recruiter").get(url).text
        assert client_as("recruiter").post(url).status_code == 302
    finish_runs()
    assert not (Offer.objects.exists() or Import.objects.exists())


def test_the_list_searches_and_filters(client_as):
    client = client_as("recruiter")
    origin = imported([row("007", BAKER), row("8", MASON), row("9", OfferText("Infirmières de nuit"))])
    make_offer(JOBS["D1104"])
    assert listed(client, q="INFIRMIER nu") == ["Infirmières de nuit"]
    assert listed(client, q="007") == listed(client, q="d1102") == listed(client, domain="D", origin=origin.pk)
    assert listed(client, code="f1703") == listed(client, suggested_code="F1703") == [MASON.title]
    for query in ({"q": "'; --%"}, {"q": "a\0"}, {"origin": "9" * 30}, {"min_correctness": "nan"}, {"source": "x"}):
        assert listed(client, **query) == []
    exported = client.get(reverse("offers:export"), {"code": "F1703", "format": "jsonl"})
    assert len(exported.getvalue().splitlines()) == 1
    assert client.get(reverse("offers:export"), {"status": "maybe"}).status_code == 400


def test_the_search_takes_unfinished_feminines_symbols_and_ids_in_any_case(client_as):
    client, titles = (
        client_as("recruiter"),
        ["Conductrice de bus", "Développeur C++", "Chef C#", "Dev .NET", "Nettoyeur"],
    )
    imported([row(f"Ref-00{number}", OfferText(title)) for number, title in enumerate(titles)])
    for end in range(4, len("conductrices") + 1):
        assert listed(client, q=f"bus {'conductrices'[:end]}") == titles[:1]
    for query, title in {"c++": titles[1], "C#": titles[2], ".net": titles[3], "rEF-004": titles[4]}.items():
        assert listed(client, q=query) == [title]


def test_correctness_is_typed_as_it_is_shown(client_as):
    for text, figure in ((BAKER, 0.95), (MASON, 0.5)):
        Offer.objects.filter(pk=make_offer(text).pk).update(correctness=figure)
    client = client_as("recruiter")
    assert 'name="min_percent"' in client.get(reverse("offers:list")).text
    assert listed(client, min_percent=90) == listed(client, min_correctness=0.9) == [BAKER.title]
    assert listed(client, max_percent=90) == [MASON.title]


def test_the_list_pages_both_ways_in_a_fixed_number_of_queries(client_as, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(offer_views, "PER_PAGE", 3)
    imported([row(code, text) for code, text in JOBS.items()])
    client, newest_first = client_as("recruiter"), [text.title for text in reversed(JOBS.values())]
    client.get(reverse("offers:list"))  # the edition is read once for each process
    with django_assert_max_num_queries(9):
        older = client.get(reverse("offers:list")).context["older"]
    second = client.get(reverse("offers:list"), {"before": older}).context
    assert listed(client, before=second["older"]) == newest_first[6:]
    assert listed(client, after=second["newer"]) == newest_first[:3]


def test_an_annotator_cannot_tell_an_audit_from_a_doubtful_offer(client_as):
    audit = make_offer(BAKER)
    Offer.objects.update(status="auto", threshold=0.5, correctness=0.987, audit=True, queued=True)
    annotator = client_as("annotator")
    assert listed(annotator, status="review") == [BAKER.title]
    assert listed(annotator, status="auto") == listed(annotator, min_correctness=0.9) == []
    for url, figure in ((reverse("offers:list"), "99%"), (reverse("offers:detail", args=[audit.pk]), "98.7%")):
        for telling in (figure, ">Assigned</span>"):
            assert telling in client_as("recruiter").get(url).text
            assert telling not in annotator.get(url).text


def test_an_offers_text_stays_text(client_as):
    offer = make_offer(OfferText("<img src=x>", "<script>alert(1)</script>"))
    for url in (reverse("offers:list"), reverse("offers:detail", args=[offer.pk])):
        page = client_as("admin").get(url).text
        assert "&lt;img src=x&gt;" in page
        assert "<img src=x>" not in page and "<script>alert" not in page


def test_from_a_spreadsheet_to_the_categorized_file_in_a_browser(page_as):
    page = page_as("recruiter")
    page.goto(reverse("offers:imports"))
    page.set_input_files("#id_file", {"name": "mars.csv", "mimeType": "text/csv", "buffer": UNKNOWN_COLUMNS})
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("Alpha").select_option("title")
    page.get_by_role("heading", name="Maçon").wait_for()
    assert serious_findings(page) == []
    page.get_by_role("button", name="Import").click()
    page.get_by_text("It has neither a title nor a description.").wait_for()
    assert serious_findings(page) == []
    with page.expect_download() as download:
        page.get_by_role("group", name="Your file, categorized").get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "mars-rome.csv"
    assert '"Maçon";"Monter des murs";"F1703";"F1703"' in download.value.path().read_text()
    page.goto(reverse("offers:list"))
    assert serious_findings(page) == []
    page.get_by_role("link", name="Maçon").click()
    assert serious_findings(page) == []


def test_the_header_row_is_changed_or_declared_absent_in_a_browser(page_as):
    page = page_as("recruiter")
    page.goto(reverse("offers:imports"))
    page.set_input_files("#id_file", {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Zythum\ntitre\nCouvreur\n"})
    page.get_by_role("button", name="Upload").click()
    page.locator("#skipped").get_by_text("Zythum").wait_for()
    assert serious_findings(page) == []
    page.locator("#id_header_row").fill("0")
    page.keyboard.press("Tab")
    page.get_by_label("column 1").select_option("title")
    page.get_by_role("heading", name="Zythum").wait_for()
    page.get_by_role("button", name="Import").click()
    page.get_by_role("group", name="Your file, categorized").wait_for()
    assert page.locator("#created").inner_text() == "3"


def test_the_preview_says_what_will_happen(client_as, person):
    imported([row("1", BAKER), row("2", MASON)], user=person("recruiter"))
    client = client_as("recruiter")
    columns = upload(client, as_csv([row("1", BAKER), row("2", JOBS["J1506"]), row("3", MASON)])).url
    page = client.get(columns)
    assert page.context["counts"] == {"created": 1, "updated": 1, "unchanged": 1, "rejected": 0}
    assert "join the source “offres”" in page.text


def test_the_page_offers_to_replace_an_import_of_the_same_file(client_as):
    client, content = client_as("recruiter"), "Poste;Lieu;Missions\nMaçon;Pau;Des murs\nBoucher;Dax;Découpe\n".encode()
    client.post(upload(client, content).url, {"column_0": "title", "column_1": "description"})
    finish_runs()
    colleague = client_as("recruiter", "colleague")
    theirs = upload(colleague, content).url
    assert "Replace it" not in colleague.get(theirs).text
    assert colleague.post(theirs, {"column_0": "title", "replace": "on"}).status_code == 403
    columns = upload(client, content).url
    assert all(said in client.get(columns).text for said in ("Replace it", "known by its text alone"))
    client.post(columns, {"column_0": "title", "column_2": "description", "replace": "on"})
    finish_runs()
    assert sorted(offer.text.description for offer in Offer.objects.all()) == ["Des murs", "Découpe"]


def test_each_count_of_an_import_links_to_its_offers(client_as):
    imported([row("1", BAKER), row("2", MASON), row("4", JOBS["M1203"])])
    second = imported([row("1", BAKER), row("2", JOBS["J1506"]), row("3", JOBS["G1602"])])
    client = client_as("recruiter")
    links = dict(re.findall(r'<a id="([\w-]+)" href="(/offers/[^"]+)"', client.get(f"/imports/{second.pk}/").text))
    found = {name: {o.external_id for o in client.get(unescape(url)).context["offers"]} for name, url in links.items()}
    assert [found.pop(name) for name in ("rows", "unchanged", "updated", "created")] == [set("123"), *map(set, "123")]
    assert set().union(*found.values()) == set("123")
