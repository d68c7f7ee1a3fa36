import os
import subprocess
import sys
import threading

import numba
import pytest

from aerostrata.cluster.compiled import in_threads

INNER = """
from aerostrata.cluster.compiled import jit

@jit
def inner():
    return {answer}
"""
OUTER = """
import logging
import numpy as np
from aerostrata.cluster.compiled import jit
from aerostrata_inner import inner

@jit
def outer():
    return np.empty(inner())

logging.basicConfig(level="INFO")
print(len(outer()))
"""


@pytest.fixture
def run(tmp_path):
    """Run two loops, one calling the other, in a new process. Gives its output and notices."""
    (tmp_path / "aerostrata_outer.py").write_text(OUTER)

    def start(answer, **environment):
        inner = tmp_path / "aerostrata_inner.py"
        if not inner.exists() or f"return {answer}" not in inner.read_text():
            inner.write_text(INNER.format(answer=answer))
        done = subprocess.run(
            [sys.executable, "-B", "-c", "import aerostrata_outer"],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=True,
        )
        return *done.stdout.split(), done.stderr.count("Compiling")

    return start


def test_compiles_only_at_first_and_when_a_callee_changes(run):
    assert run(5) == ("5", 1)
    assert run(5) == ("5", 0)
    assert run(6) == ("6", 1)


@pytest.mark.parametrize(
    ("files", "kept"),
    [("*outer*.nbi", 0), ("*outer*.nbi", 0.5), ("*outer*.nbc", 0.5), ("*.nb?", 0.5)],
)
def test_a_damaged_cache_is_made_again(run, tmp_path, files, kept):
    run(5)
    for file in tmp_path.rglob(files):
        os.truncate(file, int(file.stat().st_size * kept))
    assert run(5) == ("5", 1)
    assert run(5) == ("5", 0)


def test_a_damaged_cache_of_a_callee_does_not_stop_its_caller_compiling(run, tmp_path):
    run(5)
    (index,) = tmp_path.rglob("*inner*.nbi")
    index.write_bytes(b"not an index")
    next(tmp_path.rglob("*outer*.nbi")).unlink()
    assert run(5) == ("5", 1)
    assert run(5) == ("5", 0)


def test_works_with_nowhere_to_keep_a_cache(run, tmp_path):
    nowhere = str(tmp_path / "aerostrata_outer.py" / "cache")
    only_there = "UserProvidedCacheLocator"
    assert run(5, NUMBA_CACHE_DIR=nowhere, NUMBA_CACHE_LOCATOR_CLASSES=only_there)[0] == "5"
    assert not list(tmp_path.rglob("*.nbi"))


def test_threads_keep_the_order_and_do_not_nest(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 2)
    both_running = threading.Barrier(2, timeout=30)

    def outer(item):
        both_running.wait()
        return item, set(in_threads(lambda _: threading.get_ident(), range(4))) - {
            threading.get_ident()
        }

    assert in_threads(outer, "abcd") == [(letter, set()) for letter in "abcd"]


def test_an_error_in_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda divisor: 1 / divisor, [1, 0, 2])
