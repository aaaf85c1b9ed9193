"""Other taggers' parts of speech, mapped to UPOS.

One table serves Penn, TreeTagger (English and French), Sketch Engine's English, CLAWS 5, CLAWS 2
and 7 with SUSANNE's subtags, STTS and EAGLES, so a file's tagset need not be guessed. The few tags
that differ between them, such as PRP (Penn's pronoun and CLAWS 5's preposition), are settled by the
word, in `corpus.tagsets`.
"""

import re
from functools import lru_cache

from wordkin.core.tokens import NONE, TAGS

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


@lru_cache(maxsize=1 << 12)
def universal_tag(tag: str) -> str | None:
    """Map a tag to UPOS, or to None. Of two, as in NN1-VVB, the first is the tagger's choice."""
    tag = tag.strip()
    if tag.upper() in TAGS or not tag:
        return tag.upper() or NONE
    first = re.sub(r"(?<=\w\w)[-|]\w+$", "", tag)
    return next((upos for pattern, upos in _TABLE if pattern.fullmatch(first)), None)
