import datetime

import polars as pl
import pytest
from corpus.samples import column, notes, write
from openpyxl import Workbook

import wordkin as wk

WORDS = ["Dogs", "bark", ",", '"', "loudly", '"', ".", "Cats", "sleep", "all", "day", "."]


def words(folder, name, text, **options):
    return column(write(folder, name, text), parser="none", **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'id,review\n1,"Dogs bark,\n""loudly""."\n2,Cats sleep all day.\n'),
        ("a.csv", 'sep=;\nid;review\n1;"Dogs bark, ""loudly""."\n;\n2;Cats sleep all day.;\n'),
        ("a.csv", 'Pets,\n,\nid,Text\n1,"Dogs bark, ""loudly""."\n3,\n2,Cats sleep all day.'),
        ("a.csv", '1,"Dogs bark, ""loudly""."\n2,Cats sleep all day.\n'),
        ("a.csv", 'text\nDogs bark, "loudly".\nCats sleep all day.\n'),
        ("a.tsv", 'id\ttext\n1\tDogs bark,\n2\t"loudly".\n3\tCats sleep all day.\n'),
        ("a.tsv", 'id\ttext\n1\t"Dogs bark,\n""loudly""."\n2\tCats sleep all day.\n'),
        ("a.jsonl", '{"a":{"b":"Dogs bark, \\"loudly\\"."}}\n\n{"a":{"b":"Cats sleep all day."}}'),
        ("a.jsonl", '"Dogs bark, \\"loudly\\"."\n{"text":null}\n"Cats sleep all day."'),
    ],
)
def test_one_obvious_text_column_needs_no_option(tmp_path, name, text):
    assert words(tmp_path, name, text) == WORDS


def test_nested_keys_are_metadata(tmp_path):
    text = '{"text":"Hi","user":{"Land":"es"}}\n{"text":"No","user":null}'
    assert words(tmp_path, "a.jsonl", text, where="\"user.land\" = 'es'") == ["Hi"]


def test_a_cell_that_spells_a_missing_value_is_text(tmp_path):
    assert words(tmp_path, "a.csv", "id,text\n1,NA\n2,null\n3,nan\n") == ["NA", "null", "nan"]


def test_two_columns_of_prose_need_a_choice(tmp_path):
    text = "Question,Answer\nDo dogs bark?,Yes they do.\n"
    with pytest.raises(wk.InputError, match=r"text in both .* --column from: Question, Answer"):
        words(tmp_path, "a.csv", text)
    for name in ("answer", "2"):
        assert words(tmp_path, "a.csv", text, column=name) == ["Yes", "they", "do", "."]
    with pytest.raises(wk.InputError, match="no column 'reply'"):
        words(tmp_path, "a.csv", text, column="reply")


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("a.csv", "id,text\n1,Fine\n2,One, two\n3,Fine\n", "line 3: expected 2 cells, found 3"),
        ("a.csv", "id,text\n1,Fine\nrest of it\n3,Fine\n", "line 3: this row has no 'text'"),
        ("a.jsonl", '{"text":"Fine"}\n{"text":\n{"text":"Fine"}', "line 2: this is not one JSON"),
        ("a.jsonl", f'{{"text":"Fine"}}\n{"[" * 9999}\n"Fine"', "line 2: this is not one JSON"),
    ],
    ids=range(4),
)
def test_a_bad_row_is_located_or_skipped(tmp_path, name, text, problem):
    with pytest.raises(wk.InputError, match=f"{name}, {problem}"):
        words(tmp_path, name, text)
    assert words(tmp_path, name, text, skip_bad=True) == ["Fine", "Fine"]
    assert notes(tmp_path / name, skip_bad=True) == {"bad rows skipped": 1}


def test_an_open_quotation_mark_does_not_swallow_the_rest(tmp_path):
    with pytest.raises(wk.InputError, match="line 2: a quotation mark is not closed"):
        words(tmp_path, "a.csv", 'id,text\n1,"One\n2,Two\n')


def test_a_line_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.corpus.input_file.LONGEST_LINE", 1000)
    with pytest.raises(wk.InputError, match="line 2: the line is over"):
        words(tmp_path, "a.jsonl", '{"text":"Fine"}\n' + "x" * 2000)


def test_typed_cells_become_the_same_metadata(tmp_path):
    row = {"name": "Ann", "year": 1850.0, "day": datetime.datetime(1850, 1, 2), "text": "Hi"}
    pl.DataFrame([row]).write_parquet(tmp_path / "a.parquet")
    book = Workbook()
    for _ in range(6):
        book.active.append(["Note"])
    sheet = book.create_sheet("Data")
    for cells in (["Letters"], [], list(row), list(row.values())):
        sheet.append(cells)
    book.save(tmp_path / "a.xlsx")
    corpus = wk.read_corpus(tmp_path, parser="none").where("name = 'Ann'")
    assert corpus.documents().select("year", "day").rows() == [("1850", "1850-01-02")] * 2
    with pytest.raises(wk.InputError, match="no sheet 'Other'"):
        wk.read_corpus(tmp_path / "a.xlsx", format="xlsx(sheet=Other)")


def summary(path, **options):
    return wk.read_corpus(path, parser="none", **options).summary()


def chosen(path, **options):
    choices = summary(path, **options).choices
    return {option: by_file.get(str(path)) for option, by_file in choices.items()}


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize("shop", ["The corner shop", "Lidl"])
def test_the_whole_table_decides_the_column(tmp_path, suffix, shop):
    rows = [{"shop": shop}] * 210 + [{"shop": shop, "remark": "Rain fell. " * 30}] * 50
    frame, path = pl.DataFrame(rows, infer_schema_length=None), tmp_path / f"a.{suffix}"
    (frame.write_csv if suffix == "csv" else frame.write_ndjson)(path)
    assert set(column(path, parser="none")) == {"Rain", "fell", "."}
    assert chosen(path)["column"] == "remark"


def test_choices_are_named_unless_the_user_made_them(tmp_path):
    path = write(tmp_path, "a.csv", "Diary\n\nday;entry\n1;Rain fell all day.\n2;Snow came.\n")
    assert chosen(path) == {"separator": "semicolon", "header": "line 3", "column": "entry"}
    assert chosen(path, format="csv(separator=semicolon, header=3)", column="entry") == {}


@pytest.mark.parametrize("row", ["{}\n", "ann,{}\n", "{}\tgood\n"])
def test_a_first_row_like_the_others_is_no_header(tmp_path, row):
    texts = ["warm coat fits well", "thin socks wore out", "boots leak in rain"]
    path = write(tmp_path, "a.csv", "".join(map(row.format, texts)))
    assert column(path, parser="none") == " ".join(texts).split()
    assert chosen(path)["header"] == "none"
    assert summary(path, format="csv(header=1)").documents == 2


@pytest.mark.parametrize(
    "header", ["Remarks\n", "What did you think of it?\n", "Who, Remark\n", ",text\n"]
)
def test_a_first_row_unlike_the_others_is_the_header(tmp_path, header):
    before = "Ann, " if "," in header else ""
    text = f"{header}{before}warm coat fits well\n{before}thin socks wore out\n"
    assert words(tmp_path, "a.csv", text)[:2] == ["warm", "coat"]


@pytest.mark.parametrize("who", ["Ann", "2021/03/04 10:00:00 AM GMT"])
def test_a_long_heading_is_a_heading(tmp_path, who):
    text = "Who,Tell us about it\n" + f"{who},The coat is warm and it fits me very well\n" * 2
    assert chosen(write(tmp_path, "a.csv", text))["column"] == "Tell us about it"


def test_two_separators_that_fit_equally_need_a_choice(tmp_path):
    text = "a;b,Rain fell all day.\nc;d,Snow came at night.\n"
    with pytest.raises(wk.InputError, match=r"by ';' or by ','.*sep="):
        words(tmp_path, "a.csv", text)
    assert words(tmp_path, "a.csv", f"sep=,\n{text}")[0] == "Rain"
    assert words(tmp_path, "a.csv", text, format="csv(separator=comma)")[0] == "Rain"


def test_every_sheet_with_the_column_is_read(tmp_path):
    book = Workbook()
    sheets = {
        "Codes": [("code", "town"), (1, "Ely")],
        "May": [("day", "entry"), (1, "Rain fell all day long."), (2, None)],
        "June": [("Diary",), (), ("Entry", "day"), ("Snow came at night.", 1)],
        "Draft": [("day", "entry"), (1, "Hail broke the glass.")],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    sheet.sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    corpus = wk.read_corpus(path, parser="none")
    assert corpus.documents()["sheet"].to_list() == ["June", "May"]
    assert set(corpus.summary().skipped) == {f"{path}#Codes", f"{path}#Draft"}
    assert chosen(path)["sheets"] == "May, June"
    assert column(path, parser="none", format="xlsx(sheet=Draft)")[0] == "Hail"


@pytest.mark.parametrize(
    ("name", "row"), [("a.csv", b"1,%b\n"), ("a.jsonl", b'{"text": "%b"}\n')], ids=["csv", "jsonl"]
)
def test_a_row_with_a_stray_byte_is_located_or_skipped(tmp_path, name, row):
    texts = ["She’s at the café now.".encode(), b"Tea at the caf\xe9 now.", b"Rain fell all day."]
    path = write(tmp_path, name, b"".join(row % text for text in texts))
    with pytest.raises(wk.InputError, match=r"line 2: this is not UTF-8.*--skip-bad"):
        column(path, parser="none")
    options = {"parser": "none", "skip_bad": True}
    assert {"café", "Rain"} <= set(column(path, **options)) - {"Tea"}
    assert notes(path, **options) == {"bad rows skipped": 1}
