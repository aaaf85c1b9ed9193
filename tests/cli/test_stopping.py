import os
import subprocess
import sys

import pytest

_STOPPED = """
import signal, tempfile
import wordkin.cli.info

def info():
    scratch = tempfile.TemporaryDirectory(prefix="wordkin-")
    signal.raise_signal(signal.SIGTERM)

wordkin.cli.info.info = info
wordkin.cli.main()
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without asking it")
def test_a_terminated_verb_removes_its_temporary_folders(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONUTF8": "1"}
    ended = subprocess.run([sys.executable, "-c", _STOPPED, "info"], env=environment, check=False)
    assert (ended.returncode, list(tmp_path.iterdir())) == (143, [])
