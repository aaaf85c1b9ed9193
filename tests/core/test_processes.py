import importlib
import signal
import sys
import time

import pytest

from wordkin.core import processes
from wordkin.core.processes import map_apart


def test_a_failure_costs_only_its_own_job():
    one, reason, three = map_apart(int, ["1", "two", "3"])
    assert (one, three) == (1, 3)
    assert "invalid literal" in reason


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit on memory")
def test_a_crash_a_hang_and_greed_are_reported(monkeypatch):
    crash, after = map_apart(signal.raise_signal, [signal.SIGKILL, signal.SIGINT])
    assert ("crashed" in crash, after) == (True, None)
    assert map_apart(bytearray, [3 << 30, 1]) == ["it needs over 2 GB of memory", b"\0"]
    monkeypatch.setattr(processes, "MOST_SECONDS", 0.2)
    assert "took over" in map_apart(time.sleep, [60])[0]


def test_a_process_is_used_again_and_may_print():
    map_apart(int, ["1"])
    idle = list(processes._idle)
    assert map_apart(print, ["noise"]) == [None]
    assert idle == processes._idle


def test_a_missing_library_is_not_blamed_on_the_job():
    with pytest.raises(ImportError):
        map_apart(importlib.import_module, ["no_such_library"])
