import json
import os
import signal
import subprocess
import sys

import pytest
from corpora import write_prose
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app

COMMAND = [sys.executable, "-m", "wordkin"]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    write_prose(folder / "texts")
    (folder / "texts" / "rare.txt").write_text("The cook washed the ladle.")
    return folder / "out", run("build", folder / "texts", "-o", folder / "out")


def test_a_build_ends_with_what_was_read_and_cut(built):
    folder, summary = built
    lines = [" ".join(line.split()) for line in summary.splitlines()]
    assert {"5 files", "601 sentences", "1 word below the minimum of 5"} <= set(lines)
    assert run("info", folder) == summary
    assert json.loads(run("info", folder, "--json"))["format_version"] == 2


def test_similar_keeps_its_contract(built):
    entry = json.loads(run("similar", built[0], "Cars", "-k", 3, "--json"))
    assert list(entry)[:4] == ["word", "pos", "count", "neighbors"]
    assert list(entry["neighbors"][0]) == ["word", "pos", "score", "count", "kind", "confidence"]
    assert {neighbor["word"] for neighbor in entry["neighbors"]} == {"truck", "boat", "van"}
    assert "typically:" in run("similar", built[0], "car", "--senses")


def test_untagged_words_are_shown_without_a_tag(built, tmp_path):
    run("build", built[0].parent / "texts", "-o", tmp_path, "--parser", "none")
    assert run("similar", tmp_path, "car").startswith("car (seen ")
    assert run("explain", tmp_path, "car", "van").startswith("car and van\n")


def test_explain_and_export_agree_with_similar(built, tmp_path):
    best = json.loads(run("similar", built[0], "car", "--json"))["neighbors"][0]
    why = json.loads(run("explain", built[0], "car", best["word"], "--json"))
    run("export", built[0], "--to", "tsv", "-o", tmp_path / "out.tsv")
    header, *rows = (line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines())
    first = next(row for row in rows if row[0] == "car")
    assert header == ["word", "pos", "neighbor", "neighbor_pos", "score"]
    assert first[:4] == ["car", "NOUN", best["word"], "NOUN"]
    assert [why["score"], float(first[4])] == pytest.approx([best["score"]] * 2, 1e-5)


def test_info_lists_the_variants():
    assert "jensen-shannon(shortcut=false)" in json.loads(run("info", "--json"))["--measure"]


def test_an_expected_error_is_one_line(built):
    result = subprocess.run(
        [*COMMAND, "similar", built[0], "ketle"], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == (
        "wordkin: No entry for 'ketle'. Not in the corpus. Did you mean 'kettle'?\n"
    )


def test_a_look_up_loads_no_heavy_library(built):
    command = [sys.executable, "-X", "importtime", "-m", "wordkin", "similar", built[0], "car"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "polars" in loaded
    assert not loaded & {"numba", "scipy", "matplotlib", "fastapi", "distributed"}


def test_the_hash_seed_changes_nothing(built, tmp_path):
    command = [*COMMAND, "build", built[0].parent / "texts", "-o", tmp_path]
    subprocess.run(
        command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True, capture_output=True
    )
    assert wk.load(tmp_path).to_frame().equals(wk.load(built[0]).to_frame())


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_quietly(tmp_path):
    command = [*COMMAND, "demo", "-o", tmp_path]
    default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=default_interrupt
    ) as build:
        build.stderr.readline()
        build.send_signal(signal.SIGINT)
        assert "Traceback" not in build.stderr.read()
    assert build.returncode == 130
    with pytest.raises(wk.BuildError, match="not finished"):
        wk.load(tmp_path)
