import pytest
from corpus.samples import column, links, notes, sentences, write

import wordkin as wk

WORDS = [
    ("Dogs", "NNS", "dog", "n"),
    ("chased", "VVD", "chase", "v"),
    ("cats", "NNS", "cat", "n"),
    ("quickly", "RB", "quickly", "a"),
]


def vertical(template):
    return "<s>\n" + "".join(template.format(*w, lc=w[0].lower()) + "\n" for w in WORDS) + "</s>\n"


@pytest.mark.parametrize(
    "template",
    [
        "{0}\t{1}\t{2}",
        "{0}\t{2}\t{1}",
        "{0}\t{1}\t{2}-{3}",
        "{0}\t{2}-{3}",
        "{0}\t{lc}\t{1}\t{2}\t-",
        "{0}\t{1}",
        "{0}\t{2}",
        "{0}",
    ],
)
def test_a_clear_layout_needs_no_option(tmp_path, template):
    path = write(tmp_path, "a.vert", vertical(template))
    assert column(path, "upos") == ["NOUN", "VERB", "NOUN", "ADV"]
    assert ("chase", "obj", "cat") in links(path)


def test_an_unclear_layout_must_be_stated(tmp_path):
    path = write(tmp_path, "a.vert", vertical("7\t{2}\t{0}\t{1}"))
    with pytest.raises(wk.InputError, match=r"a\.vert: cannot tell .* --layout"):
        wk.read_corpus(path)
    assert sentences(path, "lemma", layout="_,lemma,word,tag") == ["dog chase cat quickly"]
    with pytest.raises(wk.InputError, match=r"tags in column 2 \(dog, chase"):
        wk.read_corpus(path, layout="word,tag")
    with pytest.raises(wk.OptionError, match="Did you mean 'lemma'"):
        wk.read_corpus(path, layout="word,lema")


def test_structures_glue_and_entities(tmp_path):
    text = (
        "<doc id=d1 year=1850 title='R &amp; D'>\n<s n=1>\nR&amp;D\tNN\tR&amp;D\n<g/>\n"
        ",\t,\t,\n<hi>\n<s>\tSYM\t<s>\n</hi>\nYes\tUH\tyes\n.\t.\t.\nno\tUH\tno\n</s>\n</doc>\n"
        '<doc id="d2" year="1950">\n<s>\nEnd\tNN\tend\n</s>\n</doc>\n'
    )
    path = write(tmp_path, "a.vert", text)
    corpus = wk.read_corpus(path, layout="word,tag,lemma", shard_bytes=10)
    assert sentences(corpus) == ["R&D , <s> Yes . no", "End"]
    assert column(corpus, "space")[:2] == [False, True]
    assert corpus.documents().select("id", "title").rows() == [("d1", "R & D"), ("d2", None)]
    assert sentences(corpus.where("year > 1900")) == ["End"]


def test_treetagger_unknown_lemmas_stay_distinct(tmp_path):
    text = (
        "Zorbs\tNNS\t<unknown>\nlay\tVVD\tlie|lay\n12\tCD\t@card@\n!\tSENT\t!\n"
        "Qux\tNP\t<unknown>\nsleeps\tVVZ\tsleep\n"
    )
    path = write(tmp_path, "a.tt", text)
    assert sentences(path, "lemma") == ["zorbs lie 12 !", "Qux sleep"]
    assert notes(path) == {"missing lemmas replaced by their forms": 3}


def test_a_line_without_its_columns_is_located_or_skipped(tmp_path):
    good = vertical("{0}\t{1}\t{2}")
    path = write(tmp_path, "a.vert", good + good.replace("cats\tNNS\tcat", "cats NNS cat"))
    with pytest.raises(wk.InputError, match=r"a\.vert, line 10: expected the tab-separated"):
        column(path)
    assert sentences(path, skip_bad=True) == ["Dogs chased cats quickly"]


def test_a_transcript_without_breaks_has_bounded_sentences(tmp_path):
    path = write(tmp_path, "a.tt", "dogs\tNNS\tdog\n" * 1100)
    assert [len(sentence.split()) for sentence in sentences(path)] == [250] * 4 + [100]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Our/PPZ aunt's/NNZ cats'/NNSZ Ann's/NPZ", "PRON NOUN NOUN PROPN"),
        (
            "Der/ART alte/ADJA Otto/NE hat/VAFIN sich/PRF im/APPRART Wald/NN verirrt/VVPP ./$.",
            "DET ADJ PROPN AUX PRON ADP NOUN VERB PUNCT",
        ),
        (
            "La/DA0FS0 gata/NCFS000 negra/AQ0FS00 de/SP Ana/NP00000 se/P00CN00 ha/VAIP3S0 "
            "ido/VMP00SM ./Fp",
            "DET NOUN ADJ ADP PROPN PRON AUX VERB PUNCT",
        ),
        ("Los/da0mp0 gatos/ncmp000 no/rn comen/vmip3p0 en/sps00", "DET NOUN ADV VERB ADP"),
    ],
)
def test_sketch_engine_s_stts_and_eagles_tags(tmp_path, words, expected):
    pairs = (word.split("/") for word in words.split())
    text = "".join(f"{form}\t{tag}\t{form.lower()}\n" for form, tag in pairs)
    assert column(write(tmp_path, "a.vert", text), "upos") == expected.split()
