"""A small random treebank, as plain tokens for naive scans and as CoNLL-U files."""

import random
from typing import NamedTuple


class Token(NamedTuple):
    form: str
    lemma: str
    tag: str
    head: int
    relation: str
    space: bool
    written: str


# Each word is form/lemma/tag/head/relation. N, V and A are drawn at random, and ~ is no space.
SHAPES = [
    "The/the/DET/3/det A/3/amod N/4/nsubj V/0/root N~/4/obj ././PUNCT/4/punct",
    "N/3/nsubj:pass was/be/AUX/3/aux:pass V/0/root by/by/ADP/5/case N/3/obl:agent",
    "She/she/PRON/2/nsubj V/0/root and/and/CCONJ/4/cc V/2/conj N~/2/obj ,/,/PUNCT/7/punct N/5/conj"
    " or/or/CCONJ/9/cc N/5/conj",
    "N/2/nsubj picked/pick/VERB/0/root the/the/DET/4/det N/2/obj up/up/ADP/2/compound:prt",
    "Pick/pick/VERB/0/root up/up/ADP/1/compound:prt A/4/amod N/1/obj",
    "New/New/PROPN/2/compound York/York/PROPN/3/nsubj V/0/root in/in/ADP/6/case"
    " circuit/circuit/NOUN/6/compound breakers/breaker/NOUN/3/obl",
    "V/0/root A/4/amod circuit/circuit/NOUN/4/compound breaker/breaker/NOUN/1/obj",
    "N/0/root that/that/PRON/3/nsubj V/1/acl:relcl N/3/obj",
    "We/we/PRON/4/nsubj do~/do/AUX/4/aux n't/not/PART/4/advmod V/0/root"
    " well~/well/ADV/7/advmod -~/-/PUNCT/7/punct known/know/VERB/8/amod N/4/obj",
    "N/0/root del/de/ADP/4/case el/el/DET/4/det N/1/nmod",
    "=1+1/=1+1/SYM/2/dep N/0/root a.*b/a.*b/X/2/dep the/the/DET/2/dep the/the/DET/2/dep",
]
DRAWN = {
    "N": "cat/cat Cats/cat dog/dog dogs/dog run/run café/café saw/saw",
    "V": "saw/see sees/see run/run ran/run fed/feed",
    "A": "big/big bigger/big old/old",
}
TAGS = {"N": "NOUN", "V": "VERB", "A": "ADJ"}
YEARS = {f"doc{number}": 1850 + 20 * number for number in range(5)}


def _sentence(chance):
    tokens = []
    for word in chance.choice(SHAPES).split():
        form, *rest = word.split("/")
        form, space = form.removesuffix("~"), not form.endswith("~")
        if form in DRAWN:
            tag, (form, lemma) = TAGS[form], chance.choice(DRAWN[form].split()).split("/")
            rest = [lemma, tag, *rest]
        spelled = {"del": "de"}.get(form, form)
        written = "" if form == "el" else form
        tokens.append(Token(spelled, *rest[:2], int(rest[2]), rest[3], space, written))
    return tokens


def documents():
    chance = random.Random(0)
    return {name: [_sentence(chance) for _ in range(40)] for name in YEARS}


def write(folder):
    """Write the documents, and beside their folder a table of their years."""
    folder.mkdir()
    for name, sentences in documents().items():
        lines = []
        for tokens in sentences:
            for at, t in enumerate(tokens, 1):
                if t.written == "del":
                    lines.append(f"{at}-{at + 1}\tdel" + "\t_" * 8)
                misc = "_" if t.space else "SpaceAfter=No"
                cells = at, t.form, t.lemma, t.tag, "_", "_", t.head, t.relation, "_", misc
                lines.append("\t".join(map(str, cells)))
            lines.append("")
        (folder / f"{name}.conllu").write_text("\n".join(lines) + "\n", encoding="utf-8")
    rows = "".join(f"{name}.conllu,{year}\n" for name, year in YEARS.items())
    (folder.parent / "years.csv").write_text(f"file,year\n{rows}")
    return folder
