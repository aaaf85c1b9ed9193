"""Do a user's whole job with the wordkin that this Python has installed, in the folder given.

Most verbs run in this one process, which spares each the time to start.
"""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from itertools import product
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from wordkin.cli import app

# For each language: a sentence's pattern, two words that are alike, and their verbs.
TEXTS = {
    "en": ("The {} {} the café.", ("dog", "cat"), ("saw", "found", "liked")),
    "es": ("El {} {} la canción.", ("niño", "hombre"), ("canta", "escribe", "tiene")),
    "fr": ("Le {} {} la pièce.", ("père", "roi"), ("regarde", "cherche", "trouve")),
    "gl": ("O {} {} a canción.", ("neno", "home"), ("canta", "escribe", "ten")),
    "pt": ("O {} {} a canção.", ("irmão", "homem"), ("canta", "escreve", "tem")),
}
COMMAND = Path(sys.executable).with_name("wordkin")


def wordkin(*arguments: str) -> str:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        app(list(arguments), standalone_mode=False)
    return printed.getvalue()


def installed_command(*arguments: str) -> str:
    # A terminal sends UTF-8, whatever the locale says.
    return subprocess.check_output([COMMAND, *map(str.encode, arguments)], encoding="utf-8")


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    for lang, (pattern, (word, other), verbs) in TEXTS.items():
        sentences = [pattern.format(*filling) for filling in product((word, other), verbs)]
        Path(f"{lang}.txt").write_text(" ".join(sentences * 5), encoding="utf-8")
        wordkin("build", f"{lang}.txt", "-o", lang, "--lang", lang, "--recipe", "plain")
        entry = json.loads(installed_command("similar", lang, word, "--json"))
        assert (entry["pos"], entry["neighbors"][0]["word"]) == ("NOUN", other), entry

    # The default weighting has nothing to go on unless some words differ.
    Path("more.txt").write_text("The teacher wrote a long letter. " * 20, encoding="utf-8")
    wordkin("build", "en.txt", "more.txt", "-o", "default")
    assert "find" in wordkin("explain", "default", "dog", "cat")
    assert "père\tNOUN\troi\tNOUN\t" in installed_command("export", "fr")
    assert json.loads(wordkin("evaluate", "en", "--gold", "wordnet", "--json"))["figures"]
    assert "cat" in explorer_page("en", "word?word=dog")


def explorer_page(build: str, address: str) -> str:
    command = [COMMAND, "serve", build, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            home = server.stdout.readline().split()[1]
            with build_opener(ProxyHandler({})).open(home + address, timeout=120) as page:
                return page.read().decode()
        finally:
            server.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
