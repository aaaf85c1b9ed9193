import numpy as np
import polars as pl
import pytest

from wordkin.annotation.foreign_tags import universal_tag
from wordkin.corpus.columns import Column
from wordkin.corpus.tagsets import universal_tags

CLAWS_5 = {
    "ADJ": "AJ0 AJC AJS ORD AJ0-NN1",
    "ADP": "PRF PRP AVP",
    "ADV": "AV0 AVQ",
    "AUX": "VM0",
    "CCONJ": "CJC",
    "DET": "AT0 DT0 DTQ",
    "INTJ": "ITJ",
    "NOUN": "NN0 NN1 NN2 NN1-VVB NN1-NP0",
    "NUM": "CRD",
    "PART": "POS TO0 XX0",
    "PRON": "DPS EX0 PNI PNP PNQ PNX",
    "PROPN": "NP0 NP0-NN1",
    "PUNCT": "PUL PUN PUQ PUR",
    "SCONJ": "CJS CJT",
    "VERB": "VBB VBD VBG VBI VBN VBZ VDB VHI VVB VVD VVG VVI VVN VVZ VVB-NN1",
    "X": "UNC ZZ0",
}
OTHERS = {
    "ADJ": "JJ JJR JJS JJT JK",
    "ADP": "IN RP II II21 IO IW IF",
    "ADV": "RB RBR RBS WRB RR RRQV RG RL RT",
    "NOUN": "NN NNS NNL1cb NNT2 NNU NNSB1 ND1 NOM",
    "PRON": "PRP$ PP PP$ WP WP$ EX PPHS1 PPIO2 PPY APPGE APPGh2 PNQS PPX1",
    "PROPN": "NNP NNPS NP NPS NP1 NP1s NPM1 NAM",
    "PUNCT": ". , : `` '' -LRB- SENT YF YIL",
    "VERB": "VB VBP VV VVP VHZ VV0 VVDv VBDZ VVGK VER:pres",
}


@pytest.mark.parametrize("table", [CLAWS_5, OTHERS])
def test_tags(table):
    expected = {tag: upos for upos, tags in table.items() for tag in tags.split()}
    assert {tag: universal_tag(tag) for tag in expected} == expected


def test_other_tagsets_are_unknown():
    assert {universal_tag(tag) for tag in ("k1gMnSc1", "subst:sg:nom", "VLfin", "spa", "dog")} == {
        None
    }


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("It/PRP may/MD go/VB to/TO Rome/NNP to/TO rest/VB", "PRON AUX VERB ADP PROPN PART VERB"),
        ("in/PRP first/MD place/NN1", "ADP ADJ NOUN"),
        ("has/VBZ not/RB gone/VBN if/IN he/PRP has/VBZ", "AUX PART VERB SCONJ PRON VERB"),
        ("is/VBZ runs/VBZ odd/QQ9", "AUX VERB X"),
    ],
)
def test_the_word_settles_what_the_tag_leaves_open(tagged, expected):
    forms, tags = zip(*(word.split("/") for word in tagged.split()), strict=True)
    columns = (Column.of(pl.Series(strings)) for strings in (tags, forms))
    assert " ".join(universal_tags(*columns, np.zeros(len(tags), np.uint32))) == expected
