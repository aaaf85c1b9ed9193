import pytest
from lists import lists_of, thesaurus_of

import wordkin as wk
from wordkin.core.errors import WordkinError
from wordkin.exchange.imports.lists import IMPORTS, format_of

TSV = "word\tpos\tneighbor\tneighbor_pos\tscore\n"
MINIMANTICS = "target\tid_target\tneighbor\tid_neighbor\tcosine\tl1\n"


def read(tmp_path, text, name="file", settings=""):
    path = tmp_path / name
    path.write_text(text, encoding="utf-8")
    kind = format_of(name, text)
    return IMPORTS.parse(f'{kind}("{path}"{settings})')()


def test_a_tsv_export_keeps_odd_words_and_the_order_of_ties(tmp_path):
    words = ["null", '"', "#", "nan", "pick up", "NA"]
    thesaurus = read(tmp_path, TSV + "".join(f"w\tVERB\t{word}\tVERB\t2\r\n" for word in words))
    assert lists_of(thesaurus) == {("w", "VERB"): words}
    assert not thesaurus.is_distance


def test_a_tsv_export_may_have_been_through_r(tmp_path):
    rows = [TSV.split(), ["w", "NOUN", "a", "NOUN", "1"]]
    text = "".join("\t".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
    assert lists_of(read(tmp_path, text)) == {("w", "NOUN"): ["a"]}


@pytest.mark.parametrize("to", ["tsv", "csv", "csv(semicolons=true)"])
def test_an_export_comes_back_under_a_title(tmp_path, to):
    thesaurus = thesaurus_of({"w": dict.fromkeys(["a,b", "a;b", "=x", '"', "it's", "a b"], 0.5)})
    wk.export(thesaurus, tmp_path / "out", to)
    text = (tmp_path / "out").read_text(encoding="utf-8-sig")
    assert read(tmp_path, f"My lists\n\n{text}").to_frame().rows() == thesaurus.to_frame().rows()


def test_jobimtexts_counts_and_similarities_have_the_same_words(tmp_path):
    rows = "cup#NN\tfill\t3\ncup#NNS\tfill\t2\nmug#NN\tfill\t9\ncup#VB\thand\t1\nC#\tcode\t1\n"
    (tmp_path / "a.triples").write_text(rows, encoding="utf-8")
    built = wk.build(tmp_path / "a.triples", recipe="plain")
    assert set(built.words.rows()) == {
        *(("cup", "NOUN", 5), ("mug", "NOUN", 9), ("cup", "VERB", 1), ("C#", "_", 1))
    }
    listed = read(tmp_path, "cup#NN\tmug#NN\t1\nmug#NN\tcup#NN\t1\n")
    assert wk.compare(built, listed)["jaccard"] == 1


def test_rising_scores_are_distances(tmp_path):
    thesaurus = read(tmp_path, TSV + "w\t_\tb\t_\t1\nw\t_\ta\t_\t2\n")
    assert thesaurus.is_distance
    assert lists_of(thesaurus) == {("w", "_"): ["b", "a"]}


def test_lin(tmp_path):
    text = (
        '("give up" (desc 1.2e+03) (sims\nquit\t0.3\n"hand in"\t0.2\n))\n(quit (desc 5) (sims\n))\n'
    )
    thesaurus = read(tmp_path, text, "simV.lsp")
    assert lists_of(thesaurus) == {("give up", "VERB"): ["quit", "hand in"]}


def test_jobimtext_drops_the_word_itself(tmp_path):
    text = "mouse#NN\tmouse#NN\t1000\nmouse#NN\tC##NP\t20.0\nmouse#NN\trat#NNS\t200\tamod#grey\n"
    entry = read(tmp_path, text).similar("mouse", "NOUN")
    assert [neighbor[:3] for neighbor in entry] == [("rat", "NOUN", 200), ("C#", "PROPN", 20)]


@pytest.mark.parametrize(("settings", "expected"), [("", ["b", "a"]), (", l1", ["a", "b", "c"])])
def test_minimantics_is_sorted_by_the_chosen_score(tmp_path, settings, expected):
    rows = "w\t1\ta\t2\t0.1\t3\na\t2\tw\t1\t0.1\t3\nw\t1\tc\t4\t0\t9\nw\t1\tb\t3\t0.7\t5\n"
    assert lists_of(read(tmp_path, MINIMANTICS + rows, settings=settings))["w", "_"] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TSV + "w\tNOUN\ta\tNOUN\t1\n\nw\tNOUN\tb\n", "line 4: expected a word"),
        (TSV + "w\tNN\ta\tNN\t1\n", "line 2: a part of speech"),
        (TSV, "lists no neighbors"),
        ("a\tb\t1\na\tc\tmuch\n", "line 2"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, message):
    with pytest.raises(WordkinError, match=message):
        read(tmp_path, text)


def test_blocks_may_end_anywhere(tmp_path, monkeypatch):
    entries = (f'(w{i} (desc 1) (sims\na\t0.3\n"é {i}"\t0.2\n))\n' for i in range(12))
    text = "".join(entries)
    whole = lists_of(read(tmp_path, text))
    monkeypatch.setattr("wordkin.core.text.BLOCK_BYTES", 14)
    assert lists_of(read(tmp_path, text)) == whole
    with pytest.raises(WordkinError, match="line 49"):
        read(tmp_path, text + "b")


def test_glove_s_vectors_need_no_header(tmp_path):
    rows = "the 1 0 -0.5\n1990 0 1 1e-2\n. . . 0 2 0.1\ncat 2 0.1 -1\n"
    (tmp_path / "glove.txt").write_text(rows)
    (tmp_path / "fasttext.vec").write_text("4 3\n" + rows.replace("\n", " \n"))
    for name in ("glove.txt", "fasttext.vec"):
        thesaurus = wk.open_thesaurus(tmp_path / name)
        assert [thesaurus.similar(word)[0].word for word in ("the", "1990")] == ["cat", ". . ."]
    assert len(wk.open_thesaurus(f"word2vec({tmp_path / 'glove.txt'}, max_words=2)")) == 2


def test_lin_s_neighbors_may_be_indented(tmp_path):
    (tmp_path / "simN.lsp").write_text(
        '(oak (desc 7.5) (sims\n\telm\t0.25\n  "ash tree"\t0.125\n))'
    )
    found = wk.open_thesaurus(tmp_path / "simN.lsp").similar("oak")
    assert [(n.word, n.score) for n in found] == [("elm", 0.25), ("ash tree", 0.125)]


@pytest.mark.parametrize("rows", ["oak 1 0.5\nelm 0.5 0.5 1\n", "oak 1 0.5\relm 0 0.5\r"])
def test_spare_numbers_do_not_become_part_of_a_word(tmp_path, rows):
    (tmp_path / "glove.txt").write_bytes(rows.encode())
    with pytest.raises(wk.InputError, match="expected a word and 2 numbers"):
        wk.open_thesaurus(tmp_path / "glove.txt")
