import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lists import thesaurus_of

from wordkin.core.errors import OptionError
from wordkin.thesaurus.filters import Filter, word_key, word_keys

words = st.sampled_from("abcde")
scores = st.sampled_from([0.1, 0.3, 0.7])


@settings(derandomize=True, deadline=None)
@given(
    st.dictionaries(words, st.dictionaries(words, scores), min_size=1),
    st.none() | st.integers(1, 4),
    st.booleans(),
    st.none() | scores,
    st.none() | st.sets(words),
)
def test_a_filter_keeps_what_its_definition_does(lists, k, mutual, floor, chosen):
    first = {word: list(listed)[:k] for word, listed in lists.items()}
    expected = [
        (word, other)
        for word in lists
        for other in first[word]
        if (not mutual or word in first.get(other, ()))
        and lists[word][other] >= (floor or 0)
        and (chosen is None or word in chosen)
    ]
    thesaurus = thesaurus_of(lists)
    pairs = Filter(k=k, mutual=mutual, min_score=floor, words=chosen).pairs(thesaurus)
    assert thesaurus.lists.to_frame(pairs).select("word", "neighbor").rows() == expected


def test_distances_take_a_ceiling_and_not_a_floor():
    thesaurus = thesaurus_of({"a": {"b": 0.1, "c": 0.3, "d": 0.7}}, is_distance=True)
    assert Filter(max_score=0.3).pairs(thesaurus)["rank"].to_list() == [1, 2]
    with pytest.raises(OptionError, match="--max-score"):
        Filter(min_score=0.3).pairs(thesaurus)


@pytest.mark.parametrize("choice", [{"k": 0}, {"min_score": float("nan")}, {"pos": "NUON"}])
def test_a_faulty_filter_is_refused(choice):
    with pytest.raises(OptionError):
        Filter(**choice).pairs(thesaurus_of({"a": "b"}))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text("aZ`'-~ \n\té’İΣ\u00ad\u00a0")))
def test_a_column_has_the_keys_of_its_words(words):
    assert word_keys(pl.Series(words, dtype=pl.String)).to_list() == list(map(word_key, words))
