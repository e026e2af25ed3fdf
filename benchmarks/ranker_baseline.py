"""The baseline: scikit-learn's TF-IDF of title and description and a linear SVM, on offers and job titles."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from nltk.stem.snowball import FrenchStemmer
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer, strip_accents_unicode
from sklearn.svm import LinearSVC

from categorizer.engine import Example, Prediction, Suggestion
from offers.records import OfferText
from ontology.records import EditionRecord

_WORD = re.compile(r"\w\w+")
_snowball = FrenchStemmer()


@cache
def _stem(word: str) -> str:
    return strip_accents_unicode(_snowball.stem(word))


def _stems(text: str) -> list[str]:
    return list(map(_stem, _WORD.findall(text.lower())))


class Baseline:
    def __init__(self, edition: EditionRecord, examples: Sequence[Example]) -> None:
        pairs = [(example.text, example.codes[0]) for example in examples]
        pairs += [(OfferText(title.label), each.code) for each in edition.categories for title in each.job_titles]
        self.titles = TfidfVectorizer(analyzer=_stems, sublinear_tf=True)
        self.descriptions = TfidfVectorizer(analyzer=_stems, sublinear_tf=True, min_df=2)
        titles = self.titles.fit_transform([text.title for text, _ in pairs])
        descriptions = self.descriptions.fit_transform([text.description for text, _ in pairs])
        svm = LinearSVC(C=0.5, tol=0.01, random_state=0).fit(hstack([titles, descriptions]), [c for _, c in pairs])
        self.codes, self.intercepts = svm.classes_.tolist(), svm.intercept_
        # By term, or every product would copy them.
        self.weights = np.ascontiguousarray(svm.coef_.T)

    def scores(self, texts: Sequence[OfferText]) -> np.ndarray:
        titles = self.titles.transform([text.title for text in texts])
        descriptions = self.descriptions.transform([text.description for text in texts])
        return hstack([titles, descriptions], format="csr") @ self.weights + self.intercepts

    def predict(self, texts: Sequence[OfferText]) -> list[Prediction]:
        """Its Ĉ only grows with the first score's lead: it orders the answers, but is no probability."""
        predictions = []
        for scores in self.scores(texts):
            best = tuple(Suggestion(self.codes[at], "", scores[at]) for at in np.argsort(-scores)[:5])
            predictions.append(Prediction(best[0].code, float(np.tanh(best[0].score - best[1].score)), best))
        return predictions
