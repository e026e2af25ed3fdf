"""Model-written taxonomies for the demo: one mapping already made, and one pair left to match."""

from importlib.resources import files

from matching.calibration import calibrate_if_evidence_changed
from matching.decisions import open_matching
from matching.files.mappings import read_mapping
from matching.files.taxonomies import read_taxonomy
from matching.models import Matching, Taxonomy
from matching.taxonomies import store_taxonomy

FOLDER = files("fixtures").joinpath("matching/demo")
NAMES = {
    "company": "Fonctions internes (model-written)",
    "job_board": "Site d’emploi (model-written)",
    "school": "Forum étudiant (model-written)",
}


def load_demo() -> Matching:
    """Give the matching that is left to do. Loading twice changes nothing."""
    company, job_board, school = map(_taxonomy, NAMES)
    if not Matching.objects.filter(source=school, target=job_board).exists():
        with FOLDER.joinpath("school__job_board.csv").open("rb") as file:
            open_matching(school, job_board, answers=read_mapping(file, school.items, job_board.items))
        calibrate_if_evidence_changed()
    return open_matching(company, job_board)


def _taxonomy(stem: str) -> Taxonomy:
    with FOLDER.joinpath(f"{stem}.csv").open("rb") as file:
        return store_taxonomy(NAMES[stem], read_taxonomy(file))
