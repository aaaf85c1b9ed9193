import subprocess
import sys
from itertools import product
from pathlib import Path

from wordkin.annotation.parsers import rules

SCRIPT = Path(__file__).parents[2] / "training" / "train.py"
NOUNS, VERBS = ["hund", "kat", "bird", "fiŝ", "infan", "vir"], ["vid", "am", "ĉas", "aŭd", "serĉ"]


def train(*arguments):
    command = [sys.executable, SCRIPT, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_a_model_for_a_new_language(tmp_path):
    treebank = "".join(
        f"1\t{first}oj\t{first}o\tNOUN\t_\t_\t2\tnsubj\t_\t_\n"
        f"2\t{verb}as\t{verb}i\tVERB\t_\t_\t0\troot\t_\t_\n"
        f"3\tla\tla\tDET\t_\t_\t4\tdet\t_\t_\n"
        f"4\t{second}on\t{second}o\tNOUN\t_\t_\t2\tobj\t_\t_\n\n"
        for first, verb, second in product(NOUNS, VERBS, NOUNS[:2])
    )
    (tmp_path / "eo.conllu").write_text(treebank, encoding="utf-8")
    assert train(tmp_path / "eo.conllu", "-o", tmp_path / "eo.npz", "--bits", "12").stderr == ""
    table = rules("eo", model=str(tmp_path / "eo.npz")).annotate(["Ĉevaloj manĝas la pomon"])
    assert table["lemma"].to_list() == ["ĉevalo", "manĝi", "la", "pomo"]
    assert table["upos"].to_list() == ["NOUN", "VERB", "DET", "NOUN"]


def test_a_file_that_is_no_treebank(tmp_path):
    (tmp_path / "notes.txt").write_text("Some prose.\n", encoding="utf-8")
    result = train(tmp_path / "notes.txt", "-o", tmp_path / "out.npz")
    assert result.returncode == 1
    assert result.stderr.startswith(f"{tmp_path / 'notes.txt'} is not CoNLL-U")
