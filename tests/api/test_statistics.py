from tests.factories import make_offer, record_decision


def test_statistics_count_offers_the_queue_and_audits(admin, assign_all, person):
    make_offer()
    make_offer(audit=True)
    record_decision(make_offer(audit=True).pk, ["D1102"], user=person("annotator"))
    figures = admin.get("/api/v1/statistics/").json()
    assert (figures["offers"]["auto"], figures["offers"]["validated"], figures["queue_size"]) == (2, 1, 1)
    assert (figures["audited"], figures["audited_precision"], figures["validations"]) == (1, 1, 1)
