import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordkin.core.dialects import by_headings, detect_dialect, number
from wordkin.core.errors import InputError
from wordkin.core.tables import parse_table, read_table, word_list

ROLES = {"word": ["name"], "class": ["tag"], "note": []}
CLEAN = [("café", "shop"), ("null", "value")]


def read(tmp_path, content, roles=ROLES, **options):
    path = tmp_path / "table.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, roles, **options)


@pytest.mark.parametrize(
    "content",
    [
        "café\tshop\nnull\tvalue\n",
        "café;shop;;\r\n;;;\r\nnull;value;;",
        '"café", "shop"\n\n"null", "value"\n',
        "café | shop\nnull | value\n",
        "cafe\u0301   shop\n null value\n",
        "sep=;\n;café;shop\n;null;value\n",
        "My words\n\nTag,NAME\nshop,café\nTag,NAME\nvalue,null\n",
        "My words\nMade in May\ncafé,shop\nnull,value\n",
        "# word class\ncafé\tshop\nnull\tvalue\n",
        "café\tshop\nnull\tvalue\n".encode("utf-16"),
        "café\tshop\nnull\tvalue\n".encode("utf-8-sig"),
    ],
)
def test_the_ways_of_typing_a_table_agree(tmp_path, content):
    table = read(tmp_path, content, required=2)
    assert [(table.cell(r, "word"), table.cell(r, "class")) for r in table.rows] == CLEAN


def test_a_list_keeps_phrases_marks_and_a_late_heading_word(tmp_path):
    table = read(tmp_path, 'Word\npick up\n#\n"\nname\n1,000\n')
    assert [row.cells for row in table.rows] == [["pick up"], ["#"], ['"'], ["name"], ["1,000"]]


def test_a_reader_can_tell_an_unforeseen_header(tmp_path):
    table = read(tmp_path, "mot;note\nchat;1,5\n", required=2, is_data=lambda c: bool(number(c[1])))
    assert [(row.line, number(row.cells[1])) for row in table.rows] == [(2, 1.5)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n\nc\nd,e\n", "line 3: no class"),
        ('a,b\n"c,d\ne,f\n', "line 2: a quotation mark"),
        ("word,class\n", "has no rows"),
        ("", "has no rows"),
    ],
)
def test_errors_name_the_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, required=2)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "Paris, Texas\nRome\nYork, PA\n", ["Paris, Texas", "Rome", "York, PA"]),
        ("a.csv", "Paris, Texas\nYork, PA\n", ["Paris, Texas", "York, PA"]),
        ("a.txt", "2,4-D\n1,3-diene\n", ["1,3-diene", "2,4-D"]),
        ("a.txt", "term\nlease\n", ["lease", "term"]),
        ("a.txt", "term, life\nlease\n", ["lease", "term, life"]),
        ("a.txt", "lease\n\nword\nrent\n", ["lease", "rent", "word"]),
        ("a.txt", "n,term\n3,lease\n", ["lease"]),
        ("a.txt", "Paris, Texas\t3\nRome, GA\n", ["Paris, Texas", "Rome, GA"]),
        ("a.csv", 'term\n"Paris, Texas"\nterm\n', ["Paris, Texas", "term"]),
        ("a.csv", "Law,Use\nterm,count\nlease,3\nrent,2\n", ["lease", "rent"]),
        ("a.csv", ",term\n0,lease\n1,rent\n", ["lease", "rent"]),
        ("a.csv", 'lease,3\n"Paris, Texas",2\n', ["Paris, Texas", "lease"]),
    ],
)
def test_a_word_list_keeps_every_entry_whole(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    assert word_list(tmp_path / name) == expected


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("1,Up,comedy|family\n2,Heat,crime|drama|action\n3,Jaws,horror|sea\n", ","),
        ("old;new;1,5\nbig;large;9,25\n", ";"),
        ("old;1,5\nbig;9,25\n", ";"),
        ("car;auto, van, bus\ntea;chai, mate, brew\n", ";"),
        ("1\tWell,no,never\n2\tYes,of,course\n", "\t"),
        ("Rain fell, and we left.\nSnow came, so we stayed.\n", "\t"),
    ],
)
def test_marks_inside_cells_are_not_the_separator(text, separator):
    assert detect_dialect("a", text, by_headings({})).separator == separator


CELLS = st.text('ab ,;|"#\n', max_size=8)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from("\t;|,"))
def test_what_the_csv_module_writes_is_read_back(cells, separator):
    rows, text = [("x", *row) for row in cells], io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([list(ROLES), *rows])
    table = parse_table(Path("a"), text.getvalue(), ROLES)
    read_back = [[table.cell(row, role) for role in ROLES] for row in table.rows]
    assert read_back == [[" ".join(cell.split()) for cell in row] for row in rows]
