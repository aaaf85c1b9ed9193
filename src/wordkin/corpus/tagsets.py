"""Other taggers' parts of speech, mapped to UPOS.

One table serves Penn, TreeTagger (English and French), Sketch Engine's English, CLAWS 5, CLAWS 2
and 7 with SUSANNE's subtags, STTS and EAGLES, so a file's tagset need not be guessed. The few tags
that differ between them, such as PRP (Penn's pronoun and CLAWS 5's preposition), are settled by the
word.
"""

import re
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.tokens import NONE, TAGS, UPOS, among
from wordkin.corpus.columns import Column

# JoBimText's parsers use Penn's tags, often cut to two letters, or for German those of STTS.
_JOBIM_TAGS = {"NNP": "PROPN", "NP": "PROPN", "NE": "PROPN", "PROPN": "PROPN", "NUM": "NUM"}
_JOBIM_TAGS |= {"N": "NOUN", "V": "VERB", "J": "ADJ", "ADJ": "ADJ", "RB": "ADV", "ADV": "ADV"}

# The first pattern that fits wins.
_PATTERNS = {
    "PROPN": r"NNPS?|NPS?Z?|NP[0-2]|NP[DM][12]?|NAM",
    "NUM": r"CDZ?|CRD|MC(1|2|GE|MC|-MC)?|MF|NNO[12]?|LS",
    "NOUN": r"NNS?Z|NN[ABJLSTU]{0,3}[0-2]?|ND1?|NOM|ABR",
    "AUX": r"VM[0K]?",
    "VERB": r"V[BDHV](D[RZ]|[GN]K|[0BDGIMNPRZ])?|VER:\w+",
    "ADJ": r"JJ[RST]?|J[AK]|JB[RT]?|AJ[0CS]|ORD|MD",
    "ADV": r"RB[RS]?|WRB|AV[0Q]|RA|REX|RG[AQRT]?V?|RL|RR[QRT]?V?|RT|LE",
    "ADP": r"IN|RPK?|AVP|PRP|PRF|I[FIOW]|ICS|PRP:det",
    "PRON": r"(PRP|WP|PP|APP|DDQ)\$|WP|PPZ?|EX0?|PN[1IPQX]?(GE|[OSV]{1,2})?|DPS|APPGE?"
    r"|PP([GY]|[HI][OS]?[12]?|GE|X[12]?)|PRO(:\w+)?",
    "DET": r"[PW]?DT|AT[01]?|DT[0Q]|D[ABD][12]?[RT]?|DDQ(GE?|V)?|DET:\w+",
    "CCONJ": r"CCB?|CJC|CONJ|KON",
    "SCONJ": r"IN/that|CJ[ST]|CS[ANTW]?|BCL|BTO",
    "PART": r"TO0?|POS|XX0?|G[EG]",
    "INTJ": r"UH|ITJ|INT",
    "SYM": r"[$#]",
    "PUNCT": r"SENT|PU[LNQR]|PUN:cit|HYPH|NFP|SPACE|_SP|-[LR][RSC]B-|Y[A-Z]{1,3}|[^\w\s]+",
    "X": r"&?F[ABOUW]|UNC|ZZ[0-2]?|ADD|AFX|GW",
}
_STTS = {
    "PROPN": "NE|NNE", "NUM": "CARD", "ADJ": "ADJ[AD]", "VERB": "VV(FIN|IMP|INF|IZU|PP)",
    "AUX": "V[AM](FIN|IMP|INF|PP)", "ADV": "PAV|PROAV|PROP|PWAV", "SCONJ": "KOU[IS]|KOKOM",
    "ADP": "APPR(ART)?|APPO|APZR|PTKVZ", "DET": "ART|P(D|ID?|POS|REL|W)AT", "X": "FM|XY|TRUNC",
    "PRON": "PPER|P(D|I|POS|REL|W)S", "PART": "PTK(ZU|NEG|ANT|A)",
}  # fmt: skip
# A letter for each feature, and 0 where one does not apply. FreeLing writes them in capitals, and
# AnCora in lower case.
_EAGLES = {
    "PROPN": "NP[0MFC][0SPN][0A-Z]{2}0", "NOUN": "NC[0MFCN][0SPN][0A-Z]{1,4}",
    "VERB": "VM[ISMNGPC][0-3A-Z]{4,5}", "AUX": "V[AS][ISMNGPC][0-3A-Z]{4,5}",
    "ADJ": "A[QOP][0SVAC][0MFCN][0SPN][0-3A-Z]{1,2}", "DET": "D[ADEINPT][0-3][0MFCN][SPN0][0SP]",
    "PRON": "P[0DEINPRTX][0-3][0MFCN][0SPN][0A-Z]{2,3}", "ADP": "SP([SC][0MF][0SP])?",
    "ADV": "R[GN]", "CCONJ": "CC", "SCONJ": "CS", "INTJ": "I", "NUM": "Z[DMPU]?|W",
    "PUNCT": "F([CDEGHPSTXZ]|[ACILPR][AT]|RC)",
}  # fmt: skip
KNOWN_TAGSETS = "Penn's, TreeTagger's, CLAWS, STTS, EAGLES or UPOS"

# Subtags in lower case, and the two digits of a CLAWS ditto tag, are left aside.
_TABLE = [(re.compile(rf"(?:{p})(?:[a-z]+\d?)?(?:\d\d)?"), tag) for tag, p in _PATTERNS.items()]
_TABLE += [(re.compile(pattern), tag) for tag, pattern in _STTS.items()]
_TABLE += [(re.compile(pattern, re.IGNORECASE), tag) for tag, pattern in _EAGLES.items()]

_PRONOUNS = (
    "i me you he him she her it we us they them one 's 'em ya u thee thou ye mine yours his hers "
    "ours theirs myself yourself himself herself itself oneself ourselves yourselves themselves"
)
_MODALS = "can ca could may might must shall sha should will wo would 'll 'd ought need dare"
_SUBORDINATORS = "that because if whether although though while whilst unless whereas so"
_BE = "be am is are was were been being 'm 's 're ai"
_HAVE_AND_DO = "have has had having 've 'd do does did"

# The endings of Sketch Engine's lempos, as in house-n.
LEMPOS = {
    "n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADV", "r": "ADV", "i": "ADP", "p": "ADP",
    "c": "CCONJ", "d": "PRON", "m": "NUM", "x": "X",
}  # fmt: skip


@lru_cache(maxsize=1 << 12)
def universal_tag(tag: str) -> str | None:
    """Map a tag to UPOS, or to None. Of two, as in NN1-VVB, the first is the tagger's choice."""
    tag = tag.strip()
    if tag.upper() in TAGS or not tag:
        return tag.upper() or NONE
    first = re.sub(r"(?<=\w\w)[-|]\w+$", "", tag)
    return next((upos for pattern, upos in _TABLE if pattern.fullmatch(first)), None)


def unknown_tags(tag: Column) -> NDArray[np.bool_]:
    return tag.each(lambda s: pl.Series([universal_tag(t) is None for t in s], dtype=pl.Boolean))


def universal_tags(tag: Column, form: Column, sentence: NDArray[np.uint32]) -> pl.Series:
    """Map each word's tag to UPOS, with X for an unknown tag."""
    tag = tag.compact()
    names = pl.Series([universal_tag(name) or "X" for name in tag.strings], dtype=UPOS)
    upos = names.to_physical().to_numpy().take(tag.codes)
    lowered = form.mapped(lambda s: s.str.to_lowercase().str.replace("’", "'", literal=True))

    def tagged(pattern: str) -> NDArray[np.intp]:
        return np.flatnonzero(tag.each(lambda s: s.str.contains(f"^(?:{pattern})")))

    def spelled(rows: NDArray[np.intp], words: str) -> NDArray[np.intp]:
        return np.compress(lowered[rows].each(lambda s: s.is_in(words.split())), rows)

    def before_verb(rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        found, searching = np.zeros(len(rows), np.bool_), np.ones(len(rows), np.bool_)
        for step in (1, 2, 3):
            ahead = np.minimum(rows + step, len(upos) - 1)
            searching &= (sentence[ahead] == sentence[rows]) & (ahead == rows + step)
            found |= searching & among(TAGS, "VERB", "AUX")[upos[ahead]]
            searching &= among(TAGS, "ADV", "PRON")[upos[ahead]] | negation[ahead]
        return found

    negation = lowered.each(lambda s: s.is_in(["not", "n't"]))
    verbs = tagged("V[BDH]")
    upos[spelled(tagged("PRP$"), _PRONOUNS)] = TAGS.index("PRON")
    upos[spelled(tagged("PRF$"), "sich mich mir dich dir uns euch einander")] = TAGS.index("PRON")
    upos[spelled(tagged("MD$"), _MODALS)] = TAGS.index("AUX")
    upos[spelled(tagged("IN$"), _SUBORDINATORS)] = TAGS.index("SCONJ")
    upos[spelled(tagged("RB$"), "not n't")] = TAGS.index("PART")
    upos[spelled(verbs, _BE)] = TAGS.index("AUX")
    helpers, tos = spelled(verbs, _HAVE_AND_DO), tagged("TO$")
    upos[helpers[before_verb(helpers)]] = TAGS.index("AUX")
    upos[tos[~before_verb(tos)]] = TAGS.index("ADP")
    return pl.Series("upos", TAGS, dtype=UPOS).gather(upos)


def split_jobim_tag(text: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """Split words such as ``mouse#NN`` into the word and its UPOS. Other words are untagged."""
    parts = text.str.extract_groups(r"^(.+)#([A-Z$]+)$").struct
    tag = parts[1].str.extract(f"^({'|'.join(_JOBIM_TAGS)})")
    pos = tag.replace_strict(_JOBIM_TAGS, default="X")
    return pl.coalesce(parts[0], text), pl.when(parts[1].is_null()).then(pl.lit(NONE)).otherwise(
        pos
    )
