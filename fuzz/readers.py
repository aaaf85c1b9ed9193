"""Feed damaged files to our own readers. Each must give a result or a `WordkinError`.

    python fuzz/readers.py [--seconds 600] [--seed 0] [--only a.vert,a.json] [--out FOLDER]

Numba checks every index here, and keeps that code in a cache of its own. The first input that
crashes at each place is saved in the output folder, with its traceback beside it.
"""

import argparse
import json
import os
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(Path(tempfile.gettempdir(), "wordkin-fuzz-readers"))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import numpy as np
from corpus.samples import FILES, TEXTS

import wordkin as wk
from wordkin.core.tables import word_list
from wordkin.space.vector_files import read_vectors

CORPORA = {name: text for name, text in FILES.items() if name != "a.txt"} | {
    "b.conllu": "# newdoc id = a\n1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tde\tde\tADP\t_\t_\t0\tprep\t_\t_\n2\tel\tel\tNOUN\t_\t_\t1\tpobj\t_\tSpaceAfter=No\n"
    "3\ty\ty\tAUX\t_\t_\t2\tconj\t_\t_\n4\tz\tz\tADJ\t_\t_\t3\tacomp\t_\t_\n",
    "a.conllup": "# global.columns = ID FORM UPOS HEAD DEPREL X:Y\n"
    "1\tOwls\tNOUN\t2\tnsubj\t*\n2\tsee\tVERB\t0\troot\t*\n",
    "a.triples": "word\trelation\tcontext\tcount\ndog\tsubj\tbark\t3\ncat\tsubj\tpurr\t2\n",
    "b.triples": '"dog",bark,3\ncat,"purr, purr",2\n',
    "a.pairs": "      3 dog#NN bark\n      2 cat#NN purr\n",
    "a.json": json.dumps({"items": [{"turns": [{"text": t}], "n": 1} for t in TEXTS]}, indent=1),
    "b.json": json.dumps([{"text": [{"type": "b", "text": "A"}, t]} for t in TEXTS]),
    "b.csv": 'id;text\n1;"<p>Dogs<sup>1</sup> bark<br>a lot</p>"\n2;<b>Cats</b> purr\n',
    "b.tei": "<TEI><p>a ca-<lb/>r<choice><sic>x</sic><corr>t</corr></choice> <gap/>s"
    "<pb break='no'/></p></TEI>",
}
IMPORTS = {
    "simN.lsp": '(dog (desc 1.5) (sims\ncat\t0.3\n"old fox"\t0.1\n))\n',
    "export.csv": "word,pos,neighbor,neighbor_pos,score\ndog,NOUN,cat,NOUN,0.5\na,_,b,_,0.1\n",
    "jobim.tsv": "dog#NN\tcat#NN\t12\ndog#NN\tfox#NN\t3\n",
    "mini.tsv": "target\tid_target\tneighbor\tid_neighbor\tcosine\ndog\t1\tcat\t2\t0.5\n",
}
OTHERS = {
    "a.vec": (read_vectors, b"2 3\ndog_NOUN 1 0 0.5\ncat_NOUN 0 1 -1e-2\n"),
    "glove.txt": (read_vectors, b"dog 1 0 0.5\ncat 0 1 -1e-2\n"),
    "a.bin": (read_vectors, b"2 2\ndog %b\ncat %b\n" % (2 * (np.float32([1, 2]).tobytes(),))),
    "words.csv": (word_list, b'Terms\n\nterm,count\n"ice, cream",3\ndog,2\n'),
}
SEEDS = {name: text.encode() for name, text in (CORPORA | IMPORTS).items()}
SEEDS |= {name: data for name, (_, data) in OTHERS.items()}
ODD = [
    *(bytes([byte]) for byte in b"\t\n\r \0\"'<>&|()[]{},;:#_-.\\/=\xff\xc3\x01\x0b"),
    *(b"0", b"1", b"2", b"-1", b"9" * 10, b"9" * 30, b"1e999", b"nan", b"null", b"1-9", b"\n\n"),
    *(b"", b"</s>", b"<s>", b"<doc>", b"&#0;", b"&#xD800;", b"\\ud800", b"<!--", b"sep="),
    *(text.encode() for text in ("\ufeff", "\u2028", "\x85", "\xa0", "İ", "²", "٣", "😀")),
]


def damaged(data: bytes, chance: random.Random) -> bytes:
    """Drop, repeat, swap or replace some lines, words or bytes."""
    for _ in range(chance.choice([1, 1, 2, 3, 6])):
        parts = re.findall(chance.choice([rb".*\n?", rb"\w+|\W", rb"\w+|\W", rb"(?s)."]), data)
        if not parts:
            break
        at, other = chance.randrange(len(parts)), chance.randrange(len(parts))
        match chance.randrange(8):
            case 0:
                del parts[at]
            case 1:
                del parts[min(at, other) : chance.choice([max(at, other), None])]
            case 2:
                parts[at] *= chance.choice([2, 3, 300])
            case 3:
                parts[at], parts[other] = parts[other], parts[at]
            case 4:
                parts[at] = parts[other]
            case 5:
                parts.insert(at, chance.choice(ODD))
            case _:
                parts[at] = chance.choice(ODD)
        data = b"".join(parts)[:100_000]
    return data


def read(path: Path, options: dict) -> None:
    if path.name in OTHERS:
        OTHERS[path.name][0](str(path))
    elif path.name in IMPORTS:
        wk.open_thesaurus(path)
    else:
        for shard in wk.read_corpus(path, parser="none", **options):
            table = shard.table
            shard.summary()
            if "head" in table.columns and table.height:
                heads = np.arange(table.height) + table["head"].to_numpy()
                assert (table["sentence"].gather(heads) == table["sentence"]).all()
                assert table["document"].max() < shard.documents.height
                assert not table.drop("surface").null_count().sum_horizontal().item()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default=",".join(SEEDS))
    parser.add_argument("--out", type=Path, default=Path("crashes"))
    given = parser.parse_args()
    chance, outcomes, places = random.Random(given.seed), Counter(), set()
    with tempfile.TemporaryDirectory() as folder:
        while time.process_time() < given.seconds:
            path = Path(folder, chance.choice(given.only.split(",")))
            path.write_bytes(data := damaged(SEEDS[path.name], chance))
            options = {"skip_bad": chance.random() < 0.5, "shard_bytes": chance.choice([None, 99])}
            try:
                read(path, options)
                outcomes["read"] += 1
            except wk.WordkinError:
                outcomes["refused"] += 1
            except KeyboardInterrupt:
                break
            except BaseException as error:  # a panic of Polars is no Exception
                outcomes["crashed"] += 1
                frames = traceback.extract_tb(error.__traceback__)
                ours = [frame for frame in frames if "site-packages" not in frame.filename]
                if (place := (Path(ours[-1].filename).name, ours[-1].lineno)) not in places:
                    places.add(place)
                    given.out.mkdir(parents=True, exist_ok=True)
                    saved = given.out / f"{given.seed}-{len(places)}-{path.name}"
                    saved.write_bytes(data)
                    Path(f"{saved}.log").write_text(f"{options}\n{traceback.format_exc()}")
                    print(saved, place, options, repr(error)[:200], flush=True)
    print(dict(outcomes))
    return bool(places)


if __name__ == "__main__":
    sys.exit(main())
