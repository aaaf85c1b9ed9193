"""A made-up treebank of something like Esperanto, in which case alone tells subject from object."""

import random

NOUNS = [
    "hund",
    "kat",
    "bird",
    "fiŝ",
    "infan",
    "vir",
    "dom",
    "urb",
    "arb",
    "flor",
    "libr",
    "tabl",
    "pord",
    "mur",
    "ĉambr",
    "ŝip",
]
VERBS = ["vid", "am", "ĉas", "aŭd", "serĉ", "trov", "port", "kon", "help", "vok"]
ADJECTIVES = ["bon", "grand", "nov", "bel", "alt", "jun"]


def sentence(chance):
    """Rows of form, lemma, upos, feats, head (as a name), relation and the row's own name."""

    def phrase(relation, ending):
        case = "Case=Acc" if ending == "n" else "Case=Nom"
        noun, adjective = chance.choice(NOUNS), chance.choice(ADJECTIVES)
        words = [
            ("la", "la", "DET", "_", relation, "det", ""),
            (f"{adjective}a{ending}", f"{adjective}a", "ADJ", case, relation, "amod", ""),
        ]
        words = [word for word in words if chance.random() < 0.6]
        return [*words, (f"{noun}o{ending}", f"{noun}o", "NOUN", case, "verb", relation, relation)]

    stem = chance.choice(VERBS)
    verb = [(f"{stem}as", f"{stem}i", "VERB", "VerbForm=Fin", "", "root", "verb")]
    if chance.random() < 0.3:
        parts = [phrase("nsubj", ""), [*verb, ("lin", "li", "PRON", "_", "verb", "obj", "")]]
    else:
        parts = [phrase("nsubj", ""), verb, phrase("obj", "n")]
    if chance.random() < 0.3:
        parts.append([("en", "en", "ADP", "_", "obl", "case", ""), *phrase("obl", "")])
    chance.shuffle(parts)
    return [
        *(word for part in parts for word in part),
        (".", ".", "PUNCT", "_", "verb", "punct", ""),
    ]


def write_treebank(path, sentences=150, blank=()):
    """Write CoNLL-U, in which "en la" is "nel", and "lin" joins its verb. `blank` columns are _."""
    chance, lines = random.Random(0), []
    for _ in range(sentences):
        words = sentence(chance)
        numbers = {word[-1]: i for i, word in enumerate(words, 1)} | {"": 0}
        for i, (form, lemma, upos, feats, head, relation, _) in enumerate(words, 1):
            following = words[i][0] if i < len(words) else ""
            if (form, following) == ("en", "la") or following == "lin":
                whole = "nel" if form == "en" else form + following
                lines.append("\t".join([f"{i}-{i + 1}", whole, *"_" * 8]))
            cells = [i, form, lemma, upos, "_", feats, numbers[head], relation, "_", "_"]
            lines.append("\t".join("_" if n in blank else str(c) for n, c in enumerate(cells)))
        lines.append("")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path
