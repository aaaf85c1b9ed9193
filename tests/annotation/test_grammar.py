import re

import polars as pl
import pytest
from annotation.tables import assert_contract, links
from hypothesis import given, settings
from hypothesis import strategies as st

from wordkin.annotation.parsers import none, rules
from wordkin.core.errors import InputError
from wordkin.core.tokens import UPOS

TAG = {"a": "ADJ", "d": "DET", "n": "NOUN", "v": "VERB", ",": "PUNCT"}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("grammar") / "mine.rules"


def parse(file, grammar, text):
    """The links, other than dep, between words whose first letters give their tags."""
    file.write_text(grammar, encoding="utf-8")
    table = none("xx").annotate_tokens([text.split()], [0])
    table = table.with_columns(upos=pl.Series([TAG[word[0]] for word in text.split()], dtype=UPOS))
    table = rules("xx", grammar=str(file)).attach(table)
    assert_contract(table)
    return " ".join(sorted(link for link in links(table) if not link.startswith("dep")))


@pytest.mark.parametrize(
    ("grammar", "text", "expected"),
    [
        ("ADJ NOUN => amod(2,1)", "a1 a2 n a3", "amod(n,a1) amod(n,a2)"),
        ("NOUN NOUN => nmod(1, 2)  # from the right", "n1 n2 n3", "nmod(n1,n2) nmod(n2,n3)"),
        ("NOUN NOUN => conj(1,2)", "n1 n2 n3", "conj(n1,n2) conj(n1,n3)"),
        ("DET ADJ* NOUN => det(3,1) amod(3,2)", "d a1 a2 n", "amod(n,a1) amod(n,a2) det(n,d)"),
        ("DET ADJ? NOUN => det(3,1)", "d1 n1 d2 a n2 d3 a a n3", "det(n1,d1) det(n2,d2)"),
        ("VERB NOUN !VERB => obj(1,2)", "v1 n1 v2 n2", "obj(v2,n2)"),
        ("EDGE NOUN VERB => nsubj(3,2)", "n1 v1 n2 v2", "nsubj(v1,n1)"),
        ("VERB-obj NOUN => obj(1,2)", "v n1 n2", "obj(v,n1)"),
        ('Some = "N1"\n... ADJ\nVERB Some => obj(1,2)', "v n1 a n2", "obj(v,a) obj(v,n1)"),
        ("DET NOUN => known(2)\nNOUN+known VERB => nsubj(2,1)", "d n1 v n2 v", "nsubj(v,n1)"),
        ("DET => drop(1)\nVERB NOUN => obj(1,2)", "v d n", "obj(v,n)"),
        (
            "NOUN VERB => acl(1,2) keep(2)\nVERB NOUN => obj(1,2)\nNOUN VERB => nsubj(2,1)",
            "n1 v n2",
            "acl(n1,v) obj(v,n2)",
        ),
        (
            "repeat\nADJ NOUN => amod(2,1)\nDET NOUN => det(2,1)\nend",
            "a1 d a2 n",
            "amod(n,a1) amod(n,a2) det(n,d)",
        ),
        ("NOUN NOUN -> nmod(1,2)\nVERB NOUN -> obj(1,2)", "v n1 n2", "nmod(n1,n2) obj(v,n1)"),
        ("VERB NOUN -> obj(1,2)\nNOUN ADJ -> amod(1,2)", "v n a", "amod(n,a) obj(v,n)"),
        ("ADJ keep* NOUN -> amod(3,1)", "a1 a2 n", "amod(n,a1) amod(n,a2)"),
        ('VERB (NOUN|ADJ)-"a2" => obj(1,2)', "v n a1 a2", "obj(v,a1) obj(v,n)"),
        (
            'DET NOUN => det(2,1)\nVERB ["d1"|ADJ] => obj(1,2)',
            "v1 d1 n1 v2 d2 n2",
            "det(n1,d1) det(n2,d2) obj(v1,n1)",
        ),
        ("# nothing", "n , v", "punct(n,,)"),
    ],
)
def test_rules(file, grammar, text, expected):
    assert parse(file, grammar, text) == expected


def test_a_long_sentence_is_cut_at_punctuation(file):
    phrases = [f"a{i} a a a a a n{i}" for i in range(30)]
    found = parse(file, "ADJ NOUN => amod(2,1)", " , ".join(phrases))
    assert all(f"amod(n{i},a{i})" in found for i in range(30))


def test_a_grammar_can_extend_a_built_in_one(file):
    file.write_text('NOUN "galore" => amod(1,2)\ninclude en.rules\n', encoding="utf-8")
    parser = rules("en", grammar=str(file))
    assert links(parser.annotate(["We found books galore"])) >= {
        "amod(book,galore)",
        "obj(find,book)",
    }
    assert parser.fingerprint != rules("en").fingerprint


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ADJ NUON => amod(2,1)", "Did you mean 'NOUN'"),
        ("ADJ NOUN => amd(2,1)", "Did you mean 'amod'"),
        ("ADJ NOUN+sbj => amod(2,1)", "Unknown mark 'sbj'"),
        ("ADJ NOUN => amod(3,1)", "not among the rule's 2"),
        ("ADJ NOUN => amod", "Write an action"),
        ("ADJ NOUN", "terms => actions"),
        ('"of NOUN => case(2,1)', "Write a term"),
        ("ADJ* NOUN => amod(2,1)", "first term"),
        ("ADJ NOUN? => amod(2,1)", "A head must"),
        ("noun = NOUN", "A class has a name"),
        ("ADJ [det] => amod(2,1)", "Only tags"),
        ("repeat", "no end"),
        ("end", "Each repeat"),
        ("include mine.rules", "Cannot include"),
    ],
)
def test_a_fault_gets_its_file_and_line(file, line, message):
    file.write_text(f"# mine\nDET NOUN => det(2,1)\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=rf"mine\.rules, line 3: .*{message}"):
        rules("en", grammar=str(file))


def test_a_missing_grammar_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        rules("en", grammar=str(tmp_path / "absent"))


LETTERS = st.sampled_from("adnv")
WORDS = st.lists(LETTERS, min_size=1, max_size=12)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    LETTERS,
    st.lists(st.tuples(LETTERS, st.sampled_from(["", "?", "*"])), max_size=3),
    LETTERS,
    WORDS,
)
def test_a_rule_matches_as_a_regular_expression_does(file, first, middle, last, letters):
    """The last word of each match is linked to the first, and leaves the sentence."""
    pattern = re.compile(first + "".join(map("".join, middle)) + last)
    words, expected = [f"{letter}{i}" for i, letter in enumerate(letters)], set()
    terms = [TAG[first], *(TAG[letter] + quantity for letter, quantity in middle), TAG[last]]
    found = parse(file, f"{' '.join(terms)} => obj(1,{len(terms)})", " ".join(words))
    while ends := [
        end
        for end in range(len(words))
        for start in range(end)
        if pattern.fullmatch("".join(word[0] for word in words[start : end + 1]))
    ]:
        expected.add(words.pop(max(ends)))
    assert set(re.findall(r",(\w+)\)", found)) == expected


TERMS = st.sampled_from(["ANY", "NOUN", "!VERB", "keep", "VERB-obj|EDGE"])
ACTIONS = st.sampled_from(
    ["obj(1,2)", "conj(2,1)", "case(1,3)", "cc(2,3)", "keep(1)", "keep(2)", "drop(2)", "root(3)"]
)
RULES = st.builds("{} {} {}* => {} {} {}".format, TERMS, TERMS, TERMS, ACTIONS, ACTIONS, ACTIONS)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(RULES, min_size=1, max_size=4), WORDS)
def test_any_grammar_ends_and_gives_one_tree(file, lines, letters):
    parse(file, "\n".join(["repeat", *lines, "end"]), " ".join(letters))
