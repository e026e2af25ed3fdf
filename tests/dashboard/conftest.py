import pytest

from categorizer.threshold import change_policy
from tests.factories import JOBS, make_offer, record_decision


@pytest.fixture
def audited(edition, person):
    """audited(right=3, wrong=1) assigns bakers' offers, draws them all for audit and has them reviewed."""
    change_policy(mode="manual", manual_threshold=0.0, uncertified_audit_share=1.0)

    def review(right=0, wrong=0):
        for code in ["D1102"] * right + ["D1104"] * wrong:
            record_decision(make_offer(JOBS["D1102"]).pk, [code], user=person("annotator"))

    return review
