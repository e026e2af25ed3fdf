from dashboard.alerts import watch_audits
from dashboard.statistics import headline

WARNING = "Audited precision is under target"


def test_a_shortfall_that_chance_explains_warns_nobody(audited, client_as, mailoutbox):
    admin = client_as("admin")
    audited(right=8, wrong=2)
    watch_audits()
    assert headline().audited_precision == 0.8
    assert WARNING not in admin.get("/dashboard/").text
    assert mailoutbox == []


def test_a_significant_shortfall_shows_and_is_mailed_to_admins_once_per_episode(audited, client_as, mailoutbox):
    admin = client_as("admin")
    audited(right=3, wrong=4)
    watch_audits()
    watch_audits()
    assert WARNING in admin.get("/dashboard/").text
    (mail,) = mailoutbox
    assert mail.to == ["admin@example.com"]
    assert "confirmed 3 of the last 7" in mail.body
    assert "ont confirmé 3 des 7" in mail.body

    audited(right=25)
    watch_audits()
    assert WARNING not in admin.get("/dashboard/").text
    audited(wrong=6)
    watch_audits()
    assert len(mailoutbox) == 2
