"""Time each verb, page and public function once on a build, and list the slowest first.

    python benchmarks/everything.py BUILD OTHER [--treebank FILE] [--only REGEX] [--skip REGEX]

OTHER is what BUILD is compared with. Both are copied first, as some jobs store their results.
A verb is a whole process. A page or a function is timed on an open build; one that takes a word is
timed on a second word, and the first word's time, with all that it loads, is listed as "first".
"""

import argparse
import http.client
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path
from urllib.parse import quote

import psutil
from timing import heading, row

import wordkin as wk

COMMAND = [sys.executable, "-m", "wordkin"]
FORMATS = {wk.EXPORTS.parse(name).definition: name for name in reversed(list(wk.EXPORTS))}
# Here `a` and `b` are the builds, `{w}` is a common noun and `{n}` its nearest neighbor.
VERBS = [
    *("--help", "info a", "info a --verify", "similar a {w}", "similar a {w} --senses"),
    *("explain a {w} {n}", "concordance a {w}", "sketch a {w}", "relations a {w}", "relations a"),
    *("terms a", "terms a --against b", "expand a {w} {n}", "timeline a {w}", "evaluate a"),
    *("evaluate a --gold kinds", "compare a b", "compare a b --changes", "parse a -o out"),
    *(
        "build a -o out",
        "demo -o out",
        "grid gamallo a -o out",
        "train {treebank} --lang en -o out",
    ),
    *(f"export a --to {name} --unreviewed -o out" for name in FORMATS.values()),
]
PAGES = [
    *("/", "/about", "/api/complete?prefix={w}", "/word?word={w}", "/word?word={w}&quote=true"),
    *("/pair?word={w}&other={n}", "/pair?word={w}&other={n}&quote=true", "/senses?word={w}"),
    "/sentences?word={w}&relation={use.relation}&context={use.context}&context_pos={use.context_pos}",
    *("/concordance?q={w}", "/sketch?word={w}", "/expand?seeds={w},{n}", "/timeline?word={w}"),
    *("/compare?word={w}", "/changes", "/terms", "/keywords", "/review", "/review?words={w}"),
]
CALLS = [
    *("load('a')", "open_thesaurus('a')", "open_build('a').verify()", "variants()"),
    *("t.similar(w)", "t.readings(w)", "t.relations(w)", "t.relations()", "t.score(w, n)"),
    *("t.explain(w, n)", "t.senses(w)", "t.to_frame()", "a.look_up(w)", "shift(t, b.thesaurus, w)"),
    *("strongest_contexts(a, w)", "Quoter(a).evidence(t.explain(w, n))", "concordance(a, w).lines"),
    *("sketch(a, w)", "expand(a, [w, n])", "timeline(a, w)", "terms(a)", "evaluate(t)"),
    *("compare(t, b.thesaurus)", "changes(a, b)", "export(t, 'out', 'tsv')", "save(t, 'out')"),
    *("wordnet_thesaurus(t, k=10)", "write_conllu(a.corpus, 'out')", "count(a.corpus)"),
    *("weigh(count(a.corpus, min_count=5))", "search(a.space)"),
    "TextVectorizer(t).fit_transform(t.words['word'].to_list())",
]


def examples(build):
    """Fill in the jobs for two common nouns."""
    nouns = build.thesaurus.words.filter(pos="NOUN").sort("count", descending=True)["word"]
    for word in nouns.gather([len(nouns) // 200, len(nouns) // 200 + 1]):
        context = wk.strongest_contexts(build, word, "NOUN", 1).row(0)[:3]
        nearest = build.thesaurus.similar(word, "NOUN")[0].word
        yield {"w": word, "n": nearest, "use": wk.Use(word, "NOUN", *context)}


def run_verb(verb, words):
    arguments = [argument.format(**words) for argument in shlex.split(verb)]
    done = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise wk.WordkinError(done.stderr.splitlines()[-1])


def fetch(port, page, words):
    while True:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", quote(page.format(**words), safe="/?&="))
        response = connection.getresponse()
        body = response.read()
        if response.status >= 400:
            raise wk.WordkinError(f"status {response.status}")
        if response.status != 202:  # which says that the answer is being worked out
            return body


def eval_call(names, call, words):
    eval(call, names, words)


def measure(kind, jobs, run, words, process):
    """Yield each job's wall time, the processor time of the process that does it, and its name."""
    for job in jobs:
        repeated = kind != "verb" and re.search(r"\bw\b", job)
        for remark, own in zip([", first", ""] if repeated else [""], words, strict=False):
            start, used = time.perf_counter(), sum(process.cpu_times()[:4])
            try:
                run(job, own)
            except wk.WordkinError as error:
                print(f"Not timed: {job}: {error}", file=sys.stderr)
                break
            seconds = time.perf_counter() - start
            yield seconds, sum(process.cpu_times()[:4]) - used, kind + remark, job
        shutil.rmtree("out") if Path("out").is_dir() else Path("out").unlink(missing_ok=True)


def main(asked):
    def chosen(jobs):
        return [
            job for job in jobs if re.search(asked.only, job) and not re.search(asked.skip, job)
        ]

    words = [each | {"treebank": asked.treebank} for each in examples(wk.open_build("a"))]
    times = list(measure("verb", chosen(VERBS), run_verb, words, psutil.Process()))

    serve = [*COMMAND, "serve", "a", "b", "--port", "0"]
    with psutil.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            start = time.perf_counter()
            get = partial(fetch, int(re.search(r":(\d+)/", server.stdout.readline())[1]))
            while any(b'"indexed":true' not in get(f"/api/home?build={b}", {}) for b in "ab"):
                if time.perf_counter() - start > 120:
                    sys.exit("The server could not open the builds' text.")
                time.sleep(0.1)
            times.append(
                (time.perf_counter() - start, sum(server.cpu_times()[:4]), "verb", "serve")
            )
            times += measure("page", chosen(PAGES), get, words, server)
        finally:
            server.terminate()

    names = {name: getattr(wk, name) for name in wk.__all__}
    names |= {"a": (a := wk.open_build("a")), "b": wk.open_build("b"), "t": a.thesaurus}
    times += measure("function", chosen(CALLS), partial(eval_call, names), words, psutil.Process())

    print("Words:", ", ".join(f"{each['w']} and {each['n']}" for each in words))
    heading("Wall, ms", "Processor, ms", "Kind", "Job")
    for seconds, used, kind, job in sorted(times, reverse=True):
        row(1e3 * seconds, round(1e3 * used), kind, f"`{job}`")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs=2)
    parser.add_argument("--treebank", type=os.path.abspath, help="For `train`.")
    parser.add_argument("--only", default="")
    parser.add_argument("--skip", default="^$")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for folder, name in zip(asked.builds, "ab", strict=True):
            shutil.copytree(folder, f"{scratch}/{name}")
        with chdir(scratch):
            main(asked)
