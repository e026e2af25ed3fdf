import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offers.reading import OfferFile, OfferRecord, parse_map_options
from offers.reading.cells import plain_text, rome_codes
from offers.reading.names import meaning
from romulus.errors import UserError


def opened(content, *options):
    return OfferFile(io.BytesIO(content.encode()), parse_map_options(options))


@pytest.mark.parametrize(
    ("field", "names"),
    [
        ("title", "Intitulé du poste|INTITULE|jobTitle|job.title|Titre de l'annonce|Poste|Métier(s)|title.rendered"),
        ("description", "Descriptif|description_offre|raw_description|Texte de l'offre 2|Vos missions|content"),
        ("profile", "Profil recherché|candidate_profile|Compétences requises|Pré-requis|experienceLibelle"),
        ("company_description", "entreprise.description|About the company|Présentation de l'entreprise"),
        ("id", "ID|Réf.|N° de l'offre|job_id|identifier.value|referencenumber"),
        ("codes", "romeCode|Code ROME|rome_code|occupationalCategory"),
        (None, "romeLibelle|appellationlibelle|competences|company.id|Poste à pourvoir le|lieu.description|@context"),
    ],
)
def test_usual_column_names_are_recognised(field, names):
    assert {name: (meaning(name) or [None])[0] for name in names.split("|")} == dict.fromkeys(names.split("|"), field)


def test_numbered_and_complementary_columns_feed_one_field():
    [record] = opened("Poste;Texte 1;Texte 2;Missions;Résumé\nMaçon;Un;Deux;Trois;Bref\n")
    assert record.text.description == "Un\n\nDeux\n\nTrois"


def test_columns_that_give_the_answer_away_never_feed_the_text():
    content = "intitule;romeCode;romeLibelle;appellationlibelle;competences;skills\nAide;D1102;Pain;Pain;Pain;Pain\n"
    [record] = opened(content)
    assert record.text == ("Aide", "", "", "")
    for option in ("title=appellationlibelle", "description=romeLibelle", "profile=competences"):
        with pytest.raises(UserError, match="gives the ROME code away"):
            opened(content, option)


def test_unknown_columns_are_named_and_can_be_mapped():
    content = "Alpha;Bêta;Gamma\nZythum;Murs;Dalles\n"
    with pytest.raises(UserError, match="Alpha, Bêta, Gamma"):
        list(opened(content))
    for options in (["description=beta", "description=Gamma"], ["description=Bêta+Gamma"]):
        [record] = opened(content, "title=alpha", *options)
        assert record.text[:2] == ("Zythum", "Murs\n\nDalles")


@pytest.mark.parametrize(("option", "cause"), [("title", "FIELD=COLUMN"), ("x=a", "FIELD"), ("title=z", "no column")])
def test_a_wrong_map_option_is_explained(option, cause):
    with pytest.raises(UserError, match=cause):
        opened("a;b\nc;d\n", option)


def test_a_feed_of_bare_titles_is_not_taken_for_one_offer():
    channel = "<title>Nos offres</title><description>Toutes</description>" + "<item><title>Maçon</title></item>" * 2
    assert [record.text.title for record in opened(f"<rss><channel>{channel}</channel></rss>")] == ["Maçon"] * 2


def test_a_lone_offer_is_read_whole_whatever_it_nests():
    qualities = [{"libelle": "Rigueur", "description": "Capacité à respecter les règles"}] * 2
    [record] = opened(json.dumps({"intitule": "Maçon", "qualitesProfessionnelles": qualities}))
    assert record.text == ("Maçon", "", "", "")
    [record] = opened("<offres><offre><ref>07</ref><poste><intitule>Maçon</intitule></poste></offre></offres>")
    assert (record.id, record.text.title) == ("07", "Maçon")


def test_an_id_that_keeps_repeating_is_not_the_offers():
    assert opened("site_id;title\n1;A\n1;B\n1;C\n").mapping["id"] == []


def test_a_field_that_first_appears_late_is_still_read():
    lines = [{"title": "Maçon"}] * 150 + [{"title": "Maçon", "profile": "CAP"}]
    assert list(opened("\n".join(map(json.dumps, lines))))[-1].text.profile == "CAP"


def test_a_title_or_a_description_is_enough_and_ids_stay_text():
    first, second, third, fourth = opened(f"id;title;description\n007;Maçon;\n;;Murs\n8;NaN;-\n9;{'a' * 3000};\n")
    assert (first.id, second.id) == ("007", second.text.digest())
    assert "neither a title" in third.reason
    assert "longer than" in fourth.reason


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>Un</p><ul><li>deux</li><li><p>trois &amp; 4</p></li></ul>", "Un\n\n- deux\n- trois & 4"),
        ("&lt;p&gt;l&amp;apos;&amp;eacute;t&amp;eacute;&lt;/p&gt;", "l'été"),
        ("<script>alert(1)</script>Ma<b>ç</b>on<br>H/F", "Maçon\nH/F"),
        ("Moins de <2 ans, List<String>, R&D, ?a=1&copy=2", "Moins de <2 ans, List<String>, R&D, ?a=1&copy=2"),
        ("Ma\x00c\u0327on \xa0 \ud800H/F", "Maçon H/F"),
    ],
    ids=ascii,
)
def test_a_cell_becomes_plain_text(cell, text):
    assert plain_text(cell) == text


@given(st.lists(st.sampled_from(["<", "p", ">", "&", "lt;", "amp;", "<li>", "\n", " ", "\0", "e", "\u0301"])))
def test_plain_text_is_left_as_it_is(pieces):
    text = plain_text("".join(pieces))
    assert plain_text(text) == text


def test_codes_are_read_in_any_case_and_several_to_a_cell():
    assert rome_codes("d1102; D1104 - Pâtisserie / z9") == ["D1102", "D1104", "Z9"]
    assert rome_codes("boulanger") == ["BOULANGER"]
    assert rome_codes(" - ") == []


@pytest.mark.parametrize(
    ("name", "count", "columns"),
    [
        ("apec_scrape_semicolon.csv", 100, ("title", "description")),
        ("france_travail_bom_semicolon.csv", 100, ("intitule", None)),
        ("france_travail_pipe.csv", 41, ("intitule", "description")),
        ("france_travail_api_page.json", 20, ("intitule", "description")),
        ("pole_emploi_r_cp1252.csv", 50, ("intitule_offre", "description_offre")),
        ("emploi_territorial.xlsx", 40, ("Métier(s)", "Texte de l'offre 6")),
        ("apec_feed.xml", 5, ("Intitule", "Texte_offre")),
        ("hellowork_feed.xml", 5, ("title", "description")),
        ("linkedin_jobposting.jsonld", 1, ("title", "description")),
        ("wttj_scrape.json", 40, ("job_title", "raw_description")),
        ("indeed_double_encoded.json", 30, ("Title", "Descriptions")),
    ],
)
def test_real_files_give_their_offers(shared, name, count, columns):
    with (shared / "files" / name).open("rb") as file:
        offer_file = OfferFile(file)
        records = list(offer_file)
    assert [type(record) for record in records] == [OfferRecord] * count
    assert tuple(([None, *offer_file.mapping[field]])[-1] for field in ("title", "description")) == columns
    assert not any(debris in "".join(record.text) for record in records for debris in ("<p>", "&eacute;", "Ã©"))
