"""English text that spaCy has labelled, brought to the conventions of our tokenizer and of UD.

spaCy's lemmas are not used, because its lemmatiser draws on WordNet, which judges thesauri. An
inflected word's lemma is instead the base form that the same text shows most often.

To label raw text: silver.py label OUTPUT.conllu TEXT...
To make the English model: silver.py train MODEL.npz TREEBANK LABELLED.conllu...
"""

import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import polars as pl

from wordkin.annotation.language import language
from wordkin.annotation.model import Header, Model
from wordkin.annotation.tagger import BASIC
from wordkin.corpus.notes import Notes
from wordkin.training.endings import Examples, learn_endings, treebank_examples
from wordkin.training.perceptron import TaggedWords, learn_lexicon
from wordkin.training.treebank import (
    joined,
    open_treebanks,
    read_words,
    with_fine_tags,
    with_hyphenated_whole,
)

TREEBANK_TIMES = 3  # people's labels are visited this much more often than spaCy's
FEATURES = {
    "VB": "VerbForm=Inf", "VBG": "VerbForm=Ger", "VBN": "VerbForm=Part", "PRP$": "Poss=Yes",
    "WP$": "Poss=Yes", "WDT": "PronType=Rel", "WP": "PronType=Rel",
}  # fmt: skip
BASES = {"NOUN": "NN", "VERB": "VB|VBP", "ADJ": "JJ"}
PLURAL = [("s", ""), ("(?<=[sxzoh])es", ""), ("ies", "y")]
INFLECTIONS = {
    "NNS": [*PLURAL, ("ves", "f"), ("ves", "fe"), ("men", "man"), ("ses", "sis"), ("ae", "a"),
            ("i", "us")],
    "VBZ": PLURAL,
    "VBD|VBN": [("(?<!e)ed", ""), ("ed", "e"), ("ied", "y"), (r"(.)\1ed", r"\1")],
    "VBG": [("ing", ""), ("ing", "e"), ("ying", "ie"), (r"(.)\1ing", r"\1")],
    "JJR|JJS": [("e(r|st)", ""), ("e(r|st)", "e"), ("ie(r|st)", "y"), (r"(.)\1e(r|st)", r"\1")],
}  # fmt: skip
SILENT_E = (
    r"([cvu]|[^z]z|[^s]s|[^n]g|[^aeiourlw]l|iat"
    r"|[^aeo](a[bdkmprt]|i[bdklmnpr]|o[dklmpt]|u[dlmnrt]))$"
)
DIALECT = {"em": "PRON", "ye": "PRON", "yo": "PRON", "th": "DET", "o": "ADP", "wi": "ADP"}
IRREGULAR_VERBS = """
    be 's 'm 're ai art wast wert tis twas, have 've 'd,
    arise arose arisen, awake awoke awoken, bear bore borne born, beat beaten, befall befell
    befallen, beget begot begotten, behold beheld, bend bent, beseech besought, bid bade bidden,
    bind bound, bite bit bitten, bleed bled, blow blew blown, breed bred, burn burnt, cling clung,
    creep crept, deal dealt, dig dug, do doth dost didst, dream dreamt, drink drank drunk, dwell
    dwelt, feed fed, flee fled, fling flung, fly flew flown, forbear forbore, forbid forbade
    forbidden, foresee foresaw foreseen, foretell foretold, forgive forgave forgiven, forsake
    forsook forsaken, freeze froze frozen, hang hung, have hath hast, hide hid hidden, kneel knelt,
    lean leant, leap leapt, learn learnt, lend lent, lie lain, light lit, mislead misled, mistake
    mistook mistaken, overcome overcame, overhear overheard, overrun overran, oversee oversaw
    overseen, overtake overtook overtaken, overthrow overthrew overthrown, partake partook, rebuild
    rebuilt, repay repaid, rewrite rewrote rewritten, ride rode ridden, ring rang rung, say saith,
    seek sought, sew sewn, shake shook shaken, shine shone, shrink shrank shrunk, sing sang sung,
    sink sank sunk, slay slew slain, slide slid, sling slung, smell smelt, smite smote smitten, sow
    sown, speed sped, spell spelt, spill spilt, spin spun, spit spat, spoil spoilt, spring sprang
    sprung, steal stole stolen, sting stung, strew strewn, stride strode, strike struck stricken,
    string strung, strive strove striven, swear swore sworn, sweep swept, swell swollen, swim swam
    swum, swing swung, tear tore torn, tread trod trodden, undergo underwent undergone, undertake
    undertook undertaken, undo undid undone, uphold upheld, wake woke woken, wear wore worn, weave
    wove woven, weep wept, withdraw withdrew withdrawn, withhold withheld, withstand withstood,
    wring wrung, work wrought, misunderstand misunderstood, fry fried frying, bathe bathed bathing
"""
IRREGULAR_NOUNS = """
    bacterium bacteria, criterion criteria, goose geese, grandchild grandchildren, louse lice,
    matrix matrices, mouse mice, ox oxen, phenomenon phenomena, tooth teeth, vertex vertices,
    genus genera, index indices, series, species, polyhedron polyhedra, axis axes, sea seas, guinea
    guineas, supply supplies, ground grounds, content contents, glass glasses, manner manners, troop
    troops
"""


def conform(words: pl.DataFrame) -> pl.DataFrame:
    """Change the tags on which spaCy and UD differ, and join hyphenated words."""
    form, upos, xpos, relation = map(pl.col, ("form", "upos", "xpos", "relation"))
    tag = (
        pl.when(xpos == "WRB").then(pl.lit("ADV"))
        .when(upos == "ADP", relation == "mark").then(pl.lit("SCONJ"))
        .when(upos == "SCONJ", relation == "case").then(pl.lit("ADP"))
        .when(upos == "PRON", xpos == "DT", ~form.str.contains("^[Tt]h")).then(pl.lit("DET"))
        .when(upos == "PROPN", form.str.contains("^[a-z]{4,}$")).then(pl.lit("NOUN"))
        .when(form.is_in(list(DIALECT))).then(form.replace(DIALECT))
        .when(form == "%").then(pl.lit("SYM"))
        .otherwise(upos)
    )  # fmt: skip
    features = xpos.replace_strict(FEATURES, default="_")
    return with_hyphenated_whole(
        words.with_columns(upos=tag.cast(words["upos"].dtype), feats=features, lemma=pl.lit("_"))
    )


def silver_examples(words: pl.DataFrame) -> Examples:
    """Lemmas for the nouns, verbs and adjectives of labelled text."""
    counts = (
        words.filter(pl.col("upos").is_in(list(BASES)), pl.col("form").str.contains("^[a-z]+$"))
        .group_by("upos", "form", "xpos")
        .len()
        .sort("len", "form", "xpos", "upos")
    )
    usual = {(tag, form): (xpos, count) for tag, form, xpos, count in counts.iter_rows()}
    bases = {
        (tag, form): count
        for tag, form, xpos, count in counts.iter_rows()
        if re.fullmatch(BASES[tag], xpos)
        and (tag == "VERB" or usual[tag, form][0] == xpos)
        and count * 100 > usual[tag, form][1]
        and not (tag == "VERB" and re.search("[^e]ed$|[aeiou].*ing$", form))
    }
    # A verb whose base form is not in the text may show it as a noun, or with an -s.
    others = Counter[str]()
    for _, form, xpos, count in counts.iter_rows():
        if xpos in ("NN", "JJ", "NNS", "VBZ"):
            others[form.removesuffix("s") if xpos in ("NNS", "VBZ") else form] += count
    examples = {}
    for (tag, form), (xpos, count) in usual.items():
        rules = next((r for tags, r in INFLECTIONS.items() if re.fullmatch(tags, xpos)), [])
        stems = {re.sub(f"{ending}$", base, form) for ending, base in rules} - {form}
        stems = {
            stem for stem in stems if len(stem) > 2 and re.search("[aeiouy].|..[aeiouy]", stem)
        }
        attested = [(bases[tag, stem], stem) for stem in stems if (tag, stem) in bases]
        if attested:
            examples[tag, form] = max(attested)[1]
        elif tag == "VERB" and xpos != "VBZ" and stems:
            likely = _likely_base(form)
            examples[tag, form] = max(
                sorted(stems | {likely}), key=lambda s: others[s] + 2.5 * (s == likely)
            )
        elif count >= 2 and (re.search("(ed|ing)$", form) if rules else (tag, form) in bases):
            examples[tag, form] = form
    return examples


def _likely_base(form: str) -> str:
    """The base of a verb in -ed or -ing, by spelling alone."""
    stem = re.sub("ied$", "yed", form).removesuffix("ed").removesuffix("ing")
    if re.search(r"([bdgkmnprtv])\1$|[aeiou].*[^aeiou][aeo]ll$", stem):
        return stem[:-1]
    return stem + "e" if re.search(SILENT_E, stem) else stem


def irregular_examples() -> Examples:
    """Inflections that neither the treebank nor the rules above are sure to show."""
    return {
        (tag, form): entry.split()[0]
        for tag, entries in (("VERB", IRREGULAR_VERBS), ("NOUN", IRREGULAR_NOUNS))
        for entry in entries.split(",")
        for form in entry.split()
    }


def train(output: Path, files: list[Path]) -> None:
    """Learn from a treebank, and from the labelled text in the other files."""
    english = language("en")
    gold, *others = (read_words(open_treebanks([str(f)]), Notes(), english) for f in files)
    labelled = [with_fine_tags(conform(words), BASIC).with_columns(times=1) for words in others]
    gold = with_fine_tags(gold, BASIC).with_columns(times=TREEBANK_TIMES)
    examples = silver_examples(pl.concat(labelled)) | treebank_examples(gold, english)
    endings = learn_endings(examples | irregular_examples())
    # The lexicon is so large that parsing need not wait for a dictionary.
    lexicon_of = partial(learn_lexicon, min_count=3, helped_by="", capitals=False)
    words = TaggedWords(joined([gold, *labelled]), endings, lexicon_of)
    model = Model(words.lexicon, words.weights((1 << 18, BASIC), epochs=5), endings, "en")
    output.write_bytes(model.packed(Header()))


def label(output: Path, texts: list[Path]) -> None:
    import spacy

    pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    lines = (line for text in texts for line in text.read_text(encoding="utf-8").splitlines())
    with output.open("w", encoding="utf-8", newline="\n") as file:
        for doc in pipeline.pipe(" ".join(line.split()) for line in lines if line.strip()):
            for sentence in doc.sents:
                for i, t in enumerate(sentence, 1):
                    head = 0 if t.head == t else t.head.i - sentence.start + 1
                    misc = "_" if t.whitespace_ else "SpaceAfter=No"
                    print(
                        i, t, "_", t.pos_, t.tag_, "_", head, t.dep_, "_", misc, sep="\t", file=file
                    )
                print(file=file)


if __name__ == "__main__":
    if len(sys.argv) < 4 or not (command := {"label": label, "train": train}.get(sys.argv[1])):
        sys.exit(__doc__)
    command(Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
