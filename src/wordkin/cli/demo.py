"""``wordkin demo``"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_line, print_sections, working
from wordkin.corpus.options import Where

Row = tuple[str, str]

_WORDS = ["war", "strong", "France", "income tax"]
_TAGS = {"nouns": "NOUN", "verbs": "VERB", "adjectives": "ADJ"}
_SEEDS = [("wheat", "cotton", "corn"), ("courage", "wisdom", "patience")]
_TRACED = "energy"


def demo(
    output: options.OutputFolder = Path("wordkin-demo"),
    where: Where = None,
    threads: options.Threads = None,
) -> None:
    """Build from the State of the Union addresses, and show some results."""
    with working(threads) as executor:
        thesaurus = wk.build(wk.demo_corpus(where=where), output, threads=executor)
        build = wk.open_build(output)
        history = _history(build, executor)
    corpus = build.manifest.corpus
    print_line(
        f"From {corpus.documents} addresses ({corpus.tokens:,} tokens): {len(thesaurus):,} entries"
    )
    sections = {
        "Words and terms that are used alike": list(_neighbors(thesaurus)),
        "The likeliest opposites": list(_opposites(thesaurus)),
        "Word lists from three seeds": list(_word_lists(build)),
        f"The neighbors of {_TRACED} through time": history,
        "Try next": [
            (f"wordkin explain {output} freedom liberty", "why two words are alike"),
            (f"wordkin serve {output}", "all of this in a browser"),
            ("wordkin build my-texts/ -o my-thesaurus", "your own corpus"),
        ],
    }
    # With --where, the addresses may lack an example's words.
    print_sections({heading: rows for heading, rows in sections.items() if rows})


def _neighbors(thesaurus: "wk.Thesaurus") -> Iterator[Row]:
    for word in _WORDS:
        if word in thesaurus:
            yield word, ", ".join(n.word for n in thesaurus.similar(word, k=5))


def _opposites(thesaurus: "wk.Thesaurus") -> Iterator[Row]:
    for name, tag in _TAGS.items():
        if pairs := list(thesaurus.relations(kind="opposite", pos=tag, n=3)):
            yield name, ", ".join(f"{pair.other}/{pair.word}" for pair in pairs)


def _word_lists(build: "wk.Build") -> Iterator[Row]:
    for seeds in _SEEDS:
        with suppress(wk.UnknownWordError):
            yield ", ".join(seeds), ", ".join(found.word for found in wk.expand(build, seeds, n=6))


def _history(build: "wk.Build", executor: "wk.Executor") -> list[Row]:
    if _TRACED not in build.thesaurus:
        return []
    periods = wk.timeline(build, _TRACED, step=50, k=4, sentences=0, threads=executor)
    return [(p.period, ", ".join(n.word for n in p.neighbors)) for p in periods if not p.thin]
