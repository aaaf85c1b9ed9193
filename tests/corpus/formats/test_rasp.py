import pytest
from corpus.samples import RASP, column, counts, links, notes, sentences, write

import wordkin as wk


def rasp(words, *relations, parses=1):
    def barred(items):
        return " ".join(item if item == "_" else f"|{item}|" for item in items.split())

    lines = (line if ": " in line else f"({barred(line)})" for line in relations)
    return "\n".join([f"({barred(words)}) {parses} ; (-1.5)", "gr-list: 1", *lines, "\n"])


def test_only_the_first_parse_counts_and_a_failed_one_gives_no_links(tmp_path):
    first = rasp(
        "Dogs bark",
        "ncsubj bark:2_VV0 Dog+s:1_NN2 _",
        "gr-list: 2",
        "ncmod _ bark:2_NN1 Dog+s:1_NN2",
        "ewg-weighted: 1",
        parses=2,
    )
    path = write(
        tmp_path,
        "a.rasp",
        first[:-1] + " 1.0 (|det| |a:1_AT| |b:2_AT|)\n\n" + rasp("Chapter : One", parses=0),
    )
    assert sentences(path) == ["Dogs bark", "Chapter : One"]
    assert {key[:2]: n for key, n in counts(path).items()} == {
        ("dog", "NOUN"): 1,
        ("bark", "VERB"): 1,
    }
    assert notes(path) == {"sentences without a parse": 1}


def test_a_conjunction_gives_way_to_its_conjuncts(tmp_path):
    text = rasp(
        "Ann and Bob buy and sell shares",
        "ncsubj and:5_CC and:2_CC _",
        "conj and:2_CC Ann:1_NP1",
        "conj and:2_CC Bob:3_NP1",
        "conj and:5_CC buy:4_VV0",
        "conj and:5_CC sell:6_VV0",
        "dobj and:5_CC share+s:7_NN2",
    )
    found = {(key[0], key[3]) for key in counts(write(tmp_path, "a.rasp", text))}
    assert found >= {(v, n) for v in ("buy", "sell") for n in ("Ann", "Bob", "share")}


def test_passives_particles_relatives_and_copulas(tmp_path):
    text = rasp(
        "parcels were picked up by clerks who are old",
        "ncsubj pick+ed:3_VVN parcel+s:1_NN2 _",
        "aux pick+ed:3_VVN be+ed:2_VBDR",
        "passive pick+ed:3_VVN",
        "ncmod prt pick+ed:3_VVN up:4_RP",
        "iobj pick+ed:3_VVN by:5_II",
        "dobj by:5_II clerk+s:6_NN2",
        "cmod who:7_PNQS clerk+s:6_NN2 be+:8_VBR",
        "ncsubj be+:8_VBR clerk+s:6_NN2 _",
        "xcomp _ be+:8_VBR old:9_JJ",
        "ta quote ellip pick+ed:3_VVN",
    )
    assert links(write(tmp_path, "a.rasp", text)) == {
        ("pick", "root", "pick"),
        ("pick", "nsubj:pass", "parcel"),
        ("pick", "aux", "be"),
        ("pick", "compound:prt", "up"),
        ("pick", "obl:agent", "clerk"),
        ("clerk", "case", "by"),
        ("clerk", "acl:relcl", "old"),
        ("old", "nsubj", "who"),
        ("old", "cop", "be"),
    }


def test_places_count_the_quotation_marks_that_the_sentence_lacks(tmp_path):
    text = rasp(
        "Go , said Ann , it was late",
        "ncsubj say+ed:5_VVD Ann:6_NP1 inv",
        "ncsubj be+ed:10_VBDZ it:9_PPH1 _",
        "xcomp _ be+ed:10_VBDZ late:11_JJ",
        "ccomp _ say+ed:5_VVD Go:2_VV0",
    )
    assert sentences(write(tmp_path, "a.rasp", text), "lemma") == ["go , say Ann , it be late"]


@pytest.mark.parametrize("bad", ["(|det| |café:9_NN1| |a:3_AT1|)", "(|det| |café:5_NN1| |a:3"])
def test_a_fault_is_located_or_skipped(tmp_path, bad):
    path = write(tmp_path, "a.rasp", RASP.replace("(|det| |café:5_NN1| |a:3_AT1|)", bad))
    with pytest.raises(wk.InputError, match=r"a\.rasp, line 15: this is not a RASP"):
        column(path)
    assert sentences(path, skip_bad=True) == ["The old clerk sent letters to London ."]
