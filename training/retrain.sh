#!/bin/sh
# Retrains the five built-in models: retrain.sh TREEBANKS WIKI_CONLLU NOVELS_CONLLU
#
# TREEBANKS holds the *-train.conllu.xz files, WIKI_CONLLU the Wikipedia parts as spaCy labelled
# them, and NOVELS_CONLLU is silver.py's output for the novels that docs/parsing.md lists.
set -eu
here=$(dirname "$0")
models=$here/../src/wordkin/annotation/languages

python "$here/train.py" "$1"/en_*-train.conllu.xz -o "$models/en.npz" \
    --silver "$2"/part-0[0-3].conllu "$3" --bits 18 --epochs 5 --min-count 3 --dictionary en
# TreeGal's licence is not the models', so it only measures.
python "$here/train.py" "$1/gl_pud-train.conllu.xz" -o "$models/gl.npz" --dictionary gl
for lang in es fr pt; do
    python "$here/train.py" "$1/$lang"_*-train.conllu.xz -o "$models/$lang.npz" --dictionary $lang
done
