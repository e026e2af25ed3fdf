"""Any number of offers, recombined from a few thousand, with no two titles or texts alike."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path

SYLLABLES = ["".join(pair) for pair in product("bcdfglmnprstv", ["a", "e", "i", "o", "u", "an", "ou", "ier"])]
INVENTED_WORDS = 4  # in each text: names and typos, which no cache of stems has seen


def invent_offers(models: Sequence[Path], seed: int = 0) -> Iterator[dict[str, str]]:
    """Each has a model's title, with an invented place, and as many sentences, mostly from offers of its category."""
    chance = random.Random(seed)
    originals = [json.loads(line) for path in models for line in path.read_text().splitlines()]
    sentences = [re.split(r"(?<=[.;!\n])\s+", offer["description"] or "") for offer in originals]
    everything, by_code = [], defaultdict(list)
    for offer, own in zip(originals, sentences, strict=True):
        everything += own
        by_code[offer["rome_code"]] += own

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=3))

    while True:
        position = chance.randrange(len(originals))
        original, count = originals[position], len(sentences[position])
        parts = chance.choices(by_code[original["rome_code"]], k=count - count // 4)
        parts += [*chance.choices(everything, k=count // 4), *(word() for _ in range(INVENTED_WORDS))]
        chance.shuffle(parts)
        yield {
            "id": f"{chance.getrandbits(64):016x}",
            "title": f"{original['title']} - {word().title()}",
            "description": " ".join(parts),
            "profile": original.get("profile") or "",
            "company_description": original.get("company_description") or "",
        }


def write_offers(path: Path, offers: Iterator[dict[str, str]], count: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(offer, ensure_ascii=False) + "\n" for offer in islice(offers, count))
    return path
