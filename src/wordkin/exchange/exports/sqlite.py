"""An SQLite database, indexed for look-ups by word."""

import sqlite3
from contextlib import closing
from pathlib import Path

from wordkin.exchange.exports.base import EXPORTS, Export, ExportData

# The file is a draft until it is whole, so it needs no journal.
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE words (
    id INTEGER PRIMARY KEY, word TEXT NOT NULL, pos TEXT NOT NULL, count INTEGER NOT NULL,
    UNIQUE (word, pos)
);
CREATE TABLE pairs (
    word_id INTEGER REFERENCES words, rank INTEGER, neighbor_id INTEGER REFERENCES words,
    score REAL, PRIMARY KEY (word_id, rank)
) WITHOUT ROWID;
CREATE VIEW neighbors AS
    SELECT w.word, w.pos, n.word AS neighbor, n.pos AS neighbor_pos, score, rank
    FROM words w JOIN pairs ON word_id = w.id JOIN words n ON neighbor_id = n.id;
"""
# Many rows to a statement are several times quicker than one. Older SQLites take 999 values.
_ROWS_AT_ONCE = 240


@EXPORTS.register("sqlite")
class Sqlite(Export):
    """A database whose view `neighbors` has the columns of tsv and the rank."""

    suffixes = (".sqlite", ".sqlite3", ".db")
    kind = "binary"

    def write(self, data: ExportData, path: Path) -> None:
        pairs = data.pairs.select("row", "rank", "neighbor_row", "score").to_numpy(order="c")
        try:
            with closing(sqlite3.connect(path)) as database, database:
                database.executescript(_SCHEMA)
                database.executemany("INSERT INTO words VALUES (?,?,?,?)", data.words.rows())
                for start in range(0, len(pairs), _ROWS_AT_ONCE):
                    rows = pairs[start : start + _ROWS_AT_ONCE]
                    values = ",".join(["(?,?,?,?)"] * len(rows))
                    database.execute(f"INSERT INTO pairs VALUES {values}", rows.ravel().tolist())
        except sqlite3.OperationalError as error:  # such as a full disk
            raise OSError(str(error)) from None
