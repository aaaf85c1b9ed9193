"""How many of an English build's headwords are invented, and how many codes have entries.

    python benchmarks/headwords.py BUILD...

A noun or adjective is invented if neither the corpus nor WordNet spells it so, in any case. WordNet
only measures. A code is a word of the corpus with a letter and a digit that is no number with an
ending or a unit, such as "15th" or "10mg".
"""

import argparse
from dataclasses import replace
from pathlib import Path

import polars as pl

import wordkin as wk
from wordkin.exchange.wordnet.wordnet import princeton

CODES = 200


def measure(folder: Path) -> str:
    build = wk.open_build(folder)
    counts = [
        shard.table["form"].value_counts().cast({"form": pl.String})
        for shard in replace(build.corpus, corrections=None)
    ]
    forms = pl.concat(counts).group_by("form").sum()
    form, word = pl.col("form"), pl.col("word").str.to_lowercase()
    known = pl.concat([forms["form"].str.to_lowercase(), princeton().senses["lemma"]]).implode()
    entries = build.thesaurus.words
    single = entries.filter(pl.col("pos").is_in(["NOUN", "ADJ"]), ~word.str.contains(" "))
    invented = single.filter(~word.is_in(known)).height

    codes = forms.filter(
        form.str.contains(r"\d"),
        form.str.contains(r"\p{L}"),
        ~form.str.contains(r"^[\d.,-]+\p{Ll}[\p{Ll}-]*$"),
    )
    commonest = codes.sort("count", "form", descending=True)["form"].head(CODES)
    found = commonest.str.to_lowercase().is_in(entries.select(word)["word"].implode())
    return (
        f"{invented:,} of {single.height:,} ({invented / single.height:.2%}) "
        f"| {found.sum()} of {len(found)}"
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("builds", nargs="+", type=Path)
    print("| Build | Invented nouns and adjectives | Commonest codes with entries |\n|---|---|---|")
    for folder in arguments.parse_args().builds:
        print(f"| {folder.name} | {measure(folder)} |")


if __name__ == "__main__":
    main()
