"""The blend beside its two parts, and its time beside the encoder's library alone.

    python benchmarks/blend.py quality CORPUS... --lists FOLDER [--model NAME]
    python benchmarks/blend.py speed CORPUS [--model NAME]

A corpus may be a build, which spares parsing. Quality is Gamallo's mean AP against WordNet, over
the held-out words: those whose CRC-32 is odd. Only the words of the folder's nouns.txt and
verbs.txt get entries. The encoder alone is given the same words, and searched exactly.

Speed is the blend's whole stage on an empty cache: loading the model, encoding, searching, scoring
and storing. The peer loads the model and encodes the same texts. Imports are not timed.
"""

import argparse
import tempfile
import time
import zlib
from pathlib import Path

from timing import heading, row

import wordkin as wk
from wordkin.core.store import writing
from wordkin.pipeline.blend import pin_blend, store_blend, without_blend
from wordkin.similarity.blend_scorer import Blend
from wordkin.similarity.encoder import ENGLISH_MODEL, texts_of

TAGS = {"NOUN": "nouns", "VERB": "verbs"}


def held_out_mean_ap(thesaurus):
    items = wk.evaluate(thesaurus, "wordnet").items
    held_out = [zlib.crc32(word.encode()) % 2 == 1 for word in items["word"]]
    return items.filter(held_out)["mean_ap"].mean()


def quality(options, scratch):
    heading("Corpus", "Tokens", "Words", "Corpus alone", "Encoder alone", "Blend", "Gain")
    for corpus in options.corpora:
        for tag, name in TAGS.items():
            choices = {"pos": tag, "words": options.lists / f"{name}.txt", "blend": options.blend}
            blended = wk.build(corpus, scratch / "build", threads=options.threads, **choices)
            build, words = wk.open_build(scratch / "build"), blended.words
            vectors = Blend.from_profiles(blended.lists.profiles).vectors.astype(float)
            space = wk.Space.from_matrix(vectors, words["word"], counts=words["count"], pos=tag)
            parts = without_blend(build).thesaurus, wk.search(space, k=10, threads=options.threads)
            *alone, both = map(held_out_mean_ap, (*parts, blended))
            gain = f"{both / max(alone) - 1:.1%}"
            row(corpus.name, build.manifest.corpus.tokens, name, *alone, both, gain)


def speed(options, scratch):
    import torch
    from huggingface_hub import constants
    from sentence_transformers import SentenceTransformer

    folder, executor = scratch / "build", wk.Executor(options.threads)
    texts = texts_of(wk.build(options.corpora, folder, threads=executor).words, "en")
    # A first blend downloads the model and compiles the search.
    wk.build(folder, blend=options.blend, max_words=20, threads=executor)
    constants.HF_ASSETS_CACHE = str(scratch / "cache")
    manifest = wk.open_build(folder).manifest

    def blend():
        recipe = pin_blend(manifest.recipe.changed(blend=options.blend), "en", executor)
        with writing(folder) as store:
            store.keep_only(manifest.parts.values())
            store_blend(manifest, recipe, "en", store, executor)

    def library():
        torch.set_num_threads(options.threads)
        SentenceTransformer(options.model).encode(texts, batch_size=128)

    heading(f"{len(texts):,} words", "Seconds", "CPU seconds")
    for name, work in {"library": library, "blend": blend, "blend, cached": blend}.items():
        start, cpu = time.perf_counter(), time.process_time()
        work()
        row(name, time.perf_counter() - start, time.process_time() - cpu)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["quality", "speed"])
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--lists", type=Path)
    parser.add_argument("--model", default=ENGLISH_MODEL)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    options.blend = f'encoder(model="{options.model}")'
    with tempfile.TemporaryDirectory() as scratch:
        {"quality": quality, "speed": speed}[options.measure](options, Path(scratch))


if __name__ == "__main__":
    main()
