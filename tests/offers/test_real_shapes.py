"""Files in the shapes that applicant-tracking systems, feeds and data frames give them."""

import io
import json
from datetime import date

import pytest

from offers.reading import OfferFile, OfferRecord
from romulus.errors import UserError
from romulus.tables import limits
from romulus.tables.text import BLOCK

TITLES = ["Plombier", "Aide-soignante", "Serveur"]
TEXT = "Vous rejoignez une petite équipe soudée, du lundi au vendredi."
FRAME = {"title": TITLES, "description": [TEXT] * 3}


def opened(content, **options):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    return OfferFile(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def titles(content, **options):
    return [record.text.title if isinstance(record, OfferRecord) else None for record in opened(content, **options)]


def each(shape):
    return [shape(title) for title in TITLES]


def lines(template):
    return "".join(template.format(n=n, title=title, text=TEXT) for n, title in enumerate(TITLES, 1))


def rss(item):
    spaces = 'xmlns:c="http://purl.org/rss/1.0/modules/content/" xmlns:m="http://search.yahoo.com/mrss/"'
    return (
        f"<rss {spaces}><channel><title>Offres</title><description>Le flux</description>{lines(item)}</channel></rss>"
    )


SHAPES = {
    "short text": each(lambda t: {"text": t, "lists": [{"text": "Missions", "content": f"<li>{TEXT}</li>"}]}),
    "nested name": each(lambda t: {"job": {"name": t, "summary": TEXT}, "company": {"name": "Acme"}}),
    "two languages": each(lambda t: {"title": {"en": "Job", "fr": t}, "description": {"en": "Join", "fr": TEXT}}),
    "sections": each(lambda t: {"name": t, "ad": {"sections": {"jobDescription": {"title": "Poste", "text": TEXT}}}}),
    "keyed": {f"k{title}": {"title": title, "description": TEXT} for title in TITLES},
    "split frame": {"columns": list(FRAME), "index": [0, 1, 2], "data": each(lambda t: [t, TEXT])},
    "frame by columns": {name: dict(enumerate(values)) for name, values in FRAME.items()},
    "frame of lists": FRAME,
    "frame of values": each(lambda t: [7, t, TEXT]),
    "not a number": each(lambda t: {"title": t, "description": TEXT, "salary": float("nan")}),
    "nested xml": "<a>"
    + lines("<o><job><missionDescription>{text}</missionDescription><title>{title}</title></job></o>")
    + "</a>",
    "teaser": rss("<item><title>{title}</title><description>Vous…</description><c:encoded>{text}</c:encoded></item>"),
    "picture": rss("<item><title>{title}</title><m:title>logo</m:title><description>{text}</description></item>"),
    "civility": "Titre;Poste;Description\n" + lines("Mme;{title};{text}\n"),
    "empty title": "title;Recherche;description\n" + lines(";{title};{text}\n"),
    "unknown names": "Ligne;Recherche;Note\n" + lines("{n};{title};{text}\n"),
    "no header": lines("{n};{title};{text}\n"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_title_and_the_description_are_found(shape):
    found = [(record.text.title, record.text.description.removeprefix("- ")) for record in opened(SHAPES[shape])]
    assert found == each(lambda title: (title, TEXT))


@pytest.mark.parametrize(
    "content", [TITLES, {"titles": TITLES}, dict(zip(["a1", "b2", "c3"], TITLES, strict=True)), "\n".join(TITLES)]
)
def test_a_plain_list_is_one_of_titles(content):
    assert titles(content) == TITLES


@pytest.mark.parametrize(
    "wanted",
    [
        ["Plombier"],
        ["Accountant", "Senior Software Engineer", "Nurse"],
        ["Maçon", "Chef de poste", "Chargé de contenu"],
        ["Vendeur, vendeuse", "Serveur, serveuse", "Maçon"],
    ],
)
def test_a_list_with_no_header_loses_nothing(wanted):
    assert titles("\n".join(wanted)) == wanted


@pytest.mark.parametrize("heading", ["Job", "Postes", "Besoin", "Liste des métiers"])
def test_a_heading_is_no_title(heading):
    assert titles("\n".join([heading, *TITLES])) == TITLES


def test_a_row_of_data_is_no_header_whatever_its_words():
    assert titles("Quoi;Nature\nMaçon;CDI\nPlombier;Mission\nServeur;Poste\n") == ["Maçon", "Plombier", "Serveur"]


def test_the_header_row_can_be_named_or_declared_absent():
    content = "Zythum\ntitre\nMaçon\n"
    assert "starting with “Zythum”" in opened(content).notes[0]
    assert titles(content, header_row=0, chosen={"title": ["1"]}) == ["Zythum", "titre", "Maçon"]
    assert titles(content, header_row=1, chosen={"title": ["Zythum"]}) == ["titre", "Maçon"]


@pytest.mark.parametrize(
    "content", [f"ville;description\nPau;{TEXT}\n", f"title;code;label;description\n;F1703;Maçon;{TEXT}"]
)
def test_a_missing_title_is_said(content):
    assert "No column of job titles" in opened(content).notes[0]
    assert titles(content) == [""]


@pytest.mark.parametrize(
    "below",
    [
        "\nMaçon;Murs;Pau\nServeur;Salle;Pau",
        'Maçon\nServeur;"Salle; bar";Pau',
        'Maçon;"Murs\ndalles";Pau\nServeur;Salle;Pau',
        'Maçon;Murs;Pau\nServeur;Écran 15";Pau',
    ],
)
def test_a_stray_quote_swallows_no_row(below):
    content = f'titre;description;ville\nPlombier;"Tuyaux;Nice\n{below}\n'
    assert titles(content) == [None, "Maçon", "Serveur"]
    assert list(next(iter(opened(content))).row.cells.values()) == ["Plombier", '"Tuyaux', "Nice"]


def test_a_cell_of_many_lines_is_not_taken_for_rows():
    assert titles('titre;description\nMaçon;"Vous :\n- coffrez;\n- coulez;\n- s&eacute;chez\n- rangez;"\n') == ["Maçon"]


def test_what_a_template_left_unescaped_is_kept():
    item = "<item><title>{title}</title><description>R&D &amp; caf&eacute; < 2 ans<br>?a=1&copy=2</description></item>"
    assert {record.text.description for record in opened(rss(item))} == {"R&D & café < 2 ans\n?a=1&copy=2"}


def test_a_declared_encoding_is_followed_and_garbled_accents_are_mended():
    assert titles('<?xml version="1.0" encoding="latin9"?><o><titre>Manœuvre</titre></o>'.encode("latin9")) == [
        "Manœuvre"
    ]
    assert titles("titre\n" + "Ébéniste\n".encode().decode("cp1252") + "Maçon\n") == ["Ébéniste", "Maçon"]


@pytest.mark.parametrize(
    "content",
    [
        rss(""),
        "<feed><title>Offres</title><author><name>Acme</name></author></feed>",
        "<source><title>Offres</title></source>",
        {"title": "Offres", "items": []},
        {"name": "Acme", "content": []},
    ],
)
def test_an_empty_feed_holds_no_offer(content):
    with pytest.raises(UserError, match="holds no offer"):
        opened(content)


def test_a_large_object_keyed_by_id_is_streamed(monkeypatch):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 9 * BLOCK)
    content = {f"R{n}": {"title": "Maçon", "description": TEXT * 30, "pay": float("nan")} for n in range(1500)}
    assert [record.id for record in opened(content)] == list(content)


@pytest.mark.parametrize(
    ("category", "codes"),
    [
        ("15-1132.00 Developers", ()),
        ("Bâtiment", ()),
        (["7112", "F1703"], ("F1703",)),
        ({"codeValue": "F1703"}, ("F1703",)),
    ],
)
def test_an_occupational_category_gives_only_rome_codes(category, codes):
    [record] = opened({"@type": "JobPosting", "title": "Maçon", "occupationalCategory": category})
    assert (record.text.title, record.codes) == ("Maçon", codes)


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "2026-03-04",
            "2026-03-04T23:30:00-05:00",
            "20260304",
            "04/03/2026",
            "4.3.26 08:15",
            "46085",
            "1772625600000",
        ),
        *("mercredi 4 mars 2026", "Wed, 04 Mar 2026 10:00:00 GMT", "March 4th, 2026"),
    ],
)
def test_a_date_is_read_however_it_is_spelt(spelling):
    [record] = opened(f"titre;date de publication\nMaçon;{spelling}\n")
    assert record.posted_on == date(2026, 3, 4)


def test_the_order_of_day_and_month_is_shown_by_the_file_or_given_or_said_to_be_unknown():
    def first(*dates, **options):
        file = opened("titre;date\n" + "".join(f"Maçon;{day}\n" for day in dates), **options)
        return next(iter(list(file))).posted_on.month, " ".join(file.dates.notes())

    assert first("03/04/2026", "03/25/2026") == first("03/04/2026", date_order="mdy") == (3, "")
    assert first("03/04/2026", "hier")[0] == 4
    assert all(words in first("03/04/2026", "hier")[1] for words in ("read day first", "cannot be read"))


JOBS = each(lambda title: {"title": title, "description": TEXT})
BY_SLUG = {"abc": JOBS[0], "chef-pau": JOBS[1] | {"pay": 1}, "-NaB": {"title": TITLES[2]}}


@pytest.mark.parametrize(
    "content",
    [
        BY_SLUG,
        {"total": 3, "errors": [], "gone": None} | BY_SLUG,
        {"jobs": BY_SLUG},
        json.dumps({"jobs": BY_SLUG}) + '\n{"jobs": []}',
        {"title": "Nos offres", "jobs": BY_SLUG},
        {"response": {"body": {"page": {"found": BY_SLUG}}}},
    ],
)
def test_every_record_of_a_keyed_object_is_read(content):
    assert [(record.id, record.text.title) for record in opened(content)] == list(zip(BY_SLUG, TITLES, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        JOBS[0] | {"company": {"title": "Acme"}, "site": {"title": "Pau"}},
        {"job": JOBS[0], "company": {"name": "Acme", "description": "PME"}, "site": {"name": "Pau"}},
        {"data": JOBS[0], "seo": {"title": "Acme recrute"}},
        {"translations": {"fr": JOBS[0], "en": {"title": "Plumber"}}},
        {"name": TITLES[0], "summary": TEXT, "links": {"team": {"name": "Eau"}, "site": {"name": "Pau"}}},
    ],
)
def test_a_record_with_several_objects_stays_one(content):
    assert titles(content) == TITLES[:1]


def test_offers_that_are_grouped_under_keys_are_all_read():
    groups = {"Pau": JOBS[:1], "Dax": [], "Tarbes": JOBS[1:]}
    assert titles(groups) == titles({"total": 3, "villes": groups}) == list(TITLES)
    assert titles({"postes": JOBS, "services": [{"title": "Eau"}]}) == list(TITLES)


@pytest.mark.parametrize("streamed", [False, True])
def test_keys_are_ids_for_all_records_or_for_none(monkeypatch, streamed):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", (9 if streamed else 30) * BLOCK)
    jobs = [job | {"note": "x" * (BLOCK * 2 // 3)} for job in JOBS * 5]
    keys = ["99", *map(str, range(1, 15))]
    assert [record.id for record in opened({"total": 15} | dict(zip(keys, jobs, strict=True)))] == keys
    assert opened(dict(enumerate(jobs))).mapping["id"] == []


def test_not_a_number_is_an_empty_cell_but_not_inside_a_text():
    quoted = 'Ni "a", NaN, ni [Infinity], \\'
    rows = [["title", "description"], *[["Maçon", float("nan")], ["Serveur", quoted]] * (BLOCK // 50)]
    assert {row.cells["description"] for row in opened(rows).table} == {"", quoted}


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("Vous <u>devez</u> monter", "Vous devez monter"),
        ("Voir <a href='x'>le site</a>", "Voir le site"),
        ("Au 1<sup>er</sup> étage", "Au 1er étage"),
        ("<hl>Monter</hl> des <hl>murs</hl>", "Monter des murs"),
        ("Murs<code>12</code>", "Murs"),
        *((f"Murs{tag}dalles", "Murs dalles") for tag in ("<BR>", "<br >", "<BR/>", "<hr>", "<hr class='a'>")),
        ("Murs <img src='a.png'> dalles", "Murs dalles"),
    ],
)
def test_text_around_markup_is_read_whole(markup, words):
    records = opened(rss(f"<item><title>{{title}}</title><description>{markup}</description></item>"))
    assert [record.text.description.split() for record in records] == [words.split()] * 3


def test_a_field_may_be_named_like_markup():
    [row, *_] = opened(rss("<item><title>{title}</title><hr>Marie</hr><img>a.png</img><sub>x</sub>.</item>")).table
    assert row.cells == {"title": TITLES[0], "hr": "Marie", "img": "a.png", "sub": "x"}


@pytest.mark.parametrize(
    ("cell", "noted"),
    [("murs\n3;Coiffeur\n4;Comptable\n5;Poseur;écran 24", True), ("murs;\ndalles; 1;2\ntoits", False)],
)
def test_a_cell_whose_lines_look_like_rows_is_pointed_out(cell, noted):
    notes = opened(f'id;title;description\n1;Serveur;salle\n2;Maçon;"{cell}"\n6;Cariste;quai\n').notes
    assert ["Row 3" in note for note in notes] == [True] * noted
