"""Small corpora for tests, and a way to tell whether two builds are the same."""

import random
from pathlib import Path

_TOPICS = [
    (
        "cook chef baker waiter",
        "boiled stirred poured warmed",
        "kettle soup sauce broth",
        "hot salty",
    ),
    (
        "pilot driver sailor rider",
        "steered parked repaired washed",
        "car truck boat van",
        "fast rusty",
    ),
    (
        "judge lawyer clerk witness",
        "signed drafted filed read",
        "contract letter report will",
        "long legal",
    ),
]


def write_prose(folder, files=4, sentences=150, seed=0):
    """Raw English in which each topic's words share their contexts."""
    chance = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(files):
        lines = []
        for _ in range(sentences):
            who, did, what, how = (chance.choice(words.split()) for words in chance.choice(_TOPICS))
            lines.append(f"The {who} {did} the {how} {what}{chance.choice(['', '', 's'])}.")
        (folder / f"{seed}-{number}.txt").write_text(" ".join(lines) + "\n", encoding="utf-8")
    return folder


def conllu(*sentences):
    """CoNLL-U from sentences of ``lemma/UPOS/head/relation`` words."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            lemma, tag, head, relation = word.split("/")
            lines.append(f"{number}\t{lemma}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def contents(folder):
    """Every file's bytes, by its path within the folder."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != "lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
