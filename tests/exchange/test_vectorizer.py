import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks as checks

import wordkin as wk


@pytest.fixture(scope="module")
def texts(users_files):
    return (users_files / "my-texts/0-0.txt").read_text().split(". ")


@pytest.mark.parametrize(
    "check",
    [
        # The others feed an estimator numbers, so scikit-learn runs none on a text transformer.
        checks.check_estimator_cloneable,
        checks.check_estimator_repr,
        checks.check_estimator_tags_renamed,
        checks.check_valid_tag_types,
        checks.check_mixin_order,
        checks.check_no_attributes_set_in_init,
        checks.check_parameters_default_constructible,
        checks.check_do_not_raise_errors_in_init_or_set_params,
        checks.check_get_params_invariance,
        checks.check_set_params,
    ],
)
def test_it_passes_the_checks_that_apply_to_text(check):
    check("TextVectorizer", wk.TextVectorizer())


def test_a_grid_search_learns_from_the_texts_alone(texts):
    is_food = [any(word in text for word in ("hot", "salty")) for text in texts]
    model = make_pipeline(wk.TextVectorizer(), LogisticRegression(C=100))
    search = GridSearchCV(model, {"textvectorizer__dimensions": [1, 4]}, cv=2, error_score="raise")
    assert search.fit(texts, is_food).cv_results_["mean_test_score"][1] == 1
    assert search.predict(["Kettles!", "a rusty van"]).tolist() == [True, False]


def test_it_is_cloned_and_pickled_and_outlives_its_build(users_files, texts, tmp_path):
    folder = shutil.copytree(users_files / "my-thesaurus", tmp_path / "build")
    vectorizer = clone(wk.TextVectorizer(wk.load(folder), dimensions=3))
    with pytest.raises(NotFittedError):
        vectorizer.transform(texts)
    vectors = vectorizer.fit_transform(iter(texts))
    saved = pickle.dumps(wk.TextVectorizer(folder, dimensions=3).fit(texts))
    shutil.rmtree(folder)
    opened = pickle.loads(saved)
    np.testing.assert_array_equal(opened.transform(np.array(texts)), vectors)
    np.testing.assert_array_equal(opened.transform(texts[::-7]), vectors[::-7])
    frame = opened.set_output(transform="pandas").transform(pd.Series(texts))
    assert list(frame)[:4] == ["adj0", "adj1", "adj2", "noun0"]
    assert list(frame) == list(opened.get_feature_names_out())


def test_a_text_is_the_weighted_sum_of_its_words():
    space = wk.Space.from_matrix(np.diag([2.0, 3, 4]), ["tea", "New York", "é"], counts=[8, 1, 0])
    vectorizer = wk.TextVectorizer(wk.search(space)).fit(["x"])
    found = vectorizer.transform(["Tea, tea in new\nyork", "", "new", "york", "E\u0301"])
    expected = np.array([(1 + np.log(2)) * np.log(1 + 12 / 9), np.log(1 + 12 / 2), 0])
    np.testing.assert_allclose(found[0], expected / np.linalg.norm(expected), rtol=1e-6)
    assert found[1:].tolist() == [[0, 0, 0]] * 3 + [[0, 0, 1]]
    assert vectorizer.transform([]).shape == (0, 3)


@pytest.mark.parametrize("wrong", ["one text", ["a", None], [["a"]], pd.DataFrame({"a": ["b"]})])
def test_only_a_column_of_texts_is_taken(wrong):
    with pytest.raises(ValueError, match="one column of texts"):
        wk.TextVectorizer().fit(wrong)
