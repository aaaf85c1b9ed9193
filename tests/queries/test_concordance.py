import csv
import json
import subprocess
import sys
from copy import copy
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
import polars as pl
import pytest
import treebank
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app
from wordkin.core.coded_tokens import Packed
from wordkin.core.spreadsheets import unguarded
from wordkin.core.strings import fold
from wordkin.queries import concordance
from wordkin.queries.sentences import index, patterns

DOCUMENTS = treebank.documents()
TOKENS = [token for text in DOCUMENTS.values() for tokens in text for token in tokens]
SPELLINGS = sorted({text for t in TOKENS for text in (t.form, t.lemma)} - {"a.*b", "pick", "Pick"})
quick = settings(derandomize=True, deadline=None, max_examples=120)

# A word of a query: its text, whether it is quoted, and its tag.
WORDS = st.tuples(
    st.sampled_from(SPELLINGS + ["*", "*", "?a?", "*s", "c*", "*E*e*", "CAT", "absent"] * 3),
    st.sampled_from([False, False, False, True]),
    st.sampled_from([None] * 6 + ["NOUN", "VERB", "DET"]),
)


def typed(words):
    return " ".join(
        (f'"{text}"' if quoted else text) + (f"/{tag}" if tag else "")
        for text, quoted, tag in words
    )


def fits(token, text, quoted, tag):
    if tag not in (None, token.tag):
        return False
    if not quoted and set(text) & set("*?"):
        return fnmatchcase(token.form.lower(), text.lower())
    return text.lower() in (token.form.lower(), not quoted and token.lemma.lower())


def scan(words, pos=None, before=9999):
    """Each match's document, that document's tokens, and where it starts and ends in them."""
    for name, sentences in DOCUMENTS.items():
        text, offset = [token for tokens in sentences for token in tokens], 0
        for tokens in sentences if treebank.YEARS[name] < before else ():
            for at in range(len(tokens) - len(words) + 1):
                run = tokens[at : at + len(words)]
                if all(fits(t, *word) for t, word in zip(run, words, strict=True)) and (
                    pos is None or pos in [t.tag for t in run]
                ):
                    yield f"{name}.conllu", text, offset + at, offset + at + len(words)
            offset += len(tokens)


def spelled(tokens):
    return "".join(t.written + " " * (t.space and t.written != "del") for t in tokens).strip()


def line(document, text, start, end, width=3):
    return document, spelled(text[max(start - width, 0) : end + width])


def seen(found):
    return [(x.document, "".join(text for text, _ in x.parts).strip()) for x in found]


def matches(build, query, **options):
    return [x.match for x in wk.concordance(build, query, n=None, **options)]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@quick
@given(
    st.lists(WORDS, min_size=1, max_size=3),
    st.sampled_from([None, None, "NOUN", "VERB"]),
    st.sampled_from([None, None, 1900]),
    st.sampled_from([0, 0, 7, 60]),
)
def test_counts_and_pages_equal_a_naive_scan(parsed, words, pos, before, start):
    where = before and f"year < {before}"
    found = wk.concordance(parsed, typed(words), pos=pos, where=where, start=start, n=25, width=3)
    expected = [line(*hit) for hit in scan(words, pos, before or 9999)]
    assert (found.count, seen(found)) == (len(expected), expected[start : start + 25])


@quick
@given(st.integers(0, len(TOKENS) - 4), st.integers(2, 4), st.integers(0, 4))
def test_phrases_of_the_corpus_equal_a_naive_scan(parsed, at, length, gap):
    words = [(t.form, True, None) for t in TOKENS[at : at + length]]
    words[gap : gap + 1] = [("*", False, None)]
    found = wk.concordance(parsed, typed(words), n=None, width=3)
    assert seen(found) == [line(*hit) for hit in scan(words)]


@settings(quick, max_examples=40)
@given(
    st.sampled_from(["the", "cat", "*s", "* cat", "absent"]),
    st.sampled_from(["left", "match", "right"]),
    st.integers(0, 70),
)
def test_sorted_pages_equal_a_naive_sort(parsed, query, by, start):
    def key(hit):
        _, text, first, end = hit
        tokens = {"left": text[:first][::-1], "match": text[first:end], "right": text[end:]}[by]
        return [fold(token.form) for token in tokens[:5]]

    hits = sorted(scan([(text, False, None) for text in query.split()]), key=key)
    found = wk.concordance(parsed, query, sort=by, start=start, n=9, width=3)
    assert (found.count, seen(found)) == (len(hits), [line(*h) for h in hits[start : start + 9]])


@pytest.mark.parametrize("share", [0.002, 0.02, 0.5])
def test_a_scan_finds_narrow_and_escaped_codes(parsed, monkeypatch, share):
    monkeypatch.setattr(index, "_BLOCK", 500)
    random = np.random.default_rng(0)
    types, wanted = random.integers(0, 600, 5000), random.random(600) < share
    wanted[3] = True
    shard = copy(index.index_of(parsed).shards[0])
    vars(shard).pop("keys", None)
    # Several types have each key.
    shard.count, shard.lemma = np.bincount(types), random.integers(0, 200, 600, np.uint64)
    packed = Packed.of(types, np.uint8, np.arange(0, 5000, 3))
    shard.tokens = replace(shard.tokens, type_codes=packed)
    for most in (None, 4, 40):
        assert shard.scan(wanted, most).tolist() == np.flatnonzero(wanted[types])[:most].tolist()


def test_a_line_has_its_sides_and_its_document(parsed):
    document, text, start, end = next(scan([("breakers", True, None)]))
    found = wk.concordance(parsed, "circuit breakers", width=4).lines[0]
    sides = text[max(start - 5, 0) : start - 1], text[start - 1 : end], text[end : end + 4]
    assert found[:4] == (*map(spelled, sides), document)
    assert (found.metadata["file"], found.metadata["year"]) == (document, "1850")


def test_more_context_reaches_across_shards_to_the_ends_of_the_document(parsed):
    found = wk.concordance(parsed, "cat", document="doc2.conllu", start=5, n=1, width=2000)
    assert seen(found) == [
        ("doc2.conllu", spelled(t for tokens in DOCUMENTS["doc2"] for t in tokens))
    ]


@pytest.mark.parametrize(
    ("query", "tokens"),
    [
        ("don’t", "do n't"),
        ("we don't * well-known", "we do n't * well - known"),
        ("well-known cat", "well - known cat"),
        ("del", "de el"),
        ("* del dog", "* de el dog"),
        ("cat,", '"cat" ,'),
    ],
)
def test_what_is_written_as_one_word_is_found_though_it_is_several_tokens(parsed, query, tokens):
    words = [(text.strip('"'), text[0] == '"', None) for text in tokens.split()]
    expected = [spelled(text[start:end]) for _, text, start, end in scan(words)]
    assert matches(parsed, query) == expected != []


def test_words_with_a_space_between_are_not_one_word(parsed):
    assert matches(parsed, "the the")
    assert matches(parsed, "thethe") == []


def test_a_phrasal_verb_is_found_around_its_object_unless_it_is_quoted(parsed):
    found, picks = matches(parsed, "pick up"), sum(t.lemma == "pick" for t in TOKENS)
    assert len(found) == picks
    assert {"Pick up", "picked the cat up"} < set(found)
    assert set(matches(parsed, '"pick up"')) == {"Pick up"}


def test_case_counts_only_on_request(parsed):
    assert set(matches(parsed, "THE")) == {"The", "the"}
    assert set(matches(parsed, "The", match_case=True)) == {"The"}
    assert set(matches(parsed, "dog", match_case=True)) == {"dog", "dogs"}
    assert set(matches(parsed, "C*", match_case=True)) == {"Cats"}


@pytest.mark.parametrize("query", [".", "=1+1", '"a.*b"', "a.?b"])
def test_marks_match_themselves(parsed, query):
    assert set(matches(parsed, query)) == {query.strip('"').replace("?", "*")}


@pytest.mark.parametrize(
    "query", ["c.t", "(cat|dog)", "[a-z]*", "\\w*", "(*", '"', "?", "cat/", "*a" * 100]
)
def test_a_query_is_never_a_regular_expression(parsed, query):
    assert wk.concordance(parsed, query).count == 0


def test_a_sample_is_seeded_and_can_be_sorted_and_paged(parsed):
    every = seen(wk.concordance(parsed, "cat", n=None))
    first = wk.concordance(parsed, "cat", sample=12)
    assert (first.count, first.total, len(first)) == (len(every), 12, 12)
    assert seen(first) == [x for x in every if x in seen(first)] != every[:12]
    assert len({document for document, _ in seen(first)}) > 2
    assert seen(wk.concordance(parsed, "cat", sample=12, start=5)) == seen(first)[5:]
    assert sorted(seen(wk.concordance(parsed, "cat", sample=12, sort="left"))) == sorted(
        seen(first)
    )
    assert seen(wk.concordance(parsed, "cat", sample=12, seed=1)) != seen(first)
    assert seen(wk.concordance(parsed, "cat", sample=10**9, n=None)) == every


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        (" ", {}, "Give a word"),
        ("a" * 301, {}, "300 characters"),
        ("a " * 21, {}, "20 words"),
        ("* * *", {}, "Put a word"),
        ("*", {"sort": "left"}, "Take a smaller --sample"),
        ("*", {"n": None}, "-n and --start"),
        ("cat", {"pos": "nuon"}, "Unknown part of speech"),
        ("cat", {"where": "yaer < 1"}, "Did you mean 'year'"),
        ("cat", {"document": "x"}, "no document named"),
        ("cat", {"start": -1}, "--start must be at least 0"),
        ("cat", {"width": 2001}, "2,000 at most"),
        ("cat", {"sort": "up"}, "left or match or right"),
    ],
)
def test_bad_or_costly_requests_are_refused(parsed, monkeypatch, query, options, message):
    monkeypatch.setattr(patterns, "MOST_CHECKS", 500)
    monkeypatch.setattr(concordance, "MOST_SORTED", 500)
    monkeypatch.setattr(concordance, "MOST_LINES", 500)
    with pytest.raises(wk.OptionError, match=message):
        wk.concordance(parsed, query, **options)


def test_csv_has_every_line_and_no_formula(parsed, tmp_path, monkeypatch):
    monkeypatch.setattr(concordance, "_BATCH", 100)
    run("concordance", parsed.folder, "=1+1", "-o", tmp_path / "lines.csv")
    with (tmp_path / "lines.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    found = wk.concordance(parsed, "=1+1", n=None)
    assert header == found.to_frame().columns
    assert header[:4] == ["left", "match", "right", "document"]
    assert [tuple(map(unguarded, row[:4])) for row in rows] == [x[:4] for x in found] != []
    assert (rows[0][1], rows[0][header.index("year")]) == ("'=1+1", "1850")
    with pytest.raises(wk.OptionError, match="one of the inputs"):
        found.write(parsed.folder.parent / "years.csv")


def test_no_lines_make_an_empty_table(parsed):
    frame = wk.concordance(parsed, "absent").to_frame()
    assert (frame.height, frame.schema["match"]) == (0, pl.String)


def test_the_command(parsed):
    count = len(list(scan([("cat", False, None)], before=1900)))
    arguments = "concordance", parsed.folder, "cat", "--where", "year < 1900"
    data = json.loads(run(*arguments, "--json"))
    assert (data["count"], len(data["lines"])) == (count, 20)
    assert {"left", "match", "right", "document"} <= set(data["lines"][0])
    first, *lines, last = run(*arguments, "-n", 3).splitlines()
    assert (first, last) == (f"cat: {count} uses", "Lines 1 to 3. --start 3 shows the next.")
    assert all(text.endswith("doc0.conllu") for text in lines)
    assert "*cat" in run(*arguments, "-n", 1, "--width", 50).lower()


def test_a_shared_build_says_that_it_has_no_text(parsed, tmp_path):
    wk.export(parsed.thesaurus, tmp_path / "shared", "share")
    for ask in (wk.concordance, wk.sketch):
        with pytest.raises(wk.BuildError, match="holds no corpus text"):
            ask(tmp_path / "shared", "cat")


def test_case_follows_the_language(tmp_path):
    texts = [["İnsan", "Işık"], ["insan", "ışık"], ["insan", "işık"]]
    corpus = wk.read_corpus(texts, lang="tr", parser="none")
    wk.build(corpus, tmp_path, contexts="window", rerank="none", min_count=1)
    assert matches(tmp_path, '"insan ışık"') == ["İnsan Işık", "insan ışık"]


def test_a_search_loads_neither_numba_nor_scipy(parsed):
    script = (
        "import sys, wordkin as wk; wk.concordance(sys.argv[1], 'the cat').lines;"
        "print(*{'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, parsed.folder]).strip() == b""
