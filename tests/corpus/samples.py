"""One small corpus, written in every format, and ways to look at what was read."""

import csv
import io
import json
import tarfile
import zipfile
from collections import Counter
from pathlib import Path

import fsspec
import polars as pl

import wordkin as wk

# form, lemma, UPOS, Penn, CLAWS 5, CLAWS 2, head, relation
_WORDS = """
    The the DET DT AT0 AT 3 det
    old old ADJ JJ AJ0 JJ 3 amod
    clerk clerk NOUN NN NN1 NN1 4 nsubj
    sent send VERB VBD VVD VVD 0 root
    letters letter NOUN NNS NN2 NN2 4 obj
    to to ADP TO PRP II 7 case
    London London PROPN NNP NP0 NP1 4 obl
    . . PUNCT . PUN . 4 punct

    She she PRON PRP PNP PPHS1 2 nsubj
    opened open VERB VBD VVD VVD 0 root
    a a DET DT AT0 AT1 5 det
    small small ADJ JJ AJ0 JJ 5 amod
    café café NOUN NN NN1 NN1 2 obj
    . . PUNCT . PUN . 2 punct
"""
SENTENCES = [[row.split() for row in rows.strip().splitlines()] for rows in _WORDS.split("\n\n")]
TEXTS = ["The old clerk sent letters to London.", "She opened a small café."]
RASP = """\
(|The| |old| |clerk| |sent| |letters| |to| |London| |.|) 1 ; (-9.1)
gr-list: 1
(|ncsubj| |send+ed:4_VVD| |clerk:3_NN1| _)
(|iobj| |send+ed:4_VVD| |to:6_II|)
(|dobj| |send+ed:4_VVD| |letter+s:5_NN2|)
(|dobj| |to:6_II| |London:7_NP1|)
(|det| |clerk:3_NN1| |The:1_AT|)
(|ncmod| _ |clerk:3_NN1| |old:2_JJ|)


(|She| |opened| |a| |small| |café| |.|) 1 ; (-5.2)
gr-list: 1
(|ncsubj| |open+ed:2_VVD| |She:1_PPHS1| _)
(|dobj| |open+ed:2_VVD| |café:5_NN1|)
(|det| |café:5_NN1| |a:3_AT1|)
(|ncmod| _ |café:5_NN1| |small:4_JJ|)
"""


def _lines(template, before="", after="\n"):
    return "".join(
        before + "".join(template.format(*w, n=n) for n, w in enumerate(words, 1)) + after
        for words in SENTENCES
    )


def _table(separator):
    text = io.StringIO()
    rows = [("id", "text"), *enumerate(TEXTS)]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def bnc(body, header=""):
    return f'<bncDoc xml:id="A00"><teiHeader>{header}</teiHeader>{body}</bncDoc>\n'


_PARAGRAPHS = "".join(f"<p>{text}</p>\n" for text in TEXTS)
FILES = {
    "a.txt": "\n\n".join(TEXTS) + "\n",
    "a.conllu": _lines("{n}\t{0}\t{1}\t{2}\t{3}\t_\t{6}\t{7}\t_\t_\n"),
    "a.conll": _lines("{n}\t{0}\t{1}\t{3}\t{3}\t_\t{6}\t{7}\t_\t_\n"),
    "a.vert": '<doc id="a">\n' + _lines("{0}\t{3}\t{1}\n", "<s>\n", "</s>\n") + "</doc>\n",
    "a.vrt": "<text id=a>\n" + _lines("{0}\t{1}\t{5}\n", "<s>\n", "</s>\n") + "</text>\n",
    "a.tt": _lines("{0}\t{3}\t{1}\n", after="").replace(".\t.\t.", ".\tSENT\t."),
    "a.xml": bnc(f"<wtext>{_lines('<w c5={4!r} hw={1!r}>{0} </w>', '<s>', '</s>')}</wtext>"),
    "a.rasp": RASP,
    "a.csv": _table(","),
    "a.tsv": _table("\t"),
    "a.jsonl": "".join(json.dumps({"id": 1, "text": text}) + "\n" for text in TEXTS),
    "a.html": f"<html><head><title>No</title></head>\n<body>{_PARAGRAPHS}</body></html>",
    "a.tei": f"<TEI><teiHeader>No</teiHeader>\n<text><body>{_PARAGRAPHS}</body></text></TEI>",
}


def write(folder: Path, name: str, content: str | bytes) -> Path:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def zstd(data):
    with (raw := io.BytesIO()), fsspec.compression.compr["zstd"](raw, mode="wb") as stream:
        stream.write(data)
        stream.close()
        return raw.getvalue()


def opened(inputs, **options):
    return inputs if isinstance(inputs, wk.Corpus) else wk.read_corpus(inputs, **options)


def column(inputs, name="form", **options):
    """A column of the token tables, end to end."""
    return [value for shard in opened(inputs, **options) for value in shard.table[name]]


def sentences(inputs, name="form", **options):
    return [
        " ".join(words)
        for shard in opened(inputs, **options)
        for words in shard.table.group_by("sentence", maintain_order=True).agg(name)[name]
    ]


def counts(inputs, contexts="syntax", **options):
    frame = wk.count(opened(inputs, **options), contexts, threads=1).to_frame()
    rows = frame.select("word", "pos", "relation", "context", "count").rows()
    return {row[:-1]: row[-1] for row in rows}


def notes(inputs, **options):
    return sum((shard.notes.counts for shard in opened(inputs, **options)), Counter())


def links(inputs, **options):
    """The trees, as (head's lemma, relation, lemma)."""
    found = set()
    for shard in opened(inputs, **options):
        table = shard.table.cast({pl.Enum: pl.String})
        above = pl.col("lemma").gather(pl.int_range(pl.len()) + pl.col("head")).alias("above")
        found |= set(table.select(above, "relation", "lemma").rows())
    return found
