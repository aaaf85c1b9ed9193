#!/bin/sh
# Retrains the built-in models: retrain.sh TREEBANKS WIKI_CONLLU NOVELS_CONLLU
#
# TREEBANKS holds the *-train.conllu.xz files, WIKI_CONLLU the Wikipedia parts as spaCy labelled
# them, and NOVELS_CONLLU is the output of silver.py label for these novels of ELTeC-eng, in this
# order: ENG18540_Dickens, ENG18610_Eliot, ENG18900_Doyle, ENG18551_Trollope and ENG18570_Bronte.
set -eu
here=$(dirname "$0")
models=$here/../src/wordkin/annotation/languages

python "$here/silver.py" train "$models/en.npz" "$1/en_ewt-train.conllu.xz" \
    "$2"/part-0[0-3].conllu "$3"
# TreeGal's licence is not the models', so it only measures.
wordkin train "$1/gl_pud-train.conllu.xz" --lang gl -o "$models/gl.npz" --grammar "$models/gl.rules"
for lang in es fr pt; do
    wordkin train "$1/$lang"_*-train.conllu.xz --lang $lang -o "$models/$lang.npz" \
        --grammar "$models/$lang.rules"
done
for lang in de it nl ru; do
    rm -f "$models/$lang.rules"
    wordkin train "$1/$lang"_*-train.conllu.xz --lang $lang -o "$models/$lang.npz" \
        --write-grammar "$models/$lang.rules"
done
