from ontology.lexicon import known_parents, read_lexicon
from ontology.starter import read_starter


def test_every_job_of_the_rome_has_titles_and_duties_in_both_languages():
    lexicon = read_lexicon()
    assert set(lexicon) == {*known_parents(), *(category.code for category in read_starter().categories)}
    assert all(wording.titles and wording.duties for job in lexicon.values() for wording in (job.french, job.english))


def test_the_starter_takes_its_job_titles_from_the_lexicon():
    roofers = next(category for category in read_starter().categories if category.code == "F1610")
    assert set(read_lexicon()["F1619"].french.titles) <= {title.label for title in roofers.job_titles}
