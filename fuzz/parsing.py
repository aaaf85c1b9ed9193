"""Random text through the scanner, tokenizer, tagger and grammars: parsing.py [SECONDS] [SEED]

Numba checks every index here, and keeps that machine code apart from the usual. Each input must
give a well-formed token table or one of our own errors, and each document must parse as it does
alone. A failure is printed with its input, which belongs in a test.
"""

import os
import tempfile
from pathlib import Path

# Numba reads its settings when it loads.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(Path(tempfile.gettempdir(), "wordkin-fuzz"))

import argparse
import random
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial

import polars as pl

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from annotation.tables import assert_contract, plain

from wordkin.annotation.parsers import Parser, none, rules
from wordkin.core.errors import WordkinError
from wordkin.corpus.formats.lines import line_mode

WORDS = """the The of and Mr. e.g U.S. I a C p53 IL 6 3,000 NET TCP www. http:// dog dogs saw is
don t s n't can not gov ern ment lrb del dárselo l' qu'il des fazê-lo coa nos İ ß é 中文 क्ष ก
&amp; &#0; &#xD800; &nbsp; &#10; Ã© â€™ (cid:12) (cid: 😀 ﬁ ² ﷺ"""
MARKS = "..,,--''\"/+#&@_:;!?()*=\\`´’‘“¬…·\xad\xa0\x85\0\x02\t\f\r\u0301\u200b\u200d\ufe0f\ufffe"
FRAGMENTS = [*WORDS.split(), *MARKS, "\ud800", "\U0010ffff", "-\n", "\n\n", *"\n" * 4, *" " * 40]
TERMS = "NOUN VERB DET ADP ANY EDGE PUNCT !NOUN ADJ? ANY* NOUN|VERB ANY-obj seen keep VERB.Fin"
ACTIONS = [
    "obj({},{})",
    "conj({},{})",
    "case({},{})",
    "keep({})",
    "drop({})",
    "root({})",
    "seen({})",
]


def text(rng: random.Random) -> str:
    fragments = [*FRAGMENTS, *(chr(rng.randrange(1 << rng.randint(7, 20))) for _ in range(8))]
    some = rng.sample(fragments, rng.choice([2, 5, 20, len(fragments)]))
    return "".join(rng.choices(some, k=rng.choice([0, 1, 2, 3, 8, 30, 100, 1500])))


def grammar(rng: random.Random) -> str:
    def rule() -> str:
        terms = rng.choices(TERMS.split(), k=rng.randint(2, 4))
        actions = rng.choices(ACTIONS, k=rng.randint(1, 3))
        done = (action.format(*rng.sample(range(1, len(terms) + 1), 2)) for action in actions)
        return f"{' '.join(terms)} => {' '.join(done)}\n"

    opening = "DET NOUN => det(2,1) seen(2)\n"
    return opening + (f"repeat\n{rule()}end\n" if rng.random() < 0.5 else rule())


def check_texts(parser: Parser, parsed: bool, documents: list[str]) -> None:
    line_mode(documents[0])
    table = parser.annotate(documents)
    assert_contract(table, parsed)
    last = plain(table.filter(document=len(documents) - 1))
    alone = plain(parser.annotate(documents[-1:]))
    numbered = pl.exclude("document", "sentence"), pl.col("sentence").rle_id()
    assert last.select(numbered).equals(alone.select(numbered))


def check_tokens(parser: Parser, parsed: bool, documents: list[str]) -> None:
    lists = [text.encode(errors="replace").decode().split(" ") for text in documents]
    assert_contract(parser.annotate_tokens(lists, range(len(lists))), parsed)


def check_grammar(source: str, documents: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "fuzz.rules")).write_text(source, encoding="utf-8")
        assert_contract(rules("en", grammar=str(path)).annotate(documents))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("seconds", type=float, nargs="?", default=60, help="of CPU time")
    options.add_argument("seed", type=int, nargs="?", default=0)
    arguments = options.parse_args()
    rng = random.Random(arguments.seed)
    parsers = [(rules(lang), True) for lang in ("en", "en", "es", "fr", "gl", "pt")]
    parsers.append((none("tr"), False))
    parsers[0][0].annotate(["Compiling takes none of the time &amp; comes first."])
    end, rounds, failures = time.process_time() + arguments.seconds, 0, 0
    while time.process_time() < end:
        documents = [text(rng) for _ in range(rng.choice([1, 2, 30]))]
        checks: list[Callable[[list[str]], None]] = [
            *[partial(check_texts, *rng.choice(parsers))] * 2,
            partial(check_tokens, *rng.choice(parsers)),
            partial(check_grammar, grammar(rng)),
        ]
        check, rounds = rng.choice(checks), rounds + 1
        try:
            check(documents)
        except WordkinError:
            pass
        except (Exception, pl.exceptions.PanicException):
            failures += 1
            print(f"{check!r}\n{documents!a}\n{traceback.format_exc()}", flush=True)
    print(f"{rounds:,} rounds, {failures} failures")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
