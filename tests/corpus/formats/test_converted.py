"""PDF, DOCX, ODT, EPUB and Markdown, and what all converted formats share."""

import gzip
import random
import shutil
import subprocess

import consumers
import pytest
from corpus.printed import column, docx, epub, odt, pdf, run
from corpus.samples import sentences, tarred, write, zipped

import wordkin as wk
from wordkin.corpus.formats.documents import Markdown

SOLD, SOLD_TEXT = "The farmer sold the old horse .", "The farmer sold the old horse."
FILES = {
    "a.pdf": pdf(column(SOLD_TEXT)),
    "b.docx": docx(f"<w:p>{run(SOLD_TEXT)}</w:p>"),
    "c.odt": odt(f"<p>{SOLD_TEXT}</p>"),
    "d.epub": epub(f"<p>{SOLD_TEXT}</p>"),
    "e.md": f"---\ntitle: Mills\nauthor: 'A. Miller'\ndate: 1999-05-04\n---\n{SOLD_TEXT}".encode(),
}
PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def read(folder, name, content, **options):
    return sentences(write(folder, name, content), parser="none", **options)


def summary(inputs, **options):
    return wk.read_corpus(inputs, parser="none", **options).summary()


@pytest.mark.parametrize("skip_bad", [False, True])
def test_each_is_read_with_its_metadata_in_archives_and_from_urls(tmp_path, skip_bad):
    import fsspec

    fsspec.filesystem("memory").pipe({f"/papers/{name}": data for name, data in FILES.items()})
    for name, data in FILES.items():
        write(tmp_path, f"packed/{name}.gz", gzip.compress(data))
    archives = write(tmp_path, "a.zip", zipped(FILES)), write(tmp_path, "a.tgz", tarred(FILES))
    where = "year = 1999 and date = '1999-05-04' and title = 'Mills' and author = 'A. Miller'"
    for inputs in (*archives, tmp_path / "packed", "memory://papers"):
        assert sentences(inputs, parser="none", where=where, skip_bad=skip_bad) == [SOLD] * 5


@pytest.mark.parametrize("name", ["a.pdf", "b.docx"])
def test_a_document_without_its_ending_is_known_by_its_content(tmp_path, name):
    assert read(tmp_path, "download", FILES[name]) == [SOLD]
    assert read(tmp_path, "2101.00027", FILES[name]) == [SOLD]


def test_a_converted_copy_beside_a_document_is_not_counted_twice(tmp_path):
    write(tmp_path, "a.txt", SOLD_TEXT)
    write(tmp_path, "README.md", "Read me.")
    for name, copy in [("a.pdf", "a.pdf"), ("b.docx", "b.docx"), ("a.pdf", "b.pdf")]:
        write(tmp_path, copy, FILES[name])
    assert sorted(summary(tmp_path).skip_reasons.values()) == [
        "a .docx file has the same name",
        "a .txt file has the same name",
        "about the corpus",
    ]
    assert sentences(tmp_path, parser="none", format="pdf") == [SOLD] * 2


def test_sentences_cross_pages_and_columns_past_headers_numbers_and_notes(tmp_path):
    def page(number, title, *lines):
        return [(50, 760, 10, f"{title} {number}"), *lines, (300, 40, 10, f"- {number} -")]

    first = column("The miller ground the grain\nthat the farmer had carried")
    data = pdf(
        page(7, "Mills", *column("The Mill", y=730, size=14), *first, (212, 704, 6, "1"))
        + column("1 It was wheat.", y=80, size=8),
        page(
            8,
            "Farms",
            *column("over the hill and through a\nwood, and then he sold some"),
            *column("of the flour to a good gar-\ndener in the town.", x=320),
        ),
        page(9, "Towns", *column("A Second Part\nThe baker bought all the rest\nof it.")),
    )
    assert read(tmp_path, "a.pdf", data) == [
        "The Mill",
        "The miller ground the grain that the farmer had carried over the hill and through a "
        "wood , and then he sold some of the flour to a good gardener in the town .",
        "A Second Part",
        "The baker bought all the rest of it .",
        "1 It was wheat .",
    ]


def test_a_hyphen_at_the_end_of_a_line_does_not_end_a_long_paragraph(tmp_path):
    lines = "The miller ground the grain\n" + "and then he ground it again\n" * 20
    path = write(tmp_path, "a.pdf", pdf(column(lines + "for a gardener, a good gar-\ndener too.")))
    (sentence,) = sentences(path, parser="none")
    assert sentence.endswith("a good gardener too .")


def test_the_mark_of_a_footnote_is_no_part_of_a_word(tmp_path):
    page = "BT /F 10 Tf 50 700 Td (He sold grain) Tj /F 6 Tf 4 Ts (12) Tj /F 10 Tf 0 Ts "
    assert read(tmp_path, "a.pdf", pdf(page + "( and an mp3 player.) Tj ET")) == [
        "He sold grain and an mp3 player ."
    ]


def test_scanned_and_locked_documents_are_named(tmp_path):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    files = {
        "scan.pdf": pdf(PICTURE, PICTURE + " BT /F 8 Tf 9 9 Td (Scanned in 1999) Tj ET"),
        "lock.pdf": pdf(column(SOLD_TEXT), trailer=lock),
        "word.docx": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
        "open.odt": odt("", "<encryption-data/>"),
        "book.epub": epub("", locked="a/part%209.xhtml"),
        "none.docx": docx("<w:p/>"),
        "part.pdf": pdf(column(SOLD_TEXT), PICTURE, ""),
    }
    paths = [write(tmp_path, name, data) for name, data in files.items()]
    about = summary(paths)
    assert about.files == [str(paths[-1])]
    assert about.notes == {"scanned pages of PDFs skipped": 1}
    assert "ocrmypdf" in about.skip_reasons[str(paths[0])]
    assert all(about.skip_reasons[str(path)].startswith("locked") for path in paths[1:-2])
    assert about.skip_reasons[str(paths[-2])] == "no text"
    with pytest.raises(wk.InputError, match=r"scan\.pdf: no text, as in a scan"):
        wk.build(paths[0])


def test_word_gives_the_text_as_it_stands_with_its_changes_accepted(tmp_path):
    box = f"<w:txbxContent><w:p>{run('A box.')}</w:p></w:txbxContent>"
    body = f"""
        <w:p><w:pPr><w:pStyle w:val="TOC1"/></w:pPr>{run("Contents 3")}</w:p>
        <w:p><w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:del/></w:rPr></w:pPr>
          {run("The far")}
          {run("mer", '<w:vanish w:val="0"/>')}<w:r><w:footnoteReference w:id="2"/><w:tab/></w:r>
          <w:del><w:r><w:delText>kept </w:delText><w:br/></w:r></w:del>
          <w:moveFrom>{run("often ")}</w:moveFrom><w:ins>{run("so")}</w:ins></w:p>
        <w:p><w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:vanish/></w:rPr></w:pPr>
          {run("ld ")}{run("secretly ", "<w:vanish/>")}
          <w:r><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:r>
          <w:r><w:instrText> HYPERLINK "x" </w:instrText></w:r>{run("the old horse.")}</w:p>
        <w:tbl><w:tc><w:p>{run("One")}</w:p></w:tc><w:tc><w:p>{run("Two")}</w:p></w:tc></w:tbl>"""
    notes = {"footnotes": f"<w:p>{run('A note.')}</w:p>", "header1": f"<w:p>{run('No.')}</w:p>"}
    found = read(tmp_path, "a.docx", docx(body, **notes))
    assert found == [SOLD, "One", "Two", "A box .", "A note ."]


def test_odt_gives_the_text_as_it_stands_with_its_changes_accepted(tmp_path):
    body = """<tracked-changes><deletion><p>Gone.</p></deletion></tracked-changes><h>Sales</h>
        <p>The far<span>mer</span><note><note-citation>1</note-citation><note-body><p>A note.</p>
        </note-body></note><s/>sold<annotation><p>Check.</p></annotation><tab/>the

        old horse.</p>"""
    assert read(tmp_path, "a.odt", odt(body)) == ["Sales", SOLD, "A note ."]


def test_a_book_is_read_in_order_without_its_apparatus(tmp_path):
    first = """<header><h1>One</h1></header><p>The farmer<a epub:type="noteref">1</a> sold
        <span role="doc-pagebreak">12</span>the old horse.</p>"""
    book = epub(first, "<p>Tea&nbsp;is hot.<br>So is soup.", "<p>Un café.</p>", locked="font.otf")
    found = read(tmp_path, "a.epub", book)
    assert found == ["One", SOLD, "Tea is hot .", "So is soup .", "Un café ."]


def test_markdown_is_parsed_as_without_its_marks(tmp_path):
    marked = """# Sales {#top}
The **farmer**[^1] [sold](http://a.b/c) the _old_
`horse`. ![A photo](a.png)

```sh
echo code
```

    more code

- one
- two <!-- hidden -->

| Cell | Other |
|---|---|

[^1]: Yes
"""
    assert read(tmp_path, "a.md", marked) == ["Sales", SOLD, "one", "two", "Cell", "Other", "Yes"]
    assert "echo code" in " ".join(sentences(tmp_path / "a.md", format="text"))
    assert read(tmp_path, "b.md", "---\nThe end.\n\n---\n" + "> " * 30 + "Deep.") == [
        "The end .",
        "Deep .",
    ]


@pytest.mark.parametrize("name", list(FILES)[:4])
def test_damage_gives_a_result_or_an_error_that_names_the_file(tmp_path, name):
    data, chance = FILES[name], random.Random(0)
    cut = write(tmp_path, f"cut-{name}", data[: len(data) // 2])
    with pytest.raises(wk.InputError, match=f"cut-{name}: it is damaged.*--skip-bad"):
        summary(cut)
    for number in range(40):
        at = chance.randrange(len(data))
        write(tmp_path, f"{number}{name}", data[:at] + chance.randbytes(3) + data[at + 3 :])
    write(tmp_path, name, data)
    about = summary(tmp_path, skip_bad=True)
    assert str(cut) in about.skipped
    assert about.documents == len(about.files) == 42 - len(about.skipped)


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(Markdown, "largest", 1 << 20)
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    entities = f'<!DOCTYPE a [<!ENTITY e0 "ha ">{laughs}]><a><t>&e10;</t></a>'
    for name, data, problem in [
        ("bomb.docx", docx(" " * (50 << 20)), "expands to over 200 times"),
        ("deep.odt", odt("<p>" * 300 + "</p>" * 300), "depth"),
        ("laughs.docx", zipped({"word/document.xml": entities}), "entity"),
        ("deep.md", ">" * 5000 + " Deep.", "nested too deeply"),
        ("long.md", "A word.\n\n" * 200_000, "is over 1 MB"),
    ]:
        with pytest.raises(wk.InputError, match=f"{name}.*{problem}"):
            summary(write(tmp_path, name, data))


def test_the_advice_for_a_format_that_is_not_read_works(tmp_path):
    with pytest.raises(wk.InputError, match="Convert it with: ") as refusal:
        summary(write(tmp_path, "a.rtf", r"{\rtf1 The farmer {\b sold} the old horse.}"))
    program, *arguments = str(refusal.value).partition("with: ")[2].replace("FILE", "a.rtf").split()
    profile = f"-env:UserInstallation={(tmp_path / '.profile').as_uri()}"
    if not shutil.which(program):
        consumers.missing(program)
    subprocess.run([program, profile, *arguments], cwd=tmp_path, check=True)
    assert sentences(tmp_path, parser="none") == [SOLD]
