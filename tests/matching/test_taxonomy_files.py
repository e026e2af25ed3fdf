"""Files in the shapes that publishers and people give them. "/" ends a row, and a leaf is "code label < parent"."""

import io
import random
import re

import openpyxl
import pytest

from matching.files.taxonomies import TaxonomyFile, parse_columns
from romulus.errors import UserError

SHAPES = {
    "ESCO, where a job with narrower jobs is still a job": (
        "conceptType,conceptUri,iscoGroup,preferredLabel,altLabels,status,modifiedDate,description,code"
        "/Occupation,urn:a1,5120,cuisinier,chef,released,2024-01-02,Prépare des plats.,5120.1"
        "/Occupation,urn:a2,5120,grillardin,,released,2024-01-02,Grille.,5120.1.1"
        "/Occupation,urn:a3,5120,pizzaïolo,,released,2024-01-02,Enfourne.,5120.1.2"
        "/Occupation,urn:a3,5120,pizzaïolo,,released,2024-03-02,Enfourne.,5120.1.2",
        "5120.1 cuisinier; 5120.1.1 grillardin; 5120.1.2 pizzaïolo",
    ),
    "ESCO without codes": (
        "conceptType,conceptUri,iscoGroup,preferredLabel/Occupation,urn:a1,5120,cuisinier"
        "/Occupation,urn:a2,7126,plombier",
        "urn:a1 cuisinier; urn:a2 plombier",
    ),
    "ESCO's groups": (
        "conceptType,conceptUri,code,preferredLabel/ISCOGroup,urn:5,5,Services/ISCOGroup,urn:51,51,Personnel"
        "/ISCOGroup,urn:512,512,Cuisiniers/ISCOGroup,urn:513,513,Serveurs",
        "512 Cuisiniers < Personnel; 513 Serveurs < Personnel",
    ),
    "ESCO's skills": (
        "conceptUri,preferredLabel,reuseLevel,broaderConceptUri,broaderConceptPT/urn:1,Perl,transversal,urn:9,coder"
        "/urn:2,Lisp,sector-specific,urn:9,coder",
        "urn:1 Perl < coder; urn:2 Lisp < coder",
    ),
    "ISCO in columns, whose last label is called a description": (
        "ISCO_version,major,major_label,sub_major,sub_major_label,minor,minor_label,unit,description"
        "/ISCO-08,5,Services,51,Personal,512,Kitchen,5120,Cooks"
        "/ISCO-08,7,Crafts,71,Building,712,Finishers,7126,Plumbers",
        "5120 Cooks < Kitchen; 7126 Plumbers < Finishers",
    ),
    "ISCO sorted by level": (
        "Level,ISCO 08 Code,Title EN,Title FR/1,5,Services,Vente/1,7,Crafts,Artisans/2,51,Cooks,Cuisiniers"
        "/2,71,Builders,Maçons",
        "51 Cuisiniers < Vente; 71 Maçons < Artisans",
    ),
    "NAF with its sections and short wordings": (
        "ligne;Code;Intitulés de la NAF rév. 2, version finale;Intitulés NAF rév. 2, en 40 caractères"
        "/1;SECTION A;AGRICULTURE;AGRI/2;;;/3;03;Pêche et aquaculture;Pêche/4;03.1;Pêche;Pêche/5;03.11;En mer;Mer"
        "/6;03.11Z;Pêche en mer;Mer/7;SECTION F;CONSTRUCTION;BTP/8;43;Travaux;Travaux/9;43.9;Autres;Autres"
        "/10;43.91;Toits;Toits/11;43.91A;Charpente;Charp./12;43.91B;Couverture;Couv.",
        "03.11Z Pêche en mer < En mer; 43.91A Charpente < Toits; 43.91B Couverture < Toits",
    ),
    "NAF under a title, above its source": (
        "Nomenclature d'activités;/Liste des sous-classes;"
        "//Code;Libellé/03.11Z;Pêche/43.91A;Charpente//Source : Insee;",
        "03.11Z Pêche; 43.91A Charpente",
    ),
    "NAF in numbered columns, finest first": (
        "id_3,label_3,id_2,label_2,id_1,label_1/03.1,Pêche,03,Mer,A,Nature/43.9,Toits,43,Travaux,F,Construction",
        "03.1 Pêche < Mer; 43.9 Toits < Travaux",
    ),
    "NAF in named columns, finest first": (
        "Code sous-classe;Libellé sous-classe;Code division;Libellé division"
        "/03.11Z;Pêche;03;Mer/43.91A;Toits;43;Travaux",
        "03.11Z Pêche < Mer; 43.91A Toits < Travaux",
    ),
    "NAF with its section": (
        "code_naf;libelle_naf;section;libelle_section/03.11Z;Pêche;A;Nature/43.91A;Toits;F;Travaux",
        "03.11Z Pêche < Nature; 43.91A Toits < Travaux",
    ),
    "NACE": (
        "Order,Level,Code,Parent,Description,This item includes/901,1,A,,Farming,Crops/902,2,03,A,Fishing,Nets"
        "/903,2,02,A,Forestry,Logs",
        "03 Fishing < Farming; 02 Forestry < Farming",
    ),
    "NOC": (
        "Level,Hierarchical structure,Code - NOC 2021 V1.0,Class title,Class definition/1,Broad Category,6,Sales,Text"
        "/2,Major Group,63,Kitchen,Text/5,Unit Group,63200,Cooks,Text/5,Unit Group,63202,Bakers,Text",
        "63200 Cooks < Kitchen; 63202 Bakers < Kitchen",
    ),
    "SOC with a column of codes for each level": (
        "Major Group,Minor Group,Broad Group,Detailed Occupation,/35-0000,,,,Food/,35-2000,,,Kitchen/,,35-2010,,Cooks"
        "/,,,35-2011,Fast food cooks/,,,35-2014,Restaurant cooks",
        "35-2011 Fast food cooks < Cooks; 35-2014 Restaurant cooks < Cooks",
    ),
    "SOC with named levels": (
        "SOC Group,SOC Code,SOC Title/Major,35-0000,Food/Minor,35-2000,Kitchen/Detailed,35-2011,Cooks"
        "/Detailed,35-2021,Helpers",
        "35-2011 Cooks < Kitchen; 35-2021 Helpers < Kitchen",
    ),
    "SOC with zeros for groups": (
        "code,title/35-0000,Food/35-2000,Kitchen/35-2011,Cooks/35-2021,Helpers/47-0000,Building/47-2152,Plumbers",
        "35-2011 Cooks < Kitchen; 35-2021 Helpers < Kitchen; 47-2152 Plumbers < Building",
    ),
    "O*NET, whose .00 is a job": (
        "O*NET-SOC Code\tTitle\tJob Zone/11-1011.00\tChiefs\t5/11-1011.03\tGreen chiefs\t5",
        "11-1011.00 Chiefs; 11-1011.03 Green chiefs",
    ),
    "ROME jobs, split from one another": (
        "code_rome,code_fiche_metier,code_ogr,libelle_rome,emploi_cadre,code_rome_parent"
        "/G1602,5,77,Commis,,G1602/G1609,6,78,Cuisinier,,G1602",
        "G1602 Commis; G1609 Cuisinier",
    ),
    "ROME job titles": (
        "code_ogr,libelle_appellation_long,libelle_appellation_court,code_rome,code_rome_parent"
        "/101,Commis de cuisine,Commis,G1602,G1602/102,Plombier du bâtiment,Plombier,F1603,F1603",
        "101 Commis de cuisine; 102 Plombier du bâtiment",
    ),
    "ROME by theme, where a job comes twice": (
        "code_theme,libelle_theme,code_ogr_rome,code_rome,libelle_rome/001,Mer,7,A1415,Marin/002,Air,7,A1415,Marin"
        "/002,Air,8,N2102,Pilote",
        "A1415 Marin < Mer; N2102 Pilote < Air",
    ),
    "ROME with its code in three parts, and no header": (
        "A,,,Agriculture/A,14,,Production/A,14,01,Aide agricole/A,14,02,Aide viticole/F,,,Bâtiment/F,16,,Second œuvre"
        "/F,16,01,Plâtrier",
        "A1401 Aide agricole < Production; A1402 Aide viticole < Production; F1601 Plâtrier < Second œuvre",
    ),
    "jobs under an unknown name": (
        "Réf.;Famille;Besoin/J1;Cuisine;Cuisinier/J2;Chantier;Plombier",
        "J1 Cuisinier < Cuisine; J2 Plombier < Chantier",
    ),
    "jobs left of their families": (
        "Métier;Code;Sous-famille;Famille de métiers/Cuisinier;J1;Chaud;Cuisine/Plombier;J2;Eau;Chantier",
        "J1 Cuisinier < Chaud; J2 Plombier < Eau",
    ),
    "a code of one's own beside others": (
        "N°;Code ROME;Code poste;Intitulé;Effectif/1;G1609;J1;Cuisinier;4/2;F1603;J2;Plombier;7",
        "J1 Cuisinier; J2 Plombier",
    ),
    "a shared ROME code, and head counts": (
        "Poste;Code ROME;ETP/Chef;G1609;4/Second;G1609;7/Commis;G1609;2",
        "Chef Chef; Second Second; Commis Commis",
    ),
    "grades, which are no levels": (
        "Code;Emploi;Niveau/J1;Commis;1/J2;Plongeur;1/J3;Chef;4/J4;Serveur;2/J5;Portier;1",
        "J1 Commis; J2 Plongeur; J3 Chef; J4 Serveur; J5 Portier",
    ),
    "merged cells": (
        "Famille;Code;Intitulé/Cuisine;J1;Chef/;J2;Commis/Salle;J3;Serveur",
        "J1 Chef < Cuisine; J2 Commis < Cuisine; J3 Serveur < Salle",
    ),
    "headings without a code": (
        "Code;Libellé/;Cuisine/J1;Chef/J2;Commis/;Salle/J3;Serveur",
        "J1 Chef < Cuisine; J2 Commis < Cuisine; J3 Serveur < Salle",
    ),
    "headings in the column of codes": (
        "Code;Libellé/Cuisine;/J1;Chef/J2;Commis/Salle et bar;/J3;Serveur",
        "J1 Chef < Cuisine; J2 Commis < Cuisine; J3 Serveur < Salle et bar",
    ),
    "indented labels": (
        'Code;Libellé/K;Cuisine/J1;"  Chef"/J2;"  Commis"/S;Salle/J3;"  Serveur"',
        "J1 Chef < Cuisine; J2 Commis < Cuisine; J3 Serveur < Salle",
    ),
    "a kind for each row": (
        "Type;Code;Libellé/Famille;K;Cuisine/Métier;J1;Chef/Famille;S;Salle/Métier;J3;Serveur",
        "J1 Chef < Cuisine; J3 Serveur < Salle",
    ),
    "dotted numbers": (
        "N°;Libellé/1;Cuisine/1.1;Chef/1.2;Commis/1.10;Plongeur/2;Salle/2.1;Serveur",
        "1.1 Chef < Cuisine; 1.2 Commis < Cuisine; 1.10 Plongeur < Cuisine; 2.1 Serveur < Salle",
    ),
    "lettered codes": (
        "Code;Libellé/CUI;Cuisine/CUI-CHF;Chef/SAL;Salle/SAL-SRV;Serveur",
        "CUI-CHF Chef < Cuisine; SAL-SRV Serveur < Salle",
    ),
    "codes that only start alike": (
        "Code;Libellé/P1;Chef/P2;Commis/P10;Serveur/P11;Barman",
        "P1 Chef; P2 Commis; P10 Serveur; P11 Barman",
    ),
    "a database's ids": (
        "id,code,name,parent_id/1,K,Cuisine,0/2,J1,Chef,1/3,J2,Commis,1/4,Z,Divers,NULL",
        "J1 Chef < Cuisine; J2 Commis < Cuisine; Z Divers",
    ),
    "a root that is its own parent": ("code;label;parent/K;Cuisine;K/J1;Chef;K", "J1 Chef < Cuisine"),
    "leaves with codes of unequal length": (
        "Code;Libellé/A0X;Terre/A1X;Mer/A0X40;Fermier/A0X41a;Berger/A1X40;Marin",
        "A0X40 Fermier < Terre; A0X41a Berger < Terre; A1X40 Marin < Mer",
    ),
    "an extract with one group": (
        "Code;Libellé/03;Pêche/03.11Z;En mer/43.91A;Toits/43.91B;Tuiles",
        "03.11Z En mer < Pêche; 43.91A Toits; 43.91B Tuiles",
    ),
    "ROME's outline, whose job titles alone have a number": (
        "Grand domaine;Domaine;Fiche;Intitulé;Code OGR/A;;;Nature;/A;14;;Production;/A;14;01;Aide;"
        "/A;14;01;Cueilleur;101/A;14;01;Ramasseur;102",
        "101 Cueilleur < Aide; 102 Ramasseur < Aide",
    ),
    "a civil service's list": (
        "Domaine fonctionnel;Code DF;Emploi référence;Code ER/Achat;ACH;Acheteur;FPACH01/Bâti;BAT;Maçon;FPBAT01",
        "FPACH01 Acheteur < Achat; FPBAT01 Maçon < Bâti",
    ),
    "one kind, spelled two ways": (
        "Type;Code;Nom/Métier.;J1;Chef/métier;J2;Commis/Métier;J3;Serveur",
        "J1 Chef; J2 Commis; J3 Serveur",
    ),
    "keys made of words": ("k;v/SALLE_BAR;Salle et bar/CUISINE;Cuisine", "SALLE_BAR Salle et bar; CUISINE Cuisine"),
    "a named parent": (
        "Catégorie;Catégorie parente/Cuisine;/Chef;Cuisine",
        "Cuisine > Chef Chef < Cuisine",
    ),
    "the same names for each level": (
        "Code;Libellé;Code;Libellé/K;Cuisine;K01;Chef/S;Salle;S01;Serveur",
        "K01 Chef < Cuisine; S01 Serveur < Salle",
    ),
    "numbers that restart in each family": (
        "Code famille;Famille;Code métier;Métier/K;Cuisine;01;Chef/K;Cuisine;02;Commis/S;Salle;01;Serveur",
        "K01 Chef < Cuisine; K02 Commis < Cuisine; S01 Serveur < Salle",
    ),
    "branches of unequal depth": (
        "Code famille;Famille;Code métier;Métier;Code spécialité;Spécialité/K;Cuisine;K1;Chef;K1a;Saucier"
        "/S;Salle;S1;Serveur;;",
        "K1a Saucier < Chef; S1 Serveur < Salle",
    ),
    "code and label in one cell": ("Métier/G1609 - Cuisinier/F1603 - Plombier", "G1609 Cuisinier; F1603 Plombier"),
    "no header": ("J1;Cuisinier/J2;Plombier/J3;Serveur", "J1 Cuisinier; J2 Plombier; J3 Serveur"),
    "a bare list": ("Cuisinier/Plombier", "Cuisinier Cuisinier; Plombier Plombier"),
    "JSON": (
        '[{"code": "G1609", "libelle": "Cuisinier", "domaine": {"code": "G16", "libelle": "Cuisine"}}]',
        "G1609 Cuisinier < Cuisine",
    ),
    "XML with jobs inside families": (
        "<liste><famille><code>K</code><nom>Cuisine</nom><metier><code>J1</code><nom>Chef</nom></metier>"
        "<metier><code>J2</code><nom>Commis</nom></metier></famille><famille><code>S</code><nom>Salle</nom>"
        "<metier><code>J3</code><nom>Serveur</nom></metier></famille></liste>",
        "J1 Chef < Cuisine; J2 Commis < Cuisine; J3 Serveur < Salle",
    ),
    "JSON with children": (
        '[{"code": "K", "label": "Cuisine", "children": [{"code": "J1", "label": "Chef"},'
        ' {"code": "J2", "label": "Commis"}]}, {"code": "S", "label": "Salle",'
        ' "children": [{"code": "J3", "label": "Serveur"}]}]',
        "J1 Chef < Cuisine; J2 Commis < Cuisine; J3 Serveur < Salle",
    ),
}


def opened(text, *columns, header_row=None):
    return TaxonomyFile(io.BytesIO(re.sub("(?<!<)/", "\n", text).encode()), parse_columns(columns), header_row)


def leaves(taxonomy):
    return "; ".join(" < ".join([f"{item.code} {item.label}", *item.ancestors[-1:]]) for item in taxonomy.read())


@pytest.mark.parametrize("shape", SHAPES)
def test_the_leaves_are_the_jobs_with_their_own_codes(shape):
    text, expected = SHAPES[shape]
    assert leaves(opened(text)) == expected


@pytest.mark.parametrize("shape", SHAPES)
def test_naming_the_columns_that_were_recognised_changes_nothing(shape):
    text, expected = SHAPES[shape]
    taxonomy = opened(text)
    taxonomy.choose(taxonomy.mapping)
    assert leaves(taxonomy) == expected


@pytest.mark.parametrize("seed", range(30))
def test_serial_numbers_make_no_tree_whatever_their_gaps_and_order(seed):
    draw = random.Random(seed)
    start, span = draw.choice([1, 1, 100, 1000]), draw.choice([60, 120, 999])
    numbers = draw.sample(range(start, start + span), int(span * draw.uniform(0.3, 1)))
    numbers.sort(key=draw.choice([int, str]))
    stem = draw.choice(["", "P"])
    assert len(opened("code,label/" + "/".join(f"{stem}{n},Poste {n}" for n in numbers)).read()) == len(numbers)


def test_the_longest_sheet_with_a_header_is_read():
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    sheets = {
        "Notice": [["Ce classeur liste nos métiers"], ["Mis à jour en mars"], ["Par la DRH"], ["Merci"]],
        "Familles": [["Code", "Libellé"], ["K", "Cuisine"]],
        "Métiers": [["Référentiel"], [], ["Code métier", "Métier", "Famille"], [1, "Chef", "Cuisine"], [2, "Commis"]],
    }
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(saved)
    taxonomy = TaxonomyFile(saved)
    assert leaves(taxonomy) == "1 Chef < Cuisine; 2 Commis"
    assert "Only the sheet “Métiers” was read" in taxonomy.notes[0]


def test_the_report_gives_the_columns_and_counts_every_row_that_is_no_leaf():
    taxonomy = opened("Ligne;Code;Nom/1;1;Cuisine/2;1.1;Chef/3;;/4;1.2;Commis/5;1.2;Commis")
    taxonomy.read()
    assert taxonomy.report() == [
        "2 leaves. Columns: code=Code, label=Nom, depth=Code.",
        "Rows with no item, left out: 1, starting with row 4 (“3”).",
        "Rows read as groups, not as leaves: 1, starting with row 2 (“1 | 1 | Cuisine”).",
        "Rows that repeat an earlier leaf: 1, starting with row 6 (“5 | 1.2 | Commis”).",
    ]


def test_guesses_are_said():
    taxonomy = opened("Besoin;Lieu/Cuisinier;Lyon/Plombier;Nantes")
    taxonomy.read()
    assert "The labels were taken from “Besoin” by its values." in taxonomy.notes
    assert "No column of codes was read, so the labels serve as codes." in taxonomy.notes


def test_codes_that_may_be_groups_but_are_read_as_leaves_are_said():
    taxonomy = opened(SHAPES["ESCO, where a job with narrower jobs is still a job"][0])
    assert taxonomy.notes == ["“5120.1.1” extends “5120.1”, yet both are leaves. If that is a group, set depth=code."]


HOUSE = "Code famille;Famille;Code;Intitulé/K;Cuisine;J1;Chef/K;Cuisine;J2;Commis/S;Salle;J3;Serveur"


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        (HOUSE, ["label=famille"], "K Cuisine; S Salle"),
        (HOUSE, ["level="], "J1 Chef; J2 Commis; J3 Serveur"),
        (
            "x;y;z/Cuisine;Chef;a/Salle;Serveur;b",
            ["level1=x", "level2=y", "code=z"],
            "a Chef < Cuisine; b Serveur < Salle",
        ),
        ("a;b;c/k;Cuisine;/j;Chef;k", ["code=a", "label=b", "parent_code=c"], "j Chef < Cuisine"),
        ("Code;Nom/1;Cuisine/1.1;Chef", ["depth="], "1 Cuisine; 1.1 Chef"),
        ("Code;Nom;Rang/K;Cuisine;1/J;Chef;2", ["depth=Rang"], "J Chef < Cuisine"),
        ("Code;Nom;Rang/K;Cuisine;1/J;Chef;2", ["level=Rang"], "J Chef < Cuisine"),
        ("Code;Nom;Parent/K;Cuisine;/J;Chef;K", ["parent="], "K Cuisine; J Chef"),
        ("Code;Nom;Parent;Lieu/K;Cuisine;;Lyon/J;Chef;K;Nice", ["level=Lieu"], "K Cuisine < Lyon; J Chef < Nice"),
    ],
)
def test_the_user_has_the_last_word(text, columns, expected):
    assert leaves(opened(text, *columns)) == expected


def test_the_header_can_be_declared_absent():
    assert leaves(opened("Achats/Vente", header_row=0)) == "Achats Achats; Vente Vente"


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        (HOUSE, ["label=Poste"], "no column “Poste”. Its columns are: Code famille, Famille"),
        (HOUSE, ["colour=Code"], "FIELD is one of: code, label"),
        (HOUSE, ["code=Code famille"], "Row 3: duplicate code “K”.* Columns: code=Code famille, label=Intitulé"),
        (HOUSE, ["label=", "level="], "No column of labels"),
        ("Code;Intitulé du poste;Famille/J1;;Cuisine/J2;;Salle", [], "Row 2: the label is empty"),
        ("NIV2;NIV1/01;A/02;A", [], "No column of labels among: NIV2, NIV1"),
        ("Famille;Code;Nom/Cuisine;J1;Chef/Salle;J2;", [], "Row 3: the label is empty"),
        ("Code;Nom;Rang/K;Cuisine;1/J;Chef;", ["depth=Rang"], "Row 3: “Rang” is empty"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, columns, message):
    with pytest.raises(UserError, match=message):
        opened(text, *columns).read()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"BOUL": "Boulanger", "MAC": "Maçon"}', "BOUL Boulanger; MAC Maçon"),
        ('{"metiers": {"BOUL": "Boulanger", "MAC": "Maçon"}}', "BOUL Boulanger; MAC Maçon"),
        ('{"BOUL": {"label": "Boulanger"}, "MAC": {"label": "Maçon", "note": "x"}}', "BOUL Boulanger; MAC Maçon"),
        ('{"name": "RH", "metiers": {"BO": {"nom": "Boucher"}, "MA": {"nom": "Maçon"}}}', "BO Boucher; MA Maçon"),
        ('{"Bouche": {"BOUL": "Boulanger"}, "BTP": {"MAC": "Maçon"}}', "BOUL Boulanger < Bouche; MAC Maçon < BTP"),
        ('{"Bouche": ["Chef"], "BTP": ["Maçon"]}', "Bouche > Chef Chef < Bouche; BTP > Maçon Maçon < BTP"),
        ('{"Services": ["Chef"], "BTP": []}', "Services > Chef Chef < Services"),
        ('{"label": ["Chef", "Maçon"], "synonyms": ["Cuistot", "Bâtisseur"]}', "Chef Chef; Maçon Maçon"),
        ('{"code": ["C", "M"], "label": ["Chef", "Maçon"]}', "C Chef; M Maçon"),
        ('{"code": "C", "label": "Chef"}', "C Chef"),
    ],
)
def test_the_keys_of_a_json_object_may_be_codes_or_families(text, expected):
    assert leaves(opened(text)) == expected
