from dataclasses import asdict, replace
from hashlib import sha256
from importlib import import_module
from json import dumps

import pytest
from django.apps import apps

from ontology.editions import edition_record, store_edition
from ontology.export import read_export
from ontology.jobs import JobIndex
from tests.ontology.exports import V3, write_export
from tests.ontology.roofers import roofers


def index_of(edition):
    return JobIndex.of(edition.categories, edition.level, edition.parents)


def test_a_family_opens_with_its_own_trade_even_when_another_job_took_its_code(tmp_path):
    bakery, roofing = roofers(tmp_path).categories
    assert [job.code for job in roofing.jobs] == ["F1619", "F1610"]
    assert roofing.texts["definition"] == ("Couvre les toits.", "Raccorde des panneaux solaires.")
    assert [job.code for job in bakery.jobs] == ["D1102"]


@pytest.mark.parametrize(
    ("title", "chosen", "job", "job_title"),
    [
        ("Couvreur H/F", [], "F1619", "Couvreur / Couvreuse"),
        ("COUVREUSE ZINGUEUSE - CDI", [], "F1619", "Couvreur zingueur / Couvreuse zingueuse"),
        ("Poseur de panneaux photovoltaïques", [], "F1610", "Poseur de panneaux photovoltaïques"),
        ("Compagnon", [], "F1619", "Couvreur / Couvreuse"),
        ("Couvreur", ["D1102", "F1610", "F1619"], "F1610", "Installateur solaire"),
    ],
)
def test_the_job_title_belongs_to_the_job(tmp_path, title, chosen, job, job_title):
    found = index_of(roofers(tmp_path)).fields("F1610", title, chosen)
    assert (found["rome4_code"], found["parent_code"], found["job_title"]) == (job, "F1610", job_title)


def test_both_levels_say_the_same_of_a_job(tmp_path):
    folded, fine = (index_of(roofers(tmp_path, level)) for level in ("parent", "fine"))
    assert folded.fields("F1610", "Ardoisier", ["F1619"]) == fine.fields("F1619", "Ardoisier")


def test_rome_v3_has_job_titles_and_no_jobs(tmp_path):
    index = index_of(read_export(write_export(tmp_path / "rome.zip", V3, "v344")))
    assert list(index.fields("D1102", "Boulanger", ["D1102"]).values()) == [
        None,
        None,
        "D1102",
        "1",
        "Boulanger / Boulangère",
    ]
    assert set(index.fields(None, "Boulanger").values()) == {None}


def test_an_edition_without_jobs_is_not_stored_again(db, tmp_path):
    record = roofers(tmp_path, "fine")
    released = asdict(record)
    for category in released["categories"]:
        del category["jobs"]
    assert store_edition(record).checksum == sha256(dumps(released, sort_keys=True).encode()).hexdigest()


def test_jobs_are_stored_and_those_of_an_earlier_edition_are_named_by_the_migration(db, tmp_path):
    record = roofers(tmp_path)
    assert edition_record(store_edition(record)) == record
    earlier = store_edition(replace(record, categories=tuple(replace(c, jobs=()) for c in record.categories)))
    import_module("ontology.migrations.0002_category_jobs").name_jobs(apps, None)
    found = index_of(edition_record(earlier)).fields("F1610", "Couvreur zingueur")
    assert list(found.values()) == ["F1619", "Couvreur / Couvreuse", "F1610", "4", "Couvreur / Couvreuse"]


def test_every_official_job_title_finds_itself(shared):
    edition = read_export(shared / "rome/rome-v461-csv.zip")
    index = index_of(edition)
    assert [index.within(code)[0].code for code in ("F1610", "C1107", "G1801")] == ["F1619", "C1107", "G1801"]
    titles = [(c.code, job, title) for c in edition.categories for job in c.jobs for title in job.job_titles]
    found = sum(index.job_title(code, job, title.label) == title for code, job, title in titles)
    assert found > 0.99 * len(titles)
