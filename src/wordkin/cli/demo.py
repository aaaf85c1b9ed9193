"""``wordkin demo``"""

from pathlib import Path

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_line, print_table, working
from wordkin.corpus.options import Where

_WORDS = {"war": "NOUN", "tax": "NOUN", "increase": "VERB", "strong": "ADJ", "France": "PROPN"}


def demo(
    output: options.OutputFolder = Path("wordkin-demo"),
    where: Where = None,
    threads: options.Threads = None,
) -> None:
    """Build from the State of the Union addresses, and show some neighbors."""
    with working(threads) as executor:
        thesaurus = wk.build(wk.demo_corpus(where=where), output, threads=executor)
    corpus = wk.open_build(output).manifest.corpus
    print_line(
        f"From {corpus.documents} addresses ({corpus.tokens:,} tokens): {len(thesaurus):,} entries"
    )
    entries = (
        thesaurus.similar(word, pos, k=6) for word, pos in _WORDS.items() if word in thesaurus
    )
    print_table((entry.word, ", ".join(n.word for n in entry)) for entry in entries)
    print_line()
    print_line("Try next")
    print_table(
        [
            (f"wordkin similar {output} freedom", "a word's neighbors"),
            (f"wordkin explain {output} freedom liberty", "why two words are alike"),
            ("wordkin build my-texts/ -o my-thesaurus", "your own corpus"),
        ]
    )
