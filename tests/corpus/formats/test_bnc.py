import pytest
from corpus.samples import bnc, column, links, sentences, write

import wordkin as wk

HEADER = """<title> A  talk </title><creation date="1985-03">x</creation>
<s><w c5="NN1" hw="header">header</w></s><classCode scheme="DLEE">S conv</classCode>"""
BODY = """<stext type="CONVRSN"><u who="PS1"><s n="1"><mw c5="AV0"><w c5="PRF" hw="of">Of </w>\
<w c5="NN1" hw="course">course </w></mw><hi rend="it"><w c5="NP0" hw="ann" pos="SUBST">Ann </w></hi>
<corr sic="a>b"><w hw="like" c5="VVZ">likes </w></corr><gap desc="name"/><w c5="NN1" hw="x"/>
<w c5="NN1" hw="y"></w><!-- <w c5="NN1">no</w> --><w c5="NN2-VVZ" hw="walk">wa<hi>l</hi>ks</w>\
<c c5="PUN">.</c></s><s n="2"><w c5="NN1" hw="r&amp;d">R&amp;D</w></s></u></stext>"""


@pytest.mark.parametrize("size", [None, 10])
def test_every_word_once_and_none_from_the_header(tmp_path, size):
    corpus = wk.read_corpus(write(tmp_path, "A00.xml", bnc(BODY, HEADER)), shard_bytes=size)
    assert sentences(corpus) == ["Of course Ann likes walks .", "R&D"]
    assert sentences(corpus, "lemma") == ["of course Ann like walk .", "r&d"]
    assert column(corpus, "upos")[2:5] == ["PROPN", "VERB", "NOUN"]
    assert column(corpus, "space")[3:5] == [True, False]
    assert ("like", "obj", "walk") in links(corpus)
    assert corpus.documents().drop("name", "file").to_dicts() == [
        {"id": "A00", "title": "A talk", "year": "1985", "genre": "S conv"}
        | {"type": "CONVRSN", "mode": "spoken"}
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (bnc(BODY)[:-40], ", line 3: "),
        (bnc(BODY.replace("</hi>\n", "\n")), ", line 3: Opening and ending tag mismatch"),
        (bnc(BODY.replace("Ann", "&nope;")), ", line 1: Entity 'nope' not defined"),
        ('<!DOCTYPE bncDoc [<!ENTITY a "b">]>' + bnc(BODY), " declares entities"),
        (bnc(f"<wtext>{'<hi>' * 50_000}{'</hi>' * 50_000}</wtext>"), ": .* 256 deep"),
        (bnc(""), " is not BNC XML"),
    ],
    ids=range(6),
)
def test_faults(tmp_path, text, problem):
    with pytest.raises(wk.InputError, match=f"A00.xml{problem}"):
        column(write(tmp_path, "A00.xml", text))


def test_a_no_break_space_is_no_part_of_a_word(tmp_path):
    body = '<wtext><s><w c5="NP0">Ann\xa0</w><w c5="VVZ">sings</w></s></wtext>'
    assert column(write(tmp_path, "a.xml", bnc(body))) == ["Ann", "sings"]
