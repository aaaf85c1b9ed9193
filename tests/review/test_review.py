import csv
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lists import thesaurus_of

from wordkin.core.errors import InputError, OptionError, WordkinError
from wordkin.exchange.export import export
from wordkin.review.decisions import DECISIONS, Decision
from wordkin.review.review import Review
from wordkin.thesaurus.filters import word_key

DECIDED = [Decision("café", "bar", "accept"), Decision("hot", "cold", "reject")]


def review_of(tmp_path, content):
    path = tmp_path / "review.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Review(path)


@pytest.mark.parametrize(
    "content",
    [
        "word,neighbor,decision\ncafé,bar,accept\ncafé,pub,\nhot,cold,reject\n",
        "Decision;Neighbour;Word\r\nAccepted ;bar;café\r\n;;\r\nNO;cold;hot",
        "Our review\n\n,word,neighbor,decision\n,café,bar,yes\n,hot,cold,reject\n",
        "word\tneighbor\tdecision\ncafé\tbar\taccept\nhot\tcold\treject\n".encode("utf-16"),
        "word,neighbor,decision\ncafé,bar,accept\nhot,cold,reject\n".encode("cp1252"),
        "word,neighbor,decision,why\ncafé,bar,accept,a;b\nhot,cold,reject,c;d\nbar,café,accept\n",
        "café,bar,accept\nhot,cold,reject\n",
        "word neighbor decision\ncafé bar accept\nhot cold reject\n",
    ],
)
def test_any_way_of_saving_the_file_can_be_read_and_added_to(tmp_path, content):
    review = review_of(tmp_path, content)
    assert review.decisions() == DECIDED
    review.decide("pick up", "lift", "One way")
    assert review.decisions() == [*DECIDED, Decision("pick up", "lift", "one-way")]
    review.undo("COLD", "hot")
    assert [decision.word for decision in review.decisions()] == ["café", "pick up"]


def test_a_change_leaves_all_else_as_it_was_typed(tmp_path):
    before = (
        "# Checked in May\nword;neighbor;decision;Who’s  view\n"
        'sofa;couch;accept;"two\nlines;  here"\nhot;cold;;"Ann\nsaid ""no"""\n\nbank;shore;;=1+1\n'
    )
    review = review_of(tmp_path, before)
    review.decide("hot", "cold", "reject")
    after = before.replace("hot;cold;;", "hot;cold;reject;")
    assert review.path.read_bytes() == after.encode()
    review.undo("cold", "hot")
    assert review.path.read_bytes() == before.encode()


def test_a_new_file_has_a_header_and_no_formulas(tmp_path):
    review = Review(tmp_path / "new" / "review.csv")
    review.undo("a", "b")
    assert review.decisions() == []
    assert not review.path.exists()
    review.decide("=)", "+1", "accept", note="@ann")
    with review.path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            [
                "word",
                "neighbor",
                "decision",
                "note",
                "pos",
                "score",
                "kind",
                "confidence",
                "reasons",
            ],
            ["'=)", "'+1", "accept", "'@ann", "", "", "", "", ""],
        ]
    assert review.decisions() == [Decision("=)", "+1", "accept", "@ann")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,neighbor,decision\na,b,accept\nB,a,reject\n", "line 3.*accept on line 2"),
        ("word,neighbor,score\na,b,1\n", "no column named decision"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        review_of(tmp_path, content).decisions()


def test_no_export_holds_a_pair_whose_decision_is_unclear(tmp_path, capfd):
    review = review_of(tmp_path, "word,neighbor,decision\nhot,cold,rejcet\n")
    export(thesaurus_of({"hot": "cold warm"}), to="solr", review=review, unreviewed=True)
    assert capfd.readouterr().out == "hot => hot, warm\n"


def test_a_bad_cell_is_named_and_the_other_rows_count(tmp_path, caplog):
    rows = 'a,b,yes,"one\n\n# two"\n,,,a note\nc,d,maybe\ne,,accept\n'
    review = review_of(tmp_path, f"word,neighbor,decision,note\n{rows}")
    assert review.decisions() == [Decision("a", "b", "accept", "one # two")]
    assert "line 6: 'maybe' is not a decision" in caplog.text
    assert "line 7: no neighbor" in caplog.text
    review.decide("d", "c", "reject")
    assert review.path.read_text().endswith(rows.replace("c,d,maybe", "d,c,reject"))


@pytest.mark.parametrize(
    ("encoding", "note"),
    [("cp1251", "почти одно и то же"), ("mac_roman", "café, thé"), ("utf-16-be", "où ? Ь")],
)
def test_notes_keep_their_bytes_in_any_encoding(tmp_path, encoding, note):
    before = f'word,neighbor,decision,note\r\na,b,,"{note}"\r\nc,d,no,"{note}"\r\n'
    review = review_of(tmp_path, before.encode(encoding))
    review.decide("a", "b", "accept")
    review.decide("e", "f", "reject")
    after = before.replace("a,b,", "a,b,accept") + "e,f,reject,\r\n"
    assert review.path.read_bytes() == after.encode(encoding)
    review.decide("犬", "dog", "accept")
    assert review.path.read_bytes().startswith(after.encode(encoding))
    assert Review(shutil.copy(review.path, tmp_path / "copy.csv")).state("dog", "犬") == "accept"


@pytest.mark.parametrize(
    ("encoding", "word", "note"),
    [("cp1251", "лошадь", "почти одно и то же"), ("mac_roman", "crème", "très proche, à vérifier")],
)
def test_a_legacy_encoding_is_read_rightly_and_kept(tmp_path, encoding, word, note):
    plain = "".join(f"word{n},other{n},reject,\n" for n in range(2000))
    before = f'word,neighbor,decision,note\n{plain}{word},b,accept,"{note}"\n'
    review = review_of(tmp_path, before.encode(encoding))
    assert review.state(word, "b") == "accept"
    review.decide(word, "b", "reject")
    assert review.path.read_bytes().decode(encoding) == before.replace("accept", "reject")


def test_an_ascii_file_is_marked_as_utf8_when_it_needs_to_be(tmp_path):
    review = review_of(tmp_path, "word,neighbor,decision\na,b,\n")
    review.decide("café", "bar", "accept")
    review.decide("a", "b", "reject")
    expected = "word,neighbor,decision\na,b,reject\ncafé,bar,accept\n"
    assert review.path.read_bytes() == expected.encode("utf-8-sig")


def test_a_row_keeps_its_capitals_and_its_part_of_speech(tmp_path):
    review = review_of(tmp_path, "word,neighbor,decision,pos\nNO,nitric oxide,,noun\n")
    review.decide("nitric oxide", "no", "one-way", pos="VERB")
    review.decide("lead", "Pb", "accept", pos="NOUN")
    assert review.decisions() == [
        Decision("nitric oxide", "NO", "one-way", "", "NOUN"),
        Decision("lead", "Pb", "accept", "", "NOUN"),
    ]


def test_deciding_settles_a_contradiction(tmp_path):
    review = review_of(tmp_path, "word,neighbor,decision\na,b,accept\nb,a,reject\n")
    review.decide("b", "a", "one-way")
    assert review.decisions() == [Decision("b", "a", "one-way")]


@pytest.mark.parametrize("arguments", [("a", "b", "maybe"), ("a", " ", "yes"), ("a", "A", "yes")])
def test_a_faulty_decision_writes_nothing(tmp_path, arguments):
    with pytest.raises(OptionError):
        Review(tmp_path / "review.csv").decide(*arguments)
    assert not list(tmp_path.iterdir())


def test_candidates_are_undecided_pairs_once_each_and_frequent_first(tmp_path):
    lists = {"sofa": "couch bed Sofa", "couch": "sofa bed", "bed": "cot couch sofa"}
    thesaurus = thesaurus_of(lists, counts={"bed": 9, "sofa": 5, "couch": 2})
    review = Review(tmp_path / "review.csv")

    def candidates(**filters):
        return review.candidates(thesaurus, **filters).select("word", "neighbor").rows()

    review.decide("gone", "bed", "reject")
    assert candidates() == [("bed", "cot"), ("bed", "couch"), ("bed", "sofa"), ("sofa", "couch")]
    review.decide("Couch", "bed", "one-way")
    assert candidates() == [("bed", "cot"), ("bed", "sofa"), ("sofa", "couch")]
    assert candidates(k=1, mutual=True) == [("sofa", "couch")]
    assert candidates(words=["SOFA"]) == [("sofa", "couch"), ("sofa", "bed")]


def test_threads_and_processes_lose_none_of_each_others_decisions(tmp_path):
    path = tmp_path / "review.csv"
    script = (
        "import sys, wordkin\nreview = wordkin.Review(sys.argv[1])\nprint(flush=True)\n"
        "for n in range(20): review.decide('process', f'w{n}', 'accept')"
    )
    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda n: Review(path).decide("thread", f"w{n}", "reject"), range(20)))
    assert len(Review(path).decisions()) == 40


words = st.text("ab#\"',;|=-1 é", min_size=1, max_size=3).filter(str.strip)
steps = st.tuples(words, words, st.sampled_from([*DECISIONS, None]))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(steps, max_size=6), st.sampled_from(",;\t"))
def test_the_file_holds_the_last_decision_on_each_pair(tmp_path_factory, steps, separator):
    header = separator.join(["word", "neighbor", "decision"])
    review, expected = review_of(tmp_path_factory.mktemp("review"), header), {}
    for word, neighbor, decision in steps:
        pair = frozenset(keys := (word_key(word), word_key(neighbor)))
        if decision is None:
            review.undo(neighbor, word)
            expected.pop(pair, None)
        elif len(pair) == 2:
            review.decide(word, neighbor, decision)
            expected[pair] = Decision(*keys, decision)
    copy = Review(shutil.copy(review.path, review.path.with_name("copy.csv")))
    assert set(review.decisions()) == set(copy.decisions()) == set(expected.values())


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'ab,;\t"\n\r# \0', "word", "neighbor", "decision", "accept"])))
def test_any_file_takes_a_decision_or_is_refused_untouched(tmp_path_factory, pieces):
    review = review_of(tmp_path_factory.mktemp("review"), "".join(pieces))
    try:
        before = review.decisions()
        review.decide("x", "y z", "accept")
    except WordkinError:
        assert review.path.read_bytes() == "".join(pieces).encode()
    else:
        copy = Review(shutil.copy(review.path, review.path.with_name("copy.csv")))
        assert review.decisions() == copy.decisions() == [*before, Decision("x", "y z", "accept")]
