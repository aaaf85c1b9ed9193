"""Derive the shipped WordNet tables: derive_wordnet.py FOLDER

FOLDER is Princeton's own WordNet 3.0 database, as in NLTK's data. Debian's copy will not do: its
offsets are shifted, and the Open Multilingual Wordnet names synsets by Princeton's.
"""

import argparse
from pathlib import Path

from wordkin.core.files import replacing
from wordkin.exchange.wordnet.files import read_wordnet
from wordkin.exchange.wordnet.wordnet import DATA, TABLES

DOG = ("02084071-n", "dog")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    wordnet = read_wordnet(folder)
    if DOG not in wordnet.senses.rows():
        parser.error(f"{folder} does not have the offsets of Princeton's WordNet 3.0.")
    for name in TABLES:
        with replacing(DATA / f"wordnet-{name}.parquet") as draft:
            getattr(wordnet, name).write_parquet(draft, compression_level=22, statistics=False)
