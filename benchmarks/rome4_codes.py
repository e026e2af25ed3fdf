"""Accuracy of `rome4_code` at each level, with the default model, and the cost of naming the job title."""

import json
import time

from benchmarks.ranker_data import parser, read_edition
from categorizer.answers import Answerer
from offers.records import OFFER_FIELDS, OfferText


def main() -> None:
    shared = parser(__doc__).parse_args().shared
    rows = list(map(json.loads, (shared / "judged/boards_test.jsonl").read_bytes().splitlines()))
    offers = [(row["id"], OfferText(*(row.get(field) or "" for field in OFFER_FIELDS))) for row in rows]
    print("| Level | `rome4_code` | `parent_code` | Job title, µs an offer |\n|---|---|---|---|")
    for level in ("parent", "fine"):
        answerer = Answerer.untrained(read_edition(shared, "v461", level), 0.9)
        answers = answerer.answer(offers)
        started = time.process_time()
        for answer in answers:
            answerer.jobs.fields(answer["code"], answer["title"], [answer["rome4_code"] or ""])
        cost = 1e6 * (time.process_time() - started) / len(rows)
        pairs = list(zip(answers, rows, strict=True))
        jobs = sum(answer["rome4_code"] in row["accepted"] for answer, row in pairs) / len(rows)
        parents = sum(answer["parent_code"] in row["accepted_parents"] for answer, row in pairs) / len(rows)
        print(f"| {level} | {jobs:.3f} | {parents:.3f} | {cost:.0f} |")


if __name__ == "__main__":
    main()
