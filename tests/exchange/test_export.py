"""Where an export goes, and what it may never replace."""

import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest
from corpora import contents
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app
from wordkin.exchange.exports.tables import Tsv


def command(*arguments):
    arguments = [sys.executable, "-m", "wordkin", "export", *map(str, arguments)]
    return subprocess.run(arguments, capture_output=True, encoding="utf-8")


def test_the_command_filters_and_prints(built, tmp_path):
    (tmp_path / "words.txt").write_text("Word\nDog\n", encoding="utf-8")
    done = command(built, "-k", 1, "--pos", "noun", "--words", tmp_path / "words.txt")
    header, row = (line.split("\t") for line in done.stdout.splitlines())
    assert header == ["word", "pos", "neighbor", "neighbor_pos", "score"]
    assert row == ["dog", "NOUN", "fox", "NOUN", "1.0"]


def test_listed_words_may_be_inflected_and_those_not_found_are_named(corpus, tmp_path):
    text = (corpus / "private-one.conllu").read_text(encoding="utf-8")
    (tmp_path / "a.conllu").write_text(text.replace("dog\tdog", "dogs\tdog"), encoding="utf-8")
    wk.build(tmp_path / "a.conllu", tmp_path / "build", recipe="plain")
    (tmp_path / "words.txt").write_text("dogs\nunicorn\n", encoding="utf-8")
    done = command(tmp_path / "build", "--words", tmp_path / "words.txt")
    assert {line.split("\t")[0] for line in done.stdout.splitlines()[1:]} == {"dog"}
    assert done.stderr == "No entry for 1 of the listed words: 'unicorn'\n"


def test_an_ending_of_another_format_is_refused(built, tmp_path):
    with pytest.raises(wk.OptionError, match=r"ending \.xlsx.*csv.*tsv"):
        wk.export(built, tmp_path / "out.xlsx")
    assert not (tmp_path / "out.xlsx").exists()
    for name, to in (("out", None), ("out.txt", None), ("out.xlsx", "tsv")):
        wk.export(built, tmp_path / name, to)
        assert (tmp_path / name).read_bytes().startswith(b"word\tpos")


def test_a_builds_language_is_inherited_shared_and_used(corpus, tmp_path, capfd):
    wk.build(corpus, tmp_path / "first", recipe="plain", lang="pt-BR-mixed")
    wk.export(wk.build(tmp_path / "first", recipe="plain"), tmp_path / "shared", "share")
    shared = wk.load(tmp_path / "shared")
    wk.export(shared, to="skos")
    assert '"dog"@pt .' in capfd.readouterr().out
    for to, locales in (("libreoffice", "pt-BR pt-PT"), ("libreoffice(locale=pt_BR)", "pt-BR")):
        wk.export(shared, tmp_path / "out.oxt", to, unreviewed=True)
        with ZipFile(tmp_path / "out.oxt") as archive:
            assert f"<value>{locales}</value>" in archive.read("dictionaries.xcu").decode()
    with pytest.raises(wk.OptionError, match=r"wordnet\(FILE\)"):
        wk.evaluate(shared)


def test_the_command_fails_with_one_line(built):
    done = command(built, "--to", "parquet")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "wordkin: --to parquet is not text, so it needs -o and a name.\n"


def test_the_builds_review_outlives_a_rebuild_and_binds_the_api(built, corpus, capfd):
    wk.open_build(built).review.decide("dog", "fox", "reject")
    wk.open_build(built).review.decide("dog", "cat", "one-way")
    rebuilt = wk.build(corpus, built, recipe="plain", weighting="ppmi")
    for thesaurus in (rebuilt, wk.load(built), built):
        wk.export(thesaurus, words=["dog", "cat"])
        pairs = {tuple(line.split("\t")[0:3:2]) for line in capfd.readouterr().out.splitlines()}
        assert pairs & {("dog", "fox"), ("dog", "cat"), ("cat", "dog")} == {("dog", "cat")}
    wk.export(rebuilt, to="solr")
    assert capfd.readouterr().out == "dog => dog, cat\n"


def test_another_review_takes_the_place_of_the_builds_and_must_exist(built, tmp_path, capfd):
    wk.open_build(built).review.decide("dog", "fox", "accept")
    with pytest.raises(wk.InputError, match="does not exist"):
        wk.export(built, review=tmp_path / "other.csv")
    wk.Review(tmp_path / "other.csv").decide("cat", "fox", "one-way")
    wk.export(built, to="solr", review=tmp_path / "other.csv")
    assert capfd.readouterr().out == "cat => cat, fox\n"


def test_no_export_replaces_an_input_a_review_or_the_build(built, corpus, tmp_path):
    wk.open_build(built).review.decide("dog", "fox", "accept")
    wk.Review(tmp_path / "filled.csv").decide("dog", "cat", "accept")
    (tmp_path / "words.txt").write_text("dog\n", encoding="utf-8")
    (tmp_path / "link").hardlink_to(corpus / "private-two.conllu")
    problems = {
        corpus / "private-one.conllu": "inputs",
        tmp_path / "link": "inputs",
        tmp_path / "words.txt": "inputs",
        built / "data" / ".." / "review.csv": "the review file",
        tmp_path / "filled.csv": "review decisions",
        built / "manifest.json": "belongs to a build",
        next(built.rglob("scores.npy")): "belongs to a build",
    }
    for path, problem in problems.items():
        before = path.read_bytes()
        with pytest.raises(wk.OptionError, match=problem):
            wk.export(wk.load(built), path, "review", words=tmp_path / "words.txt")
        assert path.read_bytes() == before
    with pytest.raises(wk.OptionError, match="is a folder"):
        wk.export(built, corpus)
    with pytest.raises(wk.OptionError, match="is in use"):
        wk.export(built, corpus, "matrix")


def test_inputs_are_known_from_any_working_folder_and_through_rebuilds(corpus, tmp_path):
    with chdir(corpus):
        wk.build("private-one.conllu", tmp_path / "first", recipe="plain")
    second = wk.build(tmp_path / "first", tmp_path / "second", recipe="plain")
    with pytest.raises(wk.OptionError, match="inputs"):
        wk.export(second, corpus / "private-one.conllu", "tsv")


def test_only_the_sheet_may_start_the_review_file(built, tmp_path):
    with pytest.raises(wk.OptionError, match="the review file"):
        wk.export(built, built / "review.csv")
    for path in (built / "review.csv", tmp_path / "blank.csv", tmp_path / "blank.csv"):
        wk.export(built, path, "review")
    assert wk.open_build(built).review.decisions() == []


def test_a_failure_leaves_the_earlier_file_whole(built, tmp_path, monkeypatch):
    def write(self, data, path):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Tsv, "write", write)
    (tmp_path / "out.tsv").write_bytes(b"earlier")
    with pytest.raises(wk.WordkinError, match=r"Cannot write .*out.tsv: No space"):
        wk.export(built, tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_bytes() == b"earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["build", "out.tsv"]


@pytest.mark.skipif(os.name != "posix", reason="needs links, modes and /dev")
def test_links_modes_and_devices_stay_what_they_are(built, tmp_path, capfd):
    real, link = tmp_path / "new" / "real.tsv", tmp_path / "link.tsv"
    wk.export(built, real, k=1)
    real.chmod(0o600)
    link.symlink_to(real)
    wk.export(built, link)
    wk.export(built, "/dev/stdout")
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert real.read_text(encoding="utf-8") == capfd.readouterr().out


def test_a_dash_is_standard_output_or_refused_but_never_a_file(built, corpus, tmp_path):
    def printed(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    with chdir(tmp_path):
        assert "\tchase\tchase\tVERB\t" in printed("parse", corpus, "-o", "-")
        each = printed("compare", built, built, "--items", "-").splitlines()
        assert {line.count(",") for line in each} == {10}
        with pytest.raises(wk.OptionError, match="standard output"):
            printed("grid", "padro", corpus, "-o", "-")
    assert not (tmp_path / "-").exists()


@pytest.mark.parametrize("to", [*wk.EXPORTS, "conllu", "items"])
def test_a_full_disk_gets_a_message_and_leaves_nothing(built, tmp_path, to):
    resource, build = pytest.importorskip("resource"), wk.open_build(built)
    write = {
        "conllu": partial(wk.write_conllu, build.corpus),
        "items": lambda path: wk.compare(built, built).write_items(path),
    }.get(to, lambda path: wk.export(built, path, to, unreviewed=True))
    wk.open_build(built).review.decide("cat", "dog", "accept")
    write(tmp_path / "first")  # so that kernels are compiled and cached
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        with pytest.raises(wk.WordkinError, match=r"Cannot write .*out: (File too large|disk)"):
            write(tmp_path / "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["build", "first"]


@pytest.mark.parametrize("to", ["share", "matrix"])
def test_an_empty_folder_is_filled_and_not_replaced(built, tmp_path, to):
    wk.export(built, tmp_path / "new", to)
    (tmp_path / "empty").mkdir()
    with chdir(tmp_path / "empty"):
        wk.export(built, ".", to)
        assert contents(".") == contents(tmp_path / "new")
        assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: wk.export(b, mutal=True), "mutual"),
        (lambda b: wk.export(b, k="few"), "whole number"),
        (lambda b: wk.evaluate(b, poss="NOUN"), "pos"),
        (lambda b: wk.compare(b, b, kk=3), "'k'"),
        (lambda b: wk.compare([b, b], b), "not a list"),
    ],
)
def test_a_wrong_option_is_an_option_error(built, call, message):
    with pytest.raises(wk.OptionError, match=message):
        call(built)


def test_a_path_or_a_build_stands_for_its_thesaurus(built):
    expected = wk.evaluate(wk.load(built), against=wk.load(built)).to_dict()
    for source in (built, str(built), wk.open_build(built)):
        assert wk.evaluate(source, against=source).to_dict() == expected
        assert wk.compare(source, source)["jaccard"] == 1
    with pytest.raises(wk.WordkinError, match="Add text"):  # it opened them
        wk.changes(built, built)
    assert "dog" in wk.wordnet_thesaurus(built, pos="NOUN")


def test_a_users_format_gets_its_ending_settings_filters_and_review(built, tmp_path, monkeypatch):
    monkeypatch.setattr(wk.EXPORTS, "_definitions", dict(wk.EXPORTS._definitions))

    @wk.EXPORTS.register("arrows")
    @dataclass(kw_only=True)
    class Arrows(wk.Export):
        suffixes = (".arrows",)
        mark: str = ">"

        def write(self, data, path):
            path.write_text(self.mark.join(data.to_frame()["word", "neighbor"].row(0)))

    wk.open_build(built).review.decide("dog", "fox", "reject")
    for to, expected in ((None, "dog>cat"), ("arrows(mark=+)", "dog+cat")):
        wk.export(built, tmp_path / "out.arrows", to, words=["dog"])
        assert (tmp_path / "out.arrows").read_text() == expected


def test_standard_output_may_take_only_text(built, tmp_path):
    wk.export(built, tmp_path / "out.tsv")
    with redirect_stdout(io.StringIO()) as printed:
        wk.export(built)
    assert printed.getvalue() == (tmp_path / "out.tsv").read_text(encoding="utf-8")
