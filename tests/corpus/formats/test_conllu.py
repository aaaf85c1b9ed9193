import pytest
from corpus.samples import FILES, column, counts, links, notes, sentences, write

import wordkin as wk


def conllu(text):
    """Rows of id, form, lemma, tag, head and relation, and perhaps the last column."""

    def line(row):
        if len(cells := row.split()) < 6 or row.strip().startswith("#"):
            return row.strip()
        return "\t".join([*cells[:4], "_", "_", *cells[4:6], "_", *(cells[6:] or ["_"])])

    return "\n".join(map(line, text.strip().split("\n"))) + "\n\n"


GOOD = conllu("1 Dogs dog NOUN 2 nsubj\n2 bark bark VERB 0 root")


def test_ranges_and_empty_nodes_are_no_words(tmp_path):
    text = conllu("""
        0.1 x x X _ _
        1 Vino venir VERB 0 root
        2-3 del _ _ _ _
        2 de de ADP 4 case
        3 el el DET 4 det
        3.10 x x X _ _
        4 mar mar NOUN 1 obl SpaceAfter=No
        5 . . PUNCT 1 punct""")
    path = write(tmp_path, "a.conllu", text)
    assert column(path) == ["Vino", "de", "el", "mar", "."]
    assert column(path, "head") == [0, 2, 1, -3, -4]
    wk.write_conllu(wk.read_corpus(path), tmp_path / "b.conllu")
    assert "# text = Vino del mar.\n" in (tmp_path / "b.conllu").read_text()


def test_a_missing_lemma_is_its_form_and_a_fragment_is_no_word(tmp_path):
    text = conllu("""
        1 Dogs _ NOUN 3 nsubj
        2 es _ X 1 goeswith
        3 bite bite VERB 0 root
        4 Ann _ PROPN 3 obj""")
    path = write(tmp_path, "a.conllu", text)
    assert {key[3] for key in counts(path, "window")} == {"dogs", "bite", "Ann"}
    assert notes(path) == {"missing lemmas replaced by their forms": 3}


def test_a_treebank_without_its_words_is_named_even_among_others(tmp_path):
    write(tmp_path, "a.conllu", GOOD)
    write(tmp_path, "b.conllu", conllu("1 _ _ NOUN 2 nsubj\n2 _ _ VERB 0 root"))
    with pytest.raises(wk.InputError, match=r"b\.conllu: this file has annotation but no words"):
        wk.read_corpus(tmp_path)


def test_the_rules_parse_tagged_sentences_and_leave_parsed_ones(tmp_path):
    tagged = conllu("1 Cats cat NOUN _ _\n2 chase chase VERB _ _\n3 mice mouse NOUN _ _")
    odd = conllu("1 Dogs dog NOUN 2 iobj\n2 bark bark VERB 0 root")
    assert links(write(tmp_path, "a.conllu", odd + tagged)) >= {
        ("bark", "iobj", "dog"),
        ("chase", "nsubj", "cat"),
        ("chase", "obj", "mouse"),
    }


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ("1 a a NOUN 2 dep\n2 b b NOUN 1 dep", "line 4: this word's heads form a cycle"),
        ("1 a a NOUN 0 root\n2 b b NOUN 0 root", "line 5: this is the sentence's second root"),
        ("1 a a NOUN 0 root\n2 b b NOUN 3 dep", "line 5: the head 3 is past"),
        ("1 a a NOUN 0 root\n2\tb\tb", "line 5: expected 10 tab-separated columns, found 3"),
        ("1 a a NOUN 0 root\n3 b b NOUN 1 dep", "line 5: expected word 2, found word 3"),
        ("1 a a NN 0 root", "line 4: 'NN' is not a universal"),
    ],
)
@pytest.mark.parametrize("size", [None, 10])
def test_a_bad_sentence_is_located_or_skipped(tmp_path, bad, problem, size):
    path = write(tmp_path, "a.conllu", GOOD + conllu(bad) + GOOD)
    with pytest.raises(wk.InputError, match=f"a.conllu, {problem}"):
        column(path, shard_bytes=size)
    corpus = wk.read_corpus(path, skip_bad=True, shard_bytes=size)
    assert sentences(corpus) == ["Dogs bark"] * 2
    assert notes(corpus) == {"bad sentences skipped": 1}


def test_untidy_files_keep_their_edge_sentences_apart(tmp_path):
    untidy = "\ufeff\r\n\r\n" + GOOD.strip().replace("\n", "\r\n")
    write(tmp_path, "a.conllu", untidy)
    write(tmp_path, "b.conllu", untidy + "\n\ufeff" + GOOD.strip())
    assert sentences(tmp_path) == ["Dogs bark"] * 3


def test_both_label_schemes_give_the_same_triples_and_another_is_named(tmp_path):
    spacy = FILES["a.conllu"].replace("7\tcase", "4\tprep").replace("4\tobl", "6\tpobj")
    spacy = spacy.replace("\tobj", "\tdobj").replace("root", "ROOT")
    assert counts(write(tmp_path, "a.conllu", spacy)) == counts(
        write(tmp_path, "b.conllu", FILES["a.conllu"])
    )
    with pytest.raises(wk.InputError, match=r"c\.conllu: .*\(sb\).*unknown scheme"):
        column(write(tmp_path, "c.conllu", GOOD.replace("nsubj", "sb")))


@pytest.mark.parametrize("size", [None, 30])
def test_a_scheme_is_judged_by_file_and_a_shape_by_sentence(tmp_path, size):
    ours = conllu("1 is be AUX 0 root\n2 in in ADP 3 case\n3 town town NOUN 1 obl")
    theirs = conllu("1 is be AUX 0 ROOT\n2 in in ADP 1 prep\n3 town town NOUN 2 pobj")
    write(tmp_path, "a.conllu", ours + theirs + GOOD.replace("nsubj", "odd"))
    shards = list(wk.read_corpus(tmp_path, shard_bytes=size))
    labels = [label for shard in shards for label in shard.table["relation"]]
    assert labels == ["root", "case", "obl", "cop", "case", "root", "dep", "root"]
    assert sum(shard.notes.counts["unknown dependency labels read as dep"] for shard in shards) == 1
    write(tmp_path, "b.conllu", GOOD.replace("nsubj", "SB"))
    with pytest.raises(wk.InputError, match=r"b\.conllu: .*\(SB\)"):
        wk.read_corpus(tmp_path, shard_bytes=size)


def test_a_deep_chain_is_a_tree_and_a_long_cycle_is_not(tmp_path):
    chain = "\n".join(f"{i} a a NOUN {i - 1} nmod" for i in range(1, 65))
    cycle = chain.replace("30 a a NOUN 29", "30 a a NOUN 64")
    assert column(write(tmp_path, "a.conllu", conllu(chain)), "head") == [0] + [-1] * 63
    with pytest.raises(wk.InputError, match="line 30: this word's heads form a cycle"):
        column(write(tmp_path, "a.conllu", conllu(cycle)))


def test_documents_keep_their_names_across_shards(tmp_path):
    text = f"# newdoc id = one\n{GOOD * 3}# newdoc\n{GOOD * 3}"
    corpus = wk.read_corpus(path := write(tmp_path, "a.conllu", text), shard_bytes=30)
    assert corpus.documents()["name"].to_list() == [f"{path}#11", f"{path}#one"]
    assert len(sentences(corpus.where("id = 'one'"))) == 3


def test_conllx_takes_other_tags_and_several_roots(tmp_path):
    text = "1\tDogs\tdog\tN\tNNS\t_\t2\tnsubj\t_\t_\n2\tbark\t_\tV\tVBP\t_\t0\tnull\t_\t_\n"
    path = write(tmp_path, "a.conll", text + "3\t.\t.\t.\t.\t_\t0\tnull\t_\t_\n")
    assert column(path, "upos") == ["NOUN", "VERB", "PUNCT"]
    assert column(path, "head") == [1, 0, -1]
    with pytest.raises(wk.InputError, match="line 1: tags such as 'N' are not"):
        column(write(tmp_path, "b.conll", text.replace("NNS", "ncms")))


@pytest.mark.parametrize(
    ("columns", "word"),
    [
        (
            "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC X:Y",
            "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\t*",
        ),
        ("ID FORM DEPREL HEAD UPOS", "{0}\t{1}\t{4}\t{3}\t{2}"),
    ],
)
def test_conllu_plus_names_its_columns(tmp_path, columns, word):
    words = [word.format(1, "Owls", "NOUN", 2, "obj"), word.format(2, "see", "VERB", 0, "root")]
    path = write(tmp_path, "a.conllup", "\n".join([f"# global.columns = {columns}", *words]))
    assert links(path) == {("see", "obj", "owls"), ("see", "root", "see")}
