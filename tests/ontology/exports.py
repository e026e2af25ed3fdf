"""Tiny model-written exports in France Travail's two layouts, and a loopback server for them."""

import csv
import io
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

TREE = "code_rome|libelle_rome|libelle_grand_domaine|libelle_domaine_professionel"
PROSE = "code_rome|libelle_type_texte|libelle_texte"

V3 = {
    "cr_gd_dp": [TREE, "D1102|Boulangerie|Commerce|Alimentation", "F1703|Maçonnerie|Construction|Gros oeuvre"],
    "referentiel_appellation": [
        "code_ogr|code_rome|libelle_appellation_long",
        "1|D1102|Boulanger / Boulangère",
        "2|F1703|Maçon / Maçonne",
    ],
    "texte": [PROSE, "D1102|definition|Fait le pain\x02 à l''aube.", "F1703|acces_a_em|Avec un CAP."],
    "referentiel_activite": ["code_ogr|libelle_activite", "10|Pétrir la pâte", "11|Tenir la caisse"],
    "referentiel_competence": ["code_ogr|libelle_competence", "20|Levains"],
    "referentiel_env_travail": ["code_ogr|libelle_env_travail|libelle_type_section_env_trav", "30|Fournil|STRUCTURES"],
    "liens_rome_referentiels": [
        "code_rome|code_ogr|code_ref_rubrique",
        *("D1102|10|6", "D1102|11|9", "D1102|20|7", "D1102|30|5"),
    ],
}
V4 = {
    "cr_gd_dp": [
        TREE,
        "D1102|Boulanger|Commerce|Alimentation",
        "D1190|Tourier|Commerce|Alimentation",
        "F1703|Maçon|Construction|Gros oeuvre",
    ],
    "referentiel_code_rome": ["code_rome|code_rome_parent", "D1102|D1102", "D1190|D1102", "F1703|F1703"],
    "referentiel_appellation": [
        "code_ogr|code_rome|code_rome_parent|libelle_appellation_long",
        "1|D1102|D1102|Boulanger / Boulangère",
        "2|F1703|F1703|Maçon / Maçonne",
        "3|D1190|D1102|Tourier / Tourière",
        "4|D1190|F1703|Bâtisseur de fours",
    ],
    "texte": [PROSE, "D1190|definition|Fait les croissants.", "D1102|definition|Fait le pain."],
    "item": ["code_ogr|libelle", "10|Pétrir la pâte", "11|Tourer la pâte"],
    "referentiel_contexte_travail": ["code_ogr|libelle_cont_travail|libelle_type_cont_trav", "30|De nuit|Horaires"],
    "liens_rome_referentiels": [
        "code_rome|code_ogr|code_compo_bloc|code_rubrique",
        *("D1102|10|5|1", "D1190|11|5|1", "D1102|30|6|"),
    ],
}


def write_export(path, tables, version, notice=None):
    with zipfile.ZipFile(path, "w") as archive:
        if notice:
            archive.writestr("version.txt", notice)
        for name, lines in tables.items():
            text = io.StringIO()
            csv.writer(text, quoting=csv.QUOTE_ALL).writerows(line.split("|") for line in lines)
            archive.writestr(f"unix_{name}_{version}_utf8.csv", text.getvalue())
    return path


@contextmanager
def served(folder, faults=()):
    """Each of `faults` answers one request, given its handler, before the files are served."""
    faults = iter(faults)

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            next(faults, SimpleHTTPRequestHandler.do_GET)(self)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
