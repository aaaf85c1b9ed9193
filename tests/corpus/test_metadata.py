import polars as pl
import pytest
from corpus.samples import write
from openpyxl import Workbook

import wordkin as wk


def joined(inputs, table, column, **options):
    corpus = wk.read_corpus(inputs, parser="none", metadata=table, **options)
    return corpus.documents()[column].to_list()


def key_of(inputs, table):
    summary = wk.read_corpus(inputs, parser="none", metadata=table).summary()
    return summary.choices["metadata key"]


@pytest.fixture
def chapters(tmp_path):
    for number in "123":
        write(tmp_path, f"in/{number}.txt", "Rain fell.")
    return tmp_path / "in"


@pytest.mark.parametrize("first", [0, 1, 2])
@pytest.mark.parametrize("heading", ["id", "letter_id"])
@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_rows_are_joined_by_id_and_not_by_line(tmp_path, first, heading, suffix):
    ids = range(first, first + 3)
    letters = pl.DataFrame({heading: ids, "text": "Rain fell."})
    (letters.write_csv if suffix == "csv" else letters.write_ndjson)(
        path := tmp_path / f"a.{suffix}"
    )
    side = pl.DataFrame({"pages": [3, 1, 2], heading: ids, "town": ["Ely", "Rye", "Ayr"]}).reverse()
    assert joined(path, side, "town") == ["Ely", "Rye", "Ayr"]


def test_line_numbers_are_no_key(tmp_path):
    path = write(tmp_path, "a.csv", "text\nRain fell.\nSnow fell.\n")
    with pytest.raises(wk.InputError, match="No column of a data frame names"):
        joined(path, pl.DataFrame({"id": [1, 2], "town": ["Ely", "Rye"]}), "town")


def test_ids_that_start_again_in_each_file_are_joined_with_the_file(tmp_path):
    for name in "ab":
        write(tmp_path, f"in/{name}.csv", "id,text\n1,Rain fell.\n2,Snow fell.\n")
    side = write(tmp_path, "t.csv", "file,id,page\nb,1,7\nb,2,8\na,2,6\na,1,5\n")
    assert joined(tmp_path / "in", side, "page") == ["5", "6", "7", "8"]


@pytest.mark.parametrize("header", ["row,file,year", "id,file,year", "row,book,year"])
def test_file_names_win_over_row_numbers(tmp_path, chapters, header):
    side = write(tmp_path, "t.csv", f"{header}\n1,3.txt,1903\n2,1.txt,1901\n3,2.txt,1902\n")
    assert joined(chapters, side, "year") == ["1901", "1902", "1903"]
    assert key_of(chapters, side) == {str(side): header.split(",")[1]}


def test_two_keys_that_disagree_need_a_choice(tmp_path, chapters):
    side = write(tmp_path, "t.csv", "row,Book,year\n1,3,1903\n2,1,1901\n3,2,1902\n")
    with pytest.raises(wk.InputError, match=r"'row' and 'book' .* --metadata-key"):
        joined(chapters, side, "year")
    assert joined(chapters, side, "year", metadata_key="Book") == ["1901", "1902", "1903"]
    with pytest.raises(wk.OptionError, match="--metadata-key"):
        joined(chapters, side, "year", metadata_key="tome")
    with pytest.raises(wk.InputError, match="matches no document"):
        joined(chapters, side, "year", metadata_key="year")


def test_any_shared_column_can_be_asked_for_as_the_key(tmp_path):
    path = write(tmp_path, "a.csv", "writer,text\nAnn,Rain.\nBo,Snow.\nAnn,Hail.\n")
    side = pl.DataFrame({"writer": ["Bo", "Ann"], "born": [1820, 1810]})
    with pytest.raises(wk.InputError, match="To join on 'writer', pass --metadata-key"):
        joined(path, side, "born")
    assert joined(path, side, "born", metadata_key="writer") == ["1810", "1820", "1810"]


def test_every_sheet_of_a_side_table_is_joined(tmp_path, chapters):
    book = Workbook()
    sheets = [
        [("file", "year"), (1, 1901)],
        [("File", "Year"), (2, 1902)],
        [("file", "by"), (1, "A")],
    ]
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(side := tmp_path / "t.xlsx")
    assert joined(chapters, side, "year") == ["1901", "1902", None]
    assert joined(chapters, side, "by") == ["A", None, None]


@pytest.mark.parametrize("digits", [17, 19, 30])
@pytest.mark.parametrize("condition", ["uid = {}", "uid in (5, {})", "uid > 9 and uid <= {}"])
def test_long_numbers_are_compared_exactly(tmp_path, digits, condition):
    uid = 10 ** (digits - 1)
    rows = "".join(f'{{"uid": {n}, "text": "Rain."}}\n' for n in (uid, uid + 1, 2.5, "null"))
    corpus = wk.read_corpus(write(tmp_path, "a.jsonl", rows), parser="none")
    assert corpus.where(condition.format(uid)).documents()["uid"].to_list() == [str(uid)]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("name = 'a.txt'", ["a.txt"]),
        ("\"Name\" <> 'a.txt' and file not in ('old/b.txt', 'it''s.txt')", ["ba.txt", "new/b.txt"]),
        ("file like '%/old/%' or name in ('ba.txt')", ["ba.txt", "old/b.txt"]),
    ],
)
def test_a_condition_may_leave_out_a_names_folders(tmp_path, condition, expected):
    for name in ("a.txt", "ba.txt", "it's.txt", "new/b.txt", "old/b.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write(tmp_path, name, "Rain.")
    corpus = wk.read_corpus(tmp_path, parser="none")
    names = corpus.where(condition).documents()["name"]
    assert names.to_list() == [str(tmp_path / name) for name in expected]
    with pytest.raises(wk.OptionError, match=r"new.b\.txt' or .*old.b\.txt"):
        corpus.where("name = 'b.txt'").documents()
