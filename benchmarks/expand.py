"""From three seeds, how many of the first 30 words are not of their class?

    python benchmarks/expand.py BUILD [--vectors FILE.bin]

The classes are 27 of WordNet's, each a synset with all that is below it, and the three lists of
places. Every third is for tuning, and the figures are reported on the others. Each class is tried
with 10 draws of seeds from its 30 most frequent members that belong to it in half their senses.

The peers are the sum of the seeds' own lists, and gensim's `most_similar` on word2vec as
benchmarks/quality.py tunes it. All three choose among the same words: the entries of the class's
part of speech that word2vec has too. gensim also gets the lowest count for a candidate that suits
it best on the tuning classes, and so does the sum. --vectors keeps word2vec's vectors between runs.

A word that the gold standards lack is an error, even if it is a river or a sport. One further row
skips such words.
"""

import argparse
import tempfile
import time
import zlib
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from quality import TUNED, kept, key, word2vec, write_tokens
from timing import heading, row

import wordkin as wk
from wordkin.evaluation.gold.related import PLACES
from wordkin.exchange.wordnet.wordnet import HYPERNYM, princeton
from wordkin.thesaurus import matching

FIRST, DRAWS, SEEDS = 30, 10, 3
LEAST_COUNTS = (0, 10, 20, 50, 100, 200)
NOUNS = {
    "illness": "14061805", "vehicle": "04524313", "mammal": "01861778", "bird": "01503061",
    "food": "00021265 07555863", "chemical element": "14622893", "body part": "05220461",
    "musical instrument": "03800933", "weapon": "04565375", "clothing": "03051540",
    "sport": "00523513", "building": "02913152", "relative": "10235549", "feeling": "00026192",
    "science": "05999797", "crime": "00766234", "plant": "00017222", "landform": "09287968",
    "drug": "03247620", "compound": "14818238", "unit": "13583724", "scientist": "10560637",
}  # fmt: skip
NAMES = {
    "American state": "08655464", "deity": "09505418", "language": "06904171",
    "river": "09411430", "writer": "10794014",
}  # fmt: skip


class Trial(NamedTuple):
    name: str
    is_tuning: bool
    pos: str
    seeds: list[str]
    members: set[str]


def classes():
    """Yield each class's name and tag, its lemmas, and the share of each one's senses in it."""
    net = princeton()
    senses = net.senses.filter(pl.col("synset").str.ends_with("n"))
    below = dict(net.links.filter(relation=HYPERNYM).group_by("target").agg("source").rows())
    for pos, tops in (("NOUN", NOUNS), ("PROPN", NAMES)):
        for name, offsets in tops.items():
            synsets = [f"{offset}-n" for offset in offsets.split()]
            for synset in synsets:
                synsets += below.get(synset, [])
            shares = senses.group_by("lemma").agg(share=pl.col("synset").is_in(synsets).mean())
            yield name, pos, shares.filter(pl.col("share") > 0)
    places = pl.read_csv(PLACES, separator="\t")
    for name in ("country", "capital", "town"):
        lemmas = places.filter(pl.col("class") == name).select(lemma=matching.key("word"))
        yield name, "PROPN", lemmas.unique().with_columns(share=1.0)


def trials(words):
    for number, (name, pos, lemmas) in enumerate(classes()):
        members = words.filter(pos=pos).with_columns(lemma=matching.key("word"))
        members = members.join(lemmas, "lemma", maintain_order="left")
        clear = members.filter(pl.col("share") >= 0.5)["word"].head(FIRST).to_list()
        random = np.random.default_rng(zlib.crc32(name.encode()))
        for _ in range(DRAWS if len(clear) >= SEEDS else 0):
            seeds = random.choice(clear, SEEDS, replace=False).tolist()
            yield Trial(name, number % 3 == 0, pos, seeds, set(members["word"]) - set(seeds))


def errors(trial, ranked, allowed):
    """Count the wrong words among the first 30, or as many as the corpus has of the class."""
    wanted = min(FIRST, len(trial.members))
    kept = (word for word in ranked if word in allowed and word not in trial.seeds)
    return wanted - len(trial.members.intersection(islice(kept, wanted)))


def summed_lists(thesaurus, trial):
    total = {}
    for seed in trial.seeds:
        for neighbor in thesaurus.similar(seed, trial.pos, k=1000):
            total[neighbor.word] = total.get(neighbor.word, 0) + neighbor.score
    return sorted(total, key=total.get, reverse=True)


def most_similar(vectors, words, trial):
    scores = vectors.most_similar([key(seed, trial.pos) for seed in trial.seeds], topn=None)
    own = words.filter(pos=trial.pos)
    return own["word"].gather(np.argsort(-scores[own["vector"]])).to_list()


def shared_words(thesaurus, vectors):
    places = [vectors.key_to_index.get(key(*word[:2])) for word in thesaurus.words.rows()]
    return thesaurus.words.with_columns(vector=pl.Series(places)).drop_nulls("vector")


def main(build, vectors):
    thesaurus = build.thesaurus
    words = shared_words(thesaurus, vectors)
    asked = list(trials(words))
    tuning = np.array([trial.is_tuning for trial in asked])

    start = time.process_time()
    grown = [wk.expand(build, trial.seeds, pos=trial.pos, n=300) for trial in asked]
    seconds = (time.process_time() - start) / len(asked)
    ours = [[word.word for word in each] for each in grown]
    peers = {
        "Summed lists": [summed_lists(thesaurus, trial) for trial in asked],
        "gensim": [most_similar(vectors, words, trial) for trial in asked],
    }

    def compared(candidates):
        def scored(lists, least=0):
            common = candidates.filter(pl.col("count") >= least)
            allowed = {pos: set(common.filter(pos=pos)["word"]) for pos in ("NOUN", "PROPN")}
            return np.array(
                [errors(t, r, allowed[t.pos]) for t, r in zip(asked, lists, strict=True)]
            )

        def at_its_best(lists):
            return min((scored(lists, n) for n in LEAST_COUNTS), key=lambda e: e[tuning].mean())

        return {"expand": scored(ours)} | {name: at_its_best(each) for name, each in peers.items()}

    systems = compared(words)
    heading("Class", *systems)
    names = np.array([trial.name for trial in asked])
    for name in dict.fromkeys(names[~tuning]):
        row(str(name), *(float(found[names == name].mean()) for found in systems.values()))
    for name, chosen in (("Tuning classes", tuning), ("Other classes", ~tuning)):
        label = f"**{name}** ({len(set(names[chosen]))})"
        row(label, *(float(found[chosen].mean()) for found in systems.values()))
    places = pl.read_csv(PLACES, separator="\t").select(matching.key("word")).to_series()
    gold = pl.concat([princeton().senses["lemma"], places]).implode()
    judged = compared(words.filter(matching.key("word").is_in(gold))).values()
    row("**Other classes, known words only**", *(float(found[~tuning].mean()) for found in judged))

    heading("Other classes, the list ends", "Words", "Precision", "F1")
    known = set(words.select("word", "pos").rows())
    for name, end in {"at the stop": None, "at 10": 10, "at 30": 30, "at 100": 100}.items():
        figures = []
        for trial, each in zip(asked, grown, strict=True):
            listed = [w.word for w in each.words[: end or each.stop] if w[:2] in known]
            hits, size = len(trial.members.intersection(listed)), len(listed)
            figures.append((size, hits / max(size, 1), 2 * hits / (size + len(trial.members))))
        row(name, *np.mean(np.array(figures)[~tuning], axis=0).tolist())
    print(f"\nAn expansion took {1000 * seconds:.0f} ms.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=wk.open_build)
    parser.add_argument("--vectors", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tokens = Path(scratch, "tokens.txt")

        def train():
            write_tokens(options.build, tokens)
            return word2vec(tokens, 2, **TUNED)

        main(options.build, kept(options.vectors or Path(scratch, "vectors.bin"), train))
