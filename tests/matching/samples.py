"""Model-written taxonomies."""

import csv
import io

from matching.files.items import Item


def items(text):
    rows = (line.strip().split(" | ") for line in text.strip().splitlines())
    return [Item(code, label, tuple(ancestors)) for code, label, *ancestors in rows]


SOURCE = items("""
    S1 | Comptabilité générale | Finance
    S2 | Zythologue | Caves
    S3 | Zythologue adjoint | Caves
    S4 | Pose de carrelage et de parquet | Chantiers
    S5 | Web developer | Tech
    S6 | ??? | ***
""")
TARGET = items("""
    T1 | Comptabilité générale | Finance
    T2 | Contrôle de gestion | Finance
    T3 | Développeur web | Informatique
    T4 | Réseaux | Informatique
    T5 | Pose de carrelage | Bâtiment
    T6 | Pose de parquet | Bâtiment
    T7 | Brasseur | Métiers de bouche
    T8 | Vendeur en épicerie | Métiers de bouche
""")


def as_csv(taxonomy):
    text = io.StringIO()
    rows = [(item.code, item.label, *item.ancestors) for item in taxonomy]
    csv.writer(text).writerows([("code", "label", "parent_label"), *rows])
    return text.getvalue().encode()
