"""rhonet as a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
RHONET = [sys.executable, "-m", "rhonet_cli"]


def environment(**settings):
    """One in which a child imports the same rhonet as the tests do, wherever it runs."""
    import rhonet_cli
    import rhonet_core

    homes = [Path(rhonet_core.__file__).parent, Path(rhonet_cli.__file__).parent.parent]
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, homes))} | settings


def start(*arguments, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment()}
    return subprocess.Popen([*RHONET, *map(str, arguments)], **pipes | settings)


def finish(process, code=0, given=None, seconds=120):
    """Its standard output, and its standard error as text."""
    try:
        out, err = process.communicate(given, timeout=seconds)
    finally:
        process.kill()
    assert process.returncode == code, err.decode()
    assert b"Traceback" not in err, err.decode()
    return out, err.decode()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
