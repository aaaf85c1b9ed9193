from collections import Counter

import polars as pl
import pytest
from corpora import conllu, write_prose
from hypothesis import given, settings
from hypothesis import strategies as st

import wordkin as wk
from wordkin.counting import merge
from wordkin.counting.contexts import CONTEXTS
from wordkin.counting.counts import view_of


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    path = tmp_path_factory.mktemp("contexts") / "corpus.conllu"

    def count(*sentences, contexts="syntax", **options):
        path.write_text(conllu(*sentences), encoding="utf-8")
        frame = wk.count(wk.read_corpus(path), contexts, **options).to_frame()
        return {
            row[:3]: row[3] for row in frame.select("word", "relation", "context", "count").rows()
        }

    return count


def from_heads(triples):
    return {" ".join(t) for t in triples if not t[1].endswith("-of") or t[1] == "prep-of"}


# Each sentence with UD's labels, then with spaCy's, and its links.
SCHEMES = {
    "preposition": (
        "pilot/NOUN/2/nsubj drive/VERB/0/root to/ADP/4/case station/NOUN/2/obl ./PUNCT/2/punct",
        "pilot/NOUN/2/nsubj drive/VERB/0/ROOT to/ADP/2/prep station/NOUN/3/pobj ./PUNCT/2/punct",
        {"drive subject pilot", "drive prep-to station"},
    ),
    "passive": (
        "car/NOUN/2/nsubj:pass drive/VERB/0/root by/ADP/4/case pilot/NOUN/2/obl:agent",
        "car/NOUN/2/nsubjpass drive/VERB/0/ROOT by/ADP/2/agent pilot/NOUN/3/pobj",
        {"drive object car", "drive subject pilot"},
    ),
    "particle": (
        "pick/VERB/0/root parcel/NOUN/1/obj up/ADP/1/compound:prt",
        "pick/VERB/0/ROOT parcel/NOUN/1/dobj up/ADP/1/prt",
        {"pick up object parcel"},
    ),
    "conjuncts": (
        "eat/VERB/0/root fig/NOUN/1/obj pear/NOUN/2/conj and/CCONJ/5/cc nut/NOUN/2/conj",
        "eat/VERB/0/ROOT fig/NOUN/1/dobj pear/NOUN/2/conj and/CCONJ/3/cc nut/NOUN/3/conj",
        {f"eat object {food}" for food in ("fig", "pear", "nut")}
        | {
            f"{a} and/or {b}"
            for a in ("fig", "pear", "nut")
            for b in ("fig", "pear", "nut")
            if a != b
        },
    ),
    "conjoined verbs": (
        "cook/NOUN/2/nsubj wash/VERB/0/root pan/NOUN/2/obj and/CCONJ/5/cc sing/VERB/2/conj",
        "cook/NOUN/2/nsubj wash/VERB/0/ROOT pan/NOUN/2/dobj and/CCONJ/2/cc sing/VERB/2/conj",
        {
            "wash subject cook",
            "sing subject cook",
            "wash object pan",
            "wash and/or sing",
            "sing and/or wash",
        },
    ),
    "conjoined prepositions": (
        "go/VERB/0/root to/ADP/3/case town/NOUN/1/obl by/ADP/5/case bus/NOUN/3/conj",
        "go/VERB/0/ROOT to/ADP/1/prep town/NOUN/2/pobj by/ADP/2/conj bus/NOUN/4/pobj",
        {"go prep-to town", "go prep-by bus", "town and/or bus", "bus and/or town"},
    ),
    "two prepositions": (
        "run/VERB/0/root out/ADP/4/case of/ADP/4/case house/NOUN/1/obl",
        "run/VERB/0/ROOT out/ADP/1/prep of/ADP/2/prep house/NOUN/3/pobj",
        {"run prep-of house"},
    ),
    "copula": (
        "soup/NOUN/3/nsubj be/AUX/3/cop hot/ADJ/0/root",
        "soup/NOUN/2/nsubj be/AUX/0/ROOT hot/ADJ/2/acomp",
        {"hot subject soup", "hot copula be"},
    ),
    "infinitive": (
        "want/VERB/0/root to/PART/3/mark eat/VERB/1/xcomp",
        "want/VERB/0/ROOT to/PART/3/aux eat/VERB/1/xcomp",
        {"want complement eat", "eat marker to"},
    ),
    "relative clause": (
        "clerk/NOUN/0/root who/PRON/3/nsubj leave/VERB/1/acl:relcl",
        "clerk/NOUN/0/ROOT who/PRON/3/nsubj leave/VERB/1/relcl",
        {"clerk modifying-clause leave", "leave subject clerk"},
    ),
    "name": (
        "visit/VERB/0/root New/PROPN/1/obj York/PROPN/2/flat",
        "visit/VERB/0/ROOT New/PROPN/3/compound York/PROPN/1/dobj",
        {"visit object New York"},
    ),
}


@pytest.mark.parametrize("case", SCHEMES)
def test_both_label_schemes_give_the_same_links(counted, case):
    universal, spacy, links = SCHEMES[case]
    assert counted(universal) == counted(spacy)
    assert from_heads(counted(universal)) == links


SENTENCE = (
    "she/PRON/3/nsubj often/ADV/3/advmod put/VERB/0/root the/DET/6/det old/ADJ/6/amod "
    "cup/NOUN/3/obj and/CCONJ/8/cc jug/NOUN/6/conj on/ADP/10/case shelf/NOUN/3/obl"
)


def test_a_link_gives_a_context_to_each_end(counted):
    triples = counted(SENTENCE)
    assert triples["put", "prep-on", "shelf"] == triples["shelf", "prep-on-of", "put"] == 1


def test_the_papers_keep_only_their_own_links(counted):
    of_nouns = {"put object cup", "put object jug", "put prep-on shelf"}
    assert set(map(" ".join, counted(SENTENCE, contexts="verb-noun"))) == of_nouns
    found = from_heads(counted(SENTENCE, contexts="cocompositional"))
    assert found == of_nouns | {"put subject she", "cup adjective old"}


def test_the_function_window_keeps_places_and_hears_only_function_words(counted):
    found = {t[1:] for t in counted(SENTENCE, contexts="function-window") if t[0] == "cup"}
    assert found == {("preceded-by-2", "the"), ("followed-by-1", "and")}


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(["a", "b", "c", "the", "."]), max_size=7), max_size=4),
    st.integers(1, 3),
    st.booleans(),
)
def test_windows_equal_a_loop(counted, sentences, size, ordered):
    sentences = [["a", "b"], *filter(None, sentences)]
    expected = Counter()
    for sentence in sentences:
        content = [word for word in sentence if word in "abc"]
        for at, word in enumerate(content):
            for other in range(max(0, at - size), min(len(content), at + size + 1)):
                side = f"{'followed' if other > at else 'preceded'}-by-{abs(other - at)}"
                expected[word, side if ordered else "near", content[other]] += other != at
    tags = {"the": "DET", ".": "PUNCT"}
    lines = (" ".join(f"{w}/{tags.get(w, 'NOUN')}/_/_" for w in words) for words in sentences)
    assert counted(*lines, contexts=f"{'ordered-' * ordered}window({size})") == +expected


def test_a_long_list_costs_no_more_than_its_length(counted):
    listed = " ".join(["w/NOUN/0/root", *(f"w{n}/NOUN/1/conj" for n in range(3000))])
    assert len(counted(listed)) < 17 * 3000


@pytest.mark.parametrize("kind", list(CONTEXTS))
def test_counts_do_not_depend_on_shards_threads_or_ranges(tmp_path, monkeypatch, kind):
    wk.write_conllu(wk.read_corpus(write_prose(tmp_path / "raw", 3, 40)), tmp_path / "all.conllu")
    whole = wk.count(wk.read_corpus(tmp_path / "all.conllu"), kind, threads=1)
    monkeypatch.setattr(merge, "FAN_IN", 3)
    monkeypatch.setattr(merge, "GROUP", 2)
    monkeypatch.setattr(merge, "RANGE_PAIRS", 32)
    monkeypatch.setattr(merge, "_SAMPLES_PER_RANGE", 4)
    pieces = wk.count(wk.read_corpus(tmp_path / "all.conllu", shard_bytes=4000), kind, threads=3)
    assert max(map(len, view_of(pieces).files.pairs[kind].by_tag.values())) > 1
    assert pieces.to_frame().equals(whole.to_frame())
    for options in ({"weighting": "llr(by=relation, smoothing=0.75)"}, {"select": "top(3)"}):
        a, b = (wk.search(wk.weigh(counts, **options)) for counts in (whole, pieces))
        assert a.to_frame().equals(b.to_frame())


def test_in_untagged_text_frequent_forms_stand_in_for_function_words(tmp_path):
    (tmp_path / "a.txt").write_text("De kat zag de hond. " + "De de de. " * 9, encoding="utf-8")
    frame = wk.count(wk.read_corpus(tmp_path, lang="nl", parser="none"), "window(1)").to_frame()
    assert frame.filter(word="zag")["context"].to_list() == ["hond", "kat"]
    # They have windows of their own, in which only the other words take places.
    assert frame.filter(word="de")["context"].to_list() == ["hond", "kat", "zag"]
    frames = wk.count(
        wk.read_corpus(tmp_path, lang="nl", parser="none"), "function-window(1)"
    ).to_frame()
    assert set(frames["context"]) == {"de"}
    assert set(frame["pos"]) == {"_"}


def test_syntax_without_trees_names_the_way_out(tmp_path):
    (tmp_path / "a.txt").write_text("De kat zag de hond.", encoding="utf-8")
    with pytest.raises(wk.InputError, match="--contexts window"):
        wk.count(wk.read_corpus(tmp_path, lang="nl", parser="none"), "syntax")


def test_cuts_keep_the_most_frequent_words_of_each_part_of_speech(tmp_path):
    counts = wk.count(wk.read_corpus(write_prose(tmp_path)))
    top = counts.words.group_by("pos", maintain_order=True).head(2)
    assert sorted(counts.cut(max_words=2).words["word"]) == sorted(top["word"])
    assert counts.cut(pos="noun", words=["Kettle", "boil"]).words["word"].to_list() == ["kettle"]
    with pytest.raises(wk.OptionError, match="min_count"):
        counts.cut(min_cont=2)
    assert counts.cut(min_count=60).words.equals(counts.words.filter(pl.col("count") >= 60))


def test_a_listed_term_is_an_entry_beside_its_head(counted):
    triples = counted(
        "reset/VERB/0/root old/ADJ/4/amod circuit/NOUN/4/compound breaker/NOUN/1/obj",
        "share/VERB/0/root point/NOUN/1/obj of/ADP/4/case view/NOUN/2/nmod",
        "close/VERB/0/root circuit/NOUN/1/obj",
        "breaker/NOUN/2/nsubj trip/VERB/0/root",
        terms=["Circuit breaker", "point of view", "view"],
    )
    assert {key for key in triples if "point of view" in key} == {
        ("point of view", "object-of", "share")
    }
    assert from_heads(triples) == {
        "Circuit breaker adjective old",
        "reset object breaker",
        "breaker adjective old",
        "breaker noun-modifier circuit",
        "share object point",
        "point prep-of view",
        "close object circuit",
        "trip subject breaker",
    }


def test_terms_are_discovered_and_found_in_any_inflection(tmp_path):
    write_prose(tmp_path)
    text = "The pilot repaired the circuit breakers. The driver washed a circuit breaker. " * 10
    (tmp_path / "terms.txt").write_text(text, encoding="utf-8")
    thesaurus = wk.build(tmp_path, terms="discover")
    entry = thesaurus.similar("Circuit Breakers")
    assert (entry.word, entry.pos, entry.count) == ("circuit breaker", "NOUN", 20)
    assert thesaurus.similar("circuit").count == thesaurus.similar("breaker").count == 20


def test_a_term_that_is_always_plural_is_found_in_the_singular(tmp_path):
    write_prose(tmp_path)
    (tmp_path / "terms.txt").write_text("The judge raised the interest rates. " * 20)
    assert wk.build(tmp_path, terms="discover").similar("interest rate").word == "interest rates"
    with pytest.raises(wk.UnknownWordError, match="--terms"):
        wk.build(tmp_path, terms="none").similar("interest rate")


@pytest.mark.parametrize("ordered", [False, True])
def test_adjacent_windows_keep_function_words(counted, ordered):
    counts = counted(SENTENCE, contexts=f"{'ordered-' * ordered}adjacent-window")
    sides = ["preceded-by-2", "preceded-by-1", "followed-by-1", "followed-by-2"]
    expected = zip(sides if ordered else ["near"] * 4, ["the", "old", "and", "jug"], strict=True)
    assert {t[1:] for t in counts if t[0] == "cup"} == set(expected)
