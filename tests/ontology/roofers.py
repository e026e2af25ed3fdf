"""A tiny model-written ROME 4.0 export in which, as in the real one, the roofers' code went to another job."""

from ontology.export import read_export
from tests.ontology.exports import PROSE, TREE, V4, write_export

ROOFERS = V4 | {
    "cr_gd_dp": [
        TREE,
        "D1102|Boulanger|Commerce|Alimentation",
        "F1610|Installateur solaire|Construction|Second oeuvre",
        "F1619|Couvreur / Couvreuse|Construction|Second oeuvre",
    ],
    "referentiel_code_rome": ["code_rome|code_rome_parent", "D1102|D1102", "F1610|F1610", "F1619|F1610"],
    "referentiel_appellation": [
        "code_ogr|code_rome|code_rome_parent|libelle_appellation_long",
        "1|D1102|D1102|Boulanger",
        "2|F1610|F1610|Installateur solaire",
        "3|F1610|F1610|Poseur de panneaux photovoltaïques",
        "4|F1619|F1610|Couvreur / Couvreuse",
        "5|F1619|F1610|Couvreur zingueur / Couvreuse zingueuse",
        "6|F1619|F1610|Ardoisier",
        "7|F1619|F1610|Chaumier",
    ],
    "texte": [
        PROSE,
        "D1102|definition|Fait le pain.",
        "F1610|definition|Raccorde des panneaux solaires.",
        "F1619|definition|Couvre les toits.",
    ],
    "liens_rome_referentiels": ["code_rome|code_ogr|code_compo_bloc|code_rubrique", "D1102|10|5|1"],
}


def roofers_export(folder):
    return write_export(folder / "roofers.zip", ROOFERS, "v461")


def roofers(folder, level="parent"):
    return read_export(roofers_export(folder), level)
