"""Validations for the engine's tests, all model-written."""

import json
import random

from categorizer.engine import Example
from fixtures import FOLDER
from offers.records import OFFER_FIELDS, OfferText
from tests.factories import JOBS, small_edition


def invented(count, seed=0):
    """Distinct offers of the small edition's categories, in turn."""
    draw, categories = random.Random(seed), small_edition().categories
    examples = []
    for key in range(count):
        category = categories[key % len(categories)]
        tasks = draw.sample(category.texts["basic_activities"], 3)
        text = OfferText(draw.choice(category.job_titles).label, ". ".join([*tasks, JOBS[category.code].description]))
        examples.append(Example(key, text, (category.code,), key))
    return examples


def samples():
    rows = map(json.loads, (FOLDER / "sample_offers.jsonl").read_bytes().splitlines())
    return [
        Example(key, OfferText(*(row.get(field, "") for field in OFFER_FIELDS)), (row["rome_code"],), key)
        for key, row in enumerate(rows)
        if row.get("rome_code")
    ]


def accuracy(predictions, examples):
    return sum(each.code in example.codes for each, example in zip(predictions, examples, strict=True)) / len(examples)
