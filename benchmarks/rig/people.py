"""What people do, through the routes that their screens and systems call."""

from typing import Any
from uuid import uuid4

from benchmarks.rig.client import Client
from benchmarks.rig.waiting import wait_for


def next_review(client: Client, order: str = "oldest") -> dict[str, Any]:
    """Ask for the next offer as the reviewer screen does."""
    asked = {"count": 1, "holding": [], "order": order, "origin": None, "domain": ""}
    return client.post("/review/claim/", asked).json["cards"][0]


def decide(client: Client, card: dict[str, Any], code: str) -> None:
    answer = {"offer": card["id"], "text_hash": card["text_hash"], "codes": [code], "seconds": 3, "replaces": None}
    client.post("/review/decide/", answer | {"token": str(uuid4())})


def submit_offer(client: Client, offer: dict[str, str]) -> str:
    """Post one offer to the API, and return its status once it has been routed."""
    texts = {name: text for name, text in offer.items() if name != "id"}
    stored = client.post("/api/v1/offers/", texts | {"external_id": offer["id"]}).json

    def routed() -> str | None:
        status = client.get(f"/api/v1/offers/{stored['id']}/").json["status"]
        return None if status == "pending" else status

    return wait_for(routed, "a single offer to be routed")
