"""The package's shape: its imports, its dependencies and the licences of its data."""

import ast
import graphlib
import re
import sys
import tomllib
from fnmatch import fnmatch
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src" / "wordkin"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_no_import_circle_inside_a_folder_either():
    graph = grimp.build_graph("wordkin", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    graphlib.TopologicalSorter(imports).prepare()  # raises, and names the circle
    assert imports["wordkin.pipeline.build"]


def test_every_imported_package_is_declared():
    def plain(name):
        return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()

    extras = PROJECT["optional-dependencies"]
    for_users = [each for extra in extras.keys() - {"dev", "benchmarks"} for each in extras[extra]]
    declared = set(map(plain, [*PROJECT["dependencies"], *for_users, "wordkin"]))
    imported = set()
    for file in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                imported.add(node.module.split(".")[0])
    installed = packages_distributions()
    others = imported - sys.stdlib_module_names - {"compression"}  # standard from Python 3.14
    assert not [
        name for name in others if not declared & set(map(plain, installed.get(name, [name])))
    ]


def test_each_data_file_has_one_licence_whose_text_ships():
    credits = (ROOT / "CREDITS.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(.+?)` \| \[.+?\]\((?:LICENSES/(.+?)\.txt|LICENSE)\)", credits, re.M)
    for file in SOURCE.rglob("*"):
        if file.suffix in {".npz", ".npy", ".parquet", ".tsv", ".json", ".txt"}:
            name = file.relative_to(SOURCE).as_posix()
            assert sum(fnmatch(name, pattern) for pattern, _ in rows) == 1, name
    texts = {file.stem for file in ROOT.glob("LICENSES/*.txt")}
    assert {licence for _, licence in rows if licence} == texts
    assert set(PROJECT["license"].split(" AND ")) == {"MIT", *texts}
