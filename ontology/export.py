"""Reads France Travail's CSV export, v3 or 4.0, onto the 14 category fields."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from ontology.drafts import Drafts
from ontology.export_files import ExportFiles
from ontology.records import EditionRecord, JobRecord, JobTitleRecord
from ontology.starter import read_starter
from ranking.job_titles import title_words
from romulus.errors import UserError

ROOT_LETTERS = 5
PROSE_FIELDS = {
    "definition": "definition",
    "acces_a_em": "access",
    "acces_metier": "access",
    "cond_exercice_activite": "working_conditions",
}
V3_RUBRIC_FIELDS = {
    "6": "basic_activities",
    "7": "basic_knowledge",
    "9": "specific_activities",
    "10": "specific_knowledge",
}
V3_ENVIRONMENT_FIELDS = {"STRUCTURES": "structures", "SECTEURS": "sectors", "CONDITIONS": "environment_conditions"}
V4_CONTEXT_FIELDS = {
    "Types de structures": "structures",
    "Conditions de travail et risques professionnels": "working_conditions",
}


def read_export(path: Path, level: str = "parent") -> EditionRecord:
    files = ExportFiles(path)
    labels: dict[str, str] = {}
    domains: dict[str, str] = {}
    for code, label, grand, professional in files.rows(
        "cr_gd_dp", "code_rome", "libelle_rome", "libelle_grand_domaine", "libelle_domaine_professionel"
    ):
        labels[code] = label
        domains |= {code[:1]: grand, code[:3]: professional}
    if not labels:
        raise UserError("The ROME export lists no category.")
    parents: dict[str, str] = {}
    if files.has("referentiel_activite"):
        if level == "fine":
            raise UserError(f"{files.version} is a ROME v3 export, which has no fine level: use a ROME 4.0 export.")
        drafts = _read_v3(files, labels, domains)
    else:
        parents = {
            row[0]: row[1] or row[0] for row in files.rows("referentiel_code_rome", "code_rome", "code_rome_parent")
        }
        drafts = _read_v4(files, labels, domains, parents if level == "parent" else {})
    return EditionRecord(files.version, level, domains, drafts.categories(), parents, files.published())


def _read_v3(files: ExportFiles, labels: Mapping[str, str], domains: Mapping[str, str]) -> Drafts:
    drafts = Drafts(labels, domains)
    _add_prose(drafts, files, {})
    for code, label, ogr in files.rows("referentiel_appellation", "code_rome", "libelle_appellation_long", "code_ogr"):
        drafts.add_job_title(code, JobTitleRecord(label, ogr))
    items = {row[0]: row[1] for row in files.rows("referentiel_activite", "code_ogr", "libelle_activite")}
    items |= {row[0]: row[1] for row in files.rows("referentiel_competence", "code_ogr", "libelle_competence")}
    environments = {
        ogr: (V3_ENVIRONMENT_FIELDS.get(kind, "environment_conditions"), label)
        for ogr, label, kind in files.rows(
            "referentiel_env_travail", "code_ogr", "libelle_env_travail", "libelle_type_section_env_trav"
        )
    }
    for code, ogr, rubric in files.rows("liens_rome_referentiels", "code_rome", "code_ogr", "code_ref_rubrique"):
        if rubric in V3_RUBRIC_FIELDS:
            drafts.add(code, V3_RUBRIC_FIELDS[rubric], items.get(ogr, ""))
        elif rubric == "5" and ogr in environments:
            drafts.add(code, *environments[ogr])
    return drafts


def _read_v4(
    files: ExportFiles, labels: Mapping[str, str], domains: Mapping[str, str], fold: Mapping[str, str]
) -> Drafts:
    names = _folded_labels(labels, fold) if fold else labels
    drafts = Drafts(names, domains)
    for code, label in labels.items():
        drafts.add(fold.get(code, code), "title", label)
    for job in _jobs(files, labels, fold, names) if fold else ():
        drafts.add_job(fold.get(job.code, job.code), job)
    _add_prose(drafts, files, fold)
    for code, parent, label, ogr in files.rows(
        "referentiel_appellation", "code_rome", "code_rome_parent", "libelle_appellation_long", "code_ogr"
    ):
        # A job title folds by its own parent: its category's parent is wrong for 7% of them.
        drafts.add_job_title((parent or fold.get(code, code)) if fold else code, JobTitleRecord(label, ogr))
    items = {row[0]: row[1] for row in files.rows("item", "code_ogr", "libelle")}
    contexts = {
        ogr: (V4_CONTEXT_FIELDS.get(kind, "environment_conditions"), label)
        for ogr, label, kind in files.rows(
            "referentiel_contexte_travail", "code_ogr", "libelle_cont_travail", "libelle_type_cont_trav"
        )
    }
    for code, ogr, block, rubric in files.rows(
        "liens_rome_referentiels", "code_rome", "code_ogr", "code_compo_bloc", "code_rubrique"
    ):
        home = fold.get(code, code)
        # 4.0 has no basic/specific split: what a folded child brings stands for the specific part.
        scope = "basic" if home == code else "specific"
        if block == "5" and rubric in ("1", "3"):
            drafts.add(home, f"{scope}_{'activities' if rubric == '1' else 'knowledge'}", items.get(ogr, ""))
        elif block == "6" and ogr in contexts:
            drafts.add(home, *contexts[ogr])
    if files.has("arborescence_secteur_activite"):
        for code, *sectors in files.rows(
            "arborescence_secteur_activite", "code_rome", "libelle_sect_activite", "libelle_ss_sect_activite"
        ):
            drafts.add(fold.get(code, code), "sectors", *sectors)
    return drafts


def _jobs(
    files: ExportFiles, labels: Mapping[str, str], fold: Mapping[str, str], families: Mapping[str, str]
) -> list[JobRecord]:
    """Within a family, its own trade comes first.

    That is the job that took the family's code, unless it is not named after the family and another has twice its job
    titles: the roofers' code went to solar installers.
    """
    definitions, titles, sizes = defaultdict(list), defaultdict(list), Counter[str]()
    for code, kind, text in files.rows("texte", "code_rome", "libelle_type_texte", "libelle_texte"):
        if kind == "definition":
            definitions[code].append(text)
    for code, parent, label, ogr in files.rows(
        "referentiel_appellation", "code_rome", "code_rome_parent", "libelle_appellation_long", "code_ogr"
    ):
        titles[code].append(JobTitleRecord(label, ogr))
        if parent in ("", fold.get(code)):
            sizes[code] += 2 if fold.get(code) == code else 1
    namesakes = {code for code, name in families.items() if _share_a_root(name, labels.get(code, ""))}
    ordered = sorted(labels, key=lambda code: (code not in namesakes, -sizes[code], fold.get(code) == code, code))
    return [JobRecord(code, labels[code], tuple(definitions[code]), tuple(titles[code])) for code in ordered]


def _share_a_root(family: str, job: str) -> bool:
    roots = tuple(word[:ROOT_LETTERS] for word in title_words(family))
    return any(word.startswith(roots) for word in title_words(job))


def _folded_labels(labels: Mapping[str, str], fold: Mapping[str, str]) -> dict[str, str]:
    """In 4.0 a parent's code names only one of its jobs, so the family keeps its v3 name."""
    family_names = {category.code: category.label for category in read_starter().categories}
    return {parent: family_names.get(parent) or labels.get(parent, parent) for parent in set(fold.values())}


def _add_prose(drafts: Drafts, files: ExportFiles, fold: Mapping[str, str]) -> None:
    rows = files.rows("texte", "code_rome", "libelle_type_texte", "libelle_texte")
    # A parent's own sentences come before its children's.
    for code, kind, text in sorted(rows, key=lambda row: fold.get(row[0], row[0]) != row[0]):
        if kind in PROSE_FIELDS:
            drafts.add(fold.get(code, code), PROSE_FIELDS[kind], text)
