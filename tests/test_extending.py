"""Variants from outside the package: in a user's module, and in an installed plugin."""

import json
import os
import subprocess
import sys

import pytest
from corpora import contents
from variants import SOURCE, imported

import wordkin as wk

OPTIONS = {"contexts": "own-next", "weighting": "own-root", "measure": "own-min", "pos": "ADJ"}


@pytest.fixture
def logs(users_files, tmp_path):
    (tmp_path / "logs").mkdir()
    lines = (users_files / "my-texts/0-0.txt").read_text().split(". ")
    (tmp_path / "logs/a.own").write_text("\n".join(f"{line}." for line in lines))
    return tmp_path / "logs"


@pytest.mark.parametrize(
    ("old", "new", "redone"),
    [
        ("# nothing", "# changes", set()),
        ("product=1", "sums=1", {"thesaurus"}),
        ("POWER = 0.5", "POWER = 2", {"thesaurus", "space"}),
        ("shift(-1)", "shift(-1).str.head(1)", {"thesaurus", "space", "pairs"}),
        ("line.strip()", "line.replace('hot', 'warm')", {"thesaurus", "space", "tokens"}),
    ],
)
def test_an_edited_variant_reuses_no_stored_work(old, new, redone, logs, tmp_path):
    with imported(tmp_path, SOURCE):
        wk.build(logs, tmp_path / "out", **OPTIONS)
        before = {part.name for part in tmp_path.glob("out/data/*")}
    with imported(tmp_path, SOURCE.replace(old, new)):
        wk.build(logs, tmp_path / "out", **OPTIONS)
        wk.build(logs, tmp_path / "fresh", **OPTIONS)
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")
    kinds = {p.name.split("-")[0] for p in tmp_path.glob("out/data/*") if p.name not in before}
    assert kinds >= redone if "tokens" in redone else kinds - {"words", "relations"} == redone


def test_a_grid_builds_again_with_an_edited_variant(users_files, tmp_path):
    grid = tmp_path / "grid.toml"
    grid.write_text('[settings]\npos = "NOUN"\n[choices]\nweighting = ["own-root", "ppmi"]\n')
    cells = []
    for source in (SOURCE, SOURCE.replace("POWER = 0.5", "POWER = 2")):
        with imported(tmp_path, source):
            wk.run_grid(grid, users_files / "my-texts", tmp_path / "out")
        cells.append(set(tmp_path.glob("out/data/cell-*")))
    assert len(cells[0] & cells[1]) == len(cells[1] - cells[0]) == 1


def test_a_build_is_explained_without_its_context(users_files, tmp_path, monkeypatch):
    with imported(tmp_path, SOURCE):
        wk.build(users_files / "my-texts", tmp_path / "out", contexts="own-next", pos="ADJ")
        build = wk.open_build(tmp_path / "out")
        why = build.thesaurus.explain("hot", "salty")
        assert wk.Quoter(build).evidence(why)
        with monkeypatch.context() as patch:
            patch.delitem(wk.CONTEXTS._definitions, "own-next")
            quoter = wk.Quoter(build)
            assert quoter.evidence(why) == []
            assert "Unknown context 'own-next'" in quoter.unavailable_reason
            assert "hot" in quoter.sentences([("hot", "ADJ")])["hot", "ADJ"].text.lower()


@pytest.mark.parametrize(("name", "message"), [("PPMI", "wordkin already"), ("a b", "one word")])
def test_a_name_must_be_free_and_plain(name, message):
    with pytest.raises(wk.OptionError, match=message):
        wk.WEIGHTINGS.register(name)(lambda: None)


def install(folder, name, source):
    """Lay a package out as pip does."""
    (folder / f"{name}.py").write_text(source)
    (about := folder / f"{name}-1.0.dist-info").mkdir()
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[wordkin.plugins]\n{name} = {name}\n")


def test_the_command_finds_plugins_and_survives_broken_ones(logs, tmp_path):
    install(tmp_path, "good", SOURCE)
    install(tmp_path, "broken", "import a_missing_library")
    install(tmp_path, "rival", SOURCE)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))

    def wordkin(*words):
        command, environment = [sys.executable, "-m", "wordkin"], os.environ | {"PYTHONPATH": path}
        return subprocess.run(
            [*command, *words], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    built = wordkin(
        "build", "logs", "-o", "out", "--json", *(f"--{k}={v}" for k, v in OPTIONS.items())
    )
    assert json.loads(built.stdout)["entries"] == {"ADJ": 6}
    warned = " ".join(built.stderr.split())
    assert "'broken' failed to load (ModuleNotFoundError: No module named 'a_missing" in warned
    assert "'rival' failed to load (OptionError: good already has" in warned
    assert "hot ~ salty" in wordkin("export", "out", "--to", "own-tilde").stdout
    found = wordkin("similar", "out", "hot", "-k", "1")
    assert ("salty" in found.stdout, found.stderr) == (True, "")  # it imports no plugin
    missing = wordkin("export", "out", "--to", "broken-format").stderr.splitlines()[-1]
    assert "Unknown export 'broken-format'" in missing
    assert "uninstall the package broken" in missing
