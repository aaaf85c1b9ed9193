import os
import subprocess
import sys

import pytest

_STOPPED = """
import signal, tempfile
from wordkin import cli

@cli.app.command()
def work():
    scratch = tempfile.TemporaryDirectory(prefix="wordkin-")
    signal.raise_signal(signal.SIGTERM)

cli.main()
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without asking it")
def test_a_terminated_verb_removes_its_temporary_folders(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONUTF8": "1"}
    ended = subprocess.run([sys.executable, "-c", _STOPPED, "work"], env=environment, check=False)
    assert (ended.returncode, list(tmp_path.iterdir())) == (143, [])
