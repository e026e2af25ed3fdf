import pytest

from matching.decisions import open_matching
from matching.taxonomies import store_taxonomy
from tests.factories import finish_runs
from tests.matching.samples import SOURCE, TARGET


@pytest.fixture
def matching(person):
    """SOURCE onto TARGET, prepared, with no decision and no other case."""
    author = person("annotator")
    opened = open_matching(store_taxonomy("Ours", SOURCE, author), store_taxonomy("Theirs", TARGET, author), author)
    finish_runs()
    return opened
