"""Train a tagger and its lemma rules from CoNLL-U. The same inputs give the same model.

Use the result with --parser "rules(model=FILE.npz)".
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import polars as pl
import silver
from derived import with_derived
from endings import learn_endings, treebank_examples
from perceptron import learn_lexicon, learn_weights
from treebank import read_words, with_fine_tags

from wordkin.annotation.dictionary import dictionary
from wordkin.annotation.model import Model
from wordkin.core.errors import WordkinError

TREEBANK_TIMES = 3  # beside model-labelled text, people's labels are visited this much more often
FOLDS = 10


def train(options: argparse.Namespace) -> Model:
    if options.dictionary:
        dictionary(options.dictionary)  # refuses an unknown language before the work starts
    gold = [with_fine_tags(read_words(path)) for path in options.treebanks]
    labelled = [with_fine_tags(silver.conform(read_words(path))) for path in options.silver]
    examples = treebank_examples(pl.concat(gold))
    if labelled:
        examples = silver.silver_examples(pl.concat(labelled)) | examples
        examples |= silver.irregular_examples()

    parts = [part.with_columns(times=TREEBANK_TIMES if labelled else 1) for part in gold]
    parts += [part.with_columns(times=1) for part in labelled]
    words = pl.concat(part.with_columns(file=i) for i, part in enumerate(parts))
    words = words.with_columns(sentence=pl.struct("file", "sentence").rle_id().cast(pl.UInt32))
    stretch = max(1, words[-1, "sentence"] // (FOLDS * 20))
    fold = pl.col("sentence") // stretch % FOLDS
    words = words.select("form", "upos", "tag", "sentence", "times", fold=fold)
    words = with_derived(words, options.seed)

    endings = learn_endings(examples)
    # With labelled text the lexicon is large, and parsing need not wait for a dictionary.
    helped_by = "" if labelled else options.dictionary
    lexicon_of = partial(learn_lexicon, min_count=options.min_count, helped_by=helped_by)
    weights = learn_weights(words, endings, lexicon_of, options.bits, options.epochs, options.seed)
    return Model(lexicon_of(words), weights, endings, options.dictionary)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("treebanks", nargs="+", type=Path, help="CoNLL-U files, plain, .gz or .xz")
    add("-o", "--output", type=Path, required=True)
    add("--silver", nargs="+", type=Path, default=[], help="English CoNLL-U labelled by spaCy")
    add("--dictionary", metavar="LANG", default="", help="let the model use simplemma's dictionary")
    add("--bits", type=int, default=17, choices=range(8, 25), help="2^bits rows of weights")
    add("--epochs", type=int, default=20)
    add("--min-count", type=int, default=1, help="rarer words stay out of the lexicon")
    add("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    try:
        train(options).save(options.output)
    except (OSError, UnicodeError, WordkinError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
