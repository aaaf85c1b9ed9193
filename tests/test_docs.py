"""Every `sh` and `python` block of the docs runs as written, and every link leads somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A server runs until it is stopped, so it passes once it has given its address.
SHELL = """set -e
wordkin() {
    if [ "$1" = serve ]; then
        coproc { exec wordkin "${@:1:2}" --port 0; }
        read -r line <&"${COPROC[0]}" && kill "$COPROC_PID" && [[ $line = "Open http"* ]]
    else command wordkin "$@"; fi
}
"""


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if BLOCK.search(text)])
def test_the_examples_run(page, users_files, tmp_path):
    shutil.copytree(users_files, tmp_path, dirs_exist_ok=True)
    scripts = {"sh": SHELL, "python": "import wordkin as wk\n"}
    for language, code in BLOCK.findall(PAGES[page]):
        scripts[language] += code
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for program, script in zip(("bash", sys.executable), scripts.values(), strict=True):
        run = subprocess.run(
            [program, "-c", script],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            encoding="utf-8",
        )
        assert run.returncode == 0, run.stderr[-2000:]
        assert "Traceback" not in run.stderr


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
