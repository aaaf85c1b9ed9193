"""Every `sh` and `python` block of the docs runs as written, and every link leads somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from wordkin.cli import app

ROOT = Path(__file__).parent.parent
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
DEMO = "wordkin demo -o speeches\n"
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A call that needs no shell, and so can be spared the seconds that a new process takes to start.
PLAIN_CALL = re.compile(
    r"""^wordkin (?!serve)((?:[\w ./,=-]|"[^"$`\\\n]*"|'[^'\n]*')+)(?:(?<= )#.*)?\n""", re.MULTILINE
)
# A server runs until it is stopped, so it passes once it has given its address.
SHELL = """set -e
wordkin() {
    if [ "$1" = serve ]; then
        coproc { exec wordkin "${@:1:2}" --port 0; }
        read -r line <&"${COPROC[0]}" && kill "$COPROC_PID" && [[ $line = "Open http"* ]]
    else command wordkin "$@"; fi
}
"""


def call(arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def run(program, script):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [program, "-c", script],
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr[-2000:]
    assert "Traceback" not in done.stderr


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo's build, and what it printed."""
    folder = tmp_path_factory.mktemp("demo") / "speeches"
    return folder, call(["demo", "-o", str(folder)])


def test_the_demo_prints_each_row_that_the_readme_shows(demo):
    shown = re.search(r"```text\nFrom .*?\n(.*?)```", PAGES["README.md"], re.DOTALL)[1]

    def labels(text):  # the words themselves may change places with any new model
        return [line.strip().split("  ")[0] for line in text.splitlines()]

    assert labels(shown) == labels(demo[1].partition("Try next")[0])[1:]


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if BLOCK.search(text)])
def test_the_examples_run(page, users_files, tmp_path, monkeypatch, request):
    monkeypatch.chdir(shutil.copytree(users_files, tmp_path, dirs_exist_ok=True))
    scripts = {"sh": "", "python": ""}
    for language, code in BLOCK.findall(PAGES[page]):
        scripts[language] += code
    if DEMO in scripts["sh"]:  # it is run once for all the pages
        shutil.copytree(request.getfixturevalue("demo")[0], "speeches")
        scripts["sh"] = scripts["sh"].replace(DEMO, "")
    for at, lines in enumerate(PLAIN_CALL.split(scripts["sh"])):
        if at % 2:
            call(shlex.split(lines))
        elif lines:
            run("bash", SHELL + lines)
    if scripts["python"]:
        run(sys.executable, "import wordkin as wk\n" + scripts["python"])


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
