import pytest

from romulus.templatetags.romulus import chance


@pytest.mark.parametrize(
    ("estimate", "digits", "shown"),
    [(0.9999, 0, "99%"), (0.9999, 1, "99.9%"), (0.5, 0, "50%"), (0, 0, "0%"), (None, 0, "–")],
)
def test_an_estimate_is_never_shown_as_a_certainty(estimate, digits, shown):
    assert chance(estimate, digits) == shown
