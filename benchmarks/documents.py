"""What reading documents costs beside each library alone, and whether it changes the thesaurus.

    python benchmarks/documents.py speed FOLDER...
    python benchmarks/documents.py agreement FOLDER_OF_TEXT FOLDER...

Each folder holds files of one format. For `speed`, wordkin goes from the files to plain text, and
the library from the same files to whatever text it gives by itself. Both run on one core for CPU
time, and on all cores for the clock's. For `agreement`, each folder has the first one's prose.
"""

import email
import io
import mailbox
import multiprocessing
import sys
import time
import zipfile
from email.utils import getaddresses, parsedate_to_datetime
from pathlib import Path

import mwparserfromhell
import psutil
import pypdfium2
from lxml import etree, html
from markdown_it import MarkdownIt
from timing import best_of, heading, row

import wordkin as wk


def pdf(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def zipped(path):
    with zipfile.ZipFile(path) as archive:
        ends = ("document.xml", "content.xml", "html")
        parts = (archive.read(name) for name in archive.namelist() if name.endswith(ends))
        return ["".join(etree.fromstring(part).itertext()) for part in parts]


def markdown(path):
    return html.fromstring(MarkdownIt().render(path.read_text("utf-8"))).text_content()


def mbox(path):
    box = mailbox.mbox(path)
    messages = (email.message_from_bytes(box.get_bytes(key)) for key in box.iterkeys())
    return [
        (
            parsedate_to_datetime(message["date"]),
            getaddresses([message["from"]]),
            part.get_payload(decode=True).decode(part.get_content_charset("utf-8")),
        )
        for message in messages
        for part in message.walk()
        if part.get_content_maintype() == "text"
    ]


def dump(path):
    texts = etree.iterparse(io.BytesIO(path.read_bytes()), tag="{*}text")
    return [mwparserfromhell.parse(element.text).strip_code() for _, element in texts]


LIBRARIES = {
    ".pdf": pdf, ".docx": zipped, ".odt": zipped, ".epub": zipped, ".md": markdown, ".mbox": mbox,
    ".xml": dump,
}  # fmt: skip


def alone(path):
    return LIBRARIES[path.suffix](path)


def cpu_seconds(work):
    """The least of three runs, with what the converters' processes spend."""

    def used():
        children = psutil.Process().children()
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)

    def once():
        start = used()
        work()
        return used() - start

    return min(once() for _ in range(3))


def speed(folder, pool):
    from wordkin.corpus.file_set import FileSet
    from wordkin.corpus.notes import Notes

    def convert(job):
        format, piece = job
        return format().converted([piece], Notes(), False)

    def ours(threads):
        files = FileSet([folder], {}).split(Notes())
        jobs = ((file.format, piece) for file in files for piece in file.pieces)
        return list(wk.Executor(threads).map(convert, jobs, "Reading"))

    paths = sorted(Path(folder).iterdir())
    cpu = cpu_seconds(lambda: ours(1)), cpu_seconds(lambda: list(map(alone, paths)))
    clock = best_of(2, lambda: ours(None))[0], best_of(2, lambda: pool.map(alone, paths, 1))[0]
    row(folder, *cpu, cpu[0] / cpu[1], *clock, clock[0] / clock[1])


def lists(folder):
    frame = wk.build(folder).to_frame().group_by("word", "pos").head(10)
    found = frame.group_by("word", "pos").agg("neighbor").rows()
    return {(word, pos): set(neighbors) for word, pos, neighbors in found}


def agreement(plain, *folders):
    """The mean Jaccard of the top ten. A word that only one side has scores nothing."""
    heading("Folder", "Words", "Jaccard")
    wanted = lists(plain)
    for folder in folders:
        found = lists(folder)
        pairs = [(wanted.get(w, set()), found.get(w, set())) for w in wanted.keys() | found.keys()]
        row(
            folder, len(pairs), f"{sum(len(a & b) / len(a | b) for a, b in pairs) / len(pairs):.3f}"
        )


if __name__ == "__main__":
    task, *folders = sys.argv[1:]
    if task == "agreement":
        agreement(*folders)
    else:
        heading("Folder", "CPU", "Library's", "Ratio", "Clock", "Library's", "Ratio")
        with multiprocessing.get_context("spawn").Pool() as pool:
            for folder in folders:
                speed(folder, pool)
