"""``wordkin train``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_sections, working

_METRICS = {
    "upos": "parts of speech",
    "lemmas": "lemmas",
    "word_f1": "words found (F1)",
    "triple_precision": "links between content words, precision",
    "triple_recall": "links between content words, recall",
}


def train(
    treebanks: Annotated[
        list[str], Argument(metavar="TREEBANK...", help="CoNLL-U files, folders or archives.")
    ],
    lang: Annotated[str, Option(help="The language, such as sv or Swedish.")],
    output: Annotated[Path, Option("-o", "--output", metavar="MODEL", help="The file to write.")],
    write_grammar: Annotated[
        Path | None, Option(metavar="FILE", help="Write a copy of the rules, to read and edit.")
    ] = None,
    grammar: Annotated[
        Path | None, Option(metavar="FILE", help="Put these rules in the model, and learn none.")
    ] = None,
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Skip and count faulty sentences.")
    ] = False,
    threads: options.Threads = None,
    json: options.Json = False,
) -> None:
    """Learn a language's words, tags, lemmas and syntax from a treebank."""
    with working(threads) as executor:
        made = wk.train(
            treebanks,
            output,
            lang=lang,
            write_grammar=write_grammar,
            grammar=grammar,
            skip_bad=skip_bad,
            threads=executor,
        )
    if json:
        print_json(made.to_dict())
        return
    sizes = [(made.sentences, "sentences"), (made.words, "words"), (made.rules, "rules")]
    figures = [(f"{v:5.1f}%", _METRICS[name]) for name, v in made.accuracy.items() if v is not None]
    print_sections({"Trained": sizes, f"Accuracy on {made.held_out:,} held-out words": figures})
    for note in made.notes:
        print_line(note)
    print_line(f'Use it with: --lang {made.lang} --parser "rules(model={made.model})"')
