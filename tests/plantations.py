"""Parsed corpora whose neighbors are known: nouns in families that share verbs and adjectives."""

from pathlib import Path

import numpy as np

HOSTILE = "<img/src=x/onerror=alert(1)>"
FAMILIES = {
    "drink": (["tea", "coffee", "juice", HOSTILE], ["pour", "sip", "brew"], ["hot", "sweet"]),
    "vehicle": (["car", "truck", "van", "café"], ["drive", "park", "repair"], ["fast", "rusty"]),
}


def sentence(verb: str, adjective: str, noun: str) -> str:
    """ "They VERBed the ADJECTIVE NOUNs." in CoNLL-U."""
    rows = [
        ("They", "they", "PRON", 2, "nsubj", "_"),
        (f"{verb}ed", verb, "VERB", 0, "root", "_"),
        ("the", "the", "DET", 5, "det", "_"),
        (adjective, adjective, "ADJ", 5, "amod", "_"),
        (f"{noun}s", noun, "NOUN", 2, "obj", "SpaceAfter=No"),
        (".", ".", "PUNCT", 2, "punct", "_"),
    ]
    return conllu(rows)


def conllu(rows) -> str:
    lines = (
        f"{at}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}\n"
        for at, (form, lemma, tag, head, relation, misc) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


def small(folder: Path, *, swapped: bool = False) -> Path:
    """A file for each family, with each combination once. If `swapped`, tea and car trade places.

    "kettle" is seen once, and only "coffee" is roasted.
    """
    folder.mkdir(parents=True)
    trade = {"tea": "car", "car": "tea"} if swapped else {}
    for name, (nouns, verbs, adjectives) in FAMILIES.items():
        text = "".join(
            sentence(verb, adjective, trade.get(noun, noun))
            for noun in nouns
            for verb in verbs
            for adjective in adjectives
        )
        if name == "drink":
            text += sentence("boil", "hot", "kettle") + sentence("roast", "dark", "coffee")
        (folder / f"{name}.conllu").write_text(text, encoding="utf-8")
    return folder


def spelled(prefix: str, number: int) -> str:
    return prefix + "".join("bcdfghjklm"[int(digit)] for digit in f"{number:03}")


def large(folder: Path, seed: int, trade: dict[int, int] | None = None) -> Path:
    """Eight documents on 120 nouns in a ring, each of which takes the verbs and adjectives near it.

    Every tenth noun is rare. `trade` has nouns take the places of others.
    """
    folder.mkdir(parents=True)
    random = np.random.default_rng(seed)
    shares = np.where(np.arange(120) % 10 == 9, 0.3, 1)
    for document in range(8):
        nouns = random.choice(120, 1300, p=shares / shares.sum())
        near = (nouns + random.normal(0, 5, (2, len(nouns))).round().astype(int)) % 120 // 3
        text = "".join(
            sentence(spelled("v", v), spelled("a", a), spelled("n", (trade or {}).get(n, n)))
            for n, v, a in zip(nouns.tolist(), *near.tolist(), strict=True)
        )
        (folder / f"{document}.conllu").write_text(text, encoding="utf-8")
    return folder


DATED_NAMES = "{year}_{author}_*"


def dated(folder: Path) -> Path:
    """The `large` corpus for the 1900s, 1910s and 1920s, with four years for each of six authors.

    In the 1920s, nouns 0 and 60 have traded places. The 1940s have a single sentence.
    """
    folder.mkdir(parents=True)
    for decade, authors in enumerate((("Ash", "Bay"), ("Elm", "Fir"), ("Oak", "Yew"))):
        written = large(folder / "decade", decade, {0: 60, 60: 0} if decade == 2 else None)
        for at, file in enumerate(sorted(written.iterdir())):
            file.rename(folder / f"{1900 + 10 * decade + at}_{authors[at % 2]}_a.conllu")
        written.rmdir()
    last = sentence(*(spelled(kind, 0) for kind in "van"))
    (folder / "1945_O'Hara_a.conllu").write_text(last, encoding="utf-8")
    return folder
