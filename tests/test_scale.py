"""The memory cap, scratch files, and a real Dask cluster on loopback."""

import os
import re
import resource
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from random import Random

import numpy as np
import pytest
from processes import RHONET, environment, finish, start, wait_until
from samples import AMINO_ACIDS, families, fasta, lines, word

from rhonet_cli.algorithms.neighbors import search
from rhonet_cli.algorithms.pair_store import PairStore

# A child's peak would include that of the tests, which it is forked from; a grandchild's does not.
PEAK = (
    "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr); sys.exit(code)"
)
linux_memory = [
    pytest.mark.memory,
    pytest.mark.skipif(sys.platform != "linux", reason="needs /proc"),
]


def measured(*arguments, code=0):
    """Standard output, standard error, and the peak in MiB."""
    command = [
        sys.executable,
        "-c",
        PEAK,
        *RHONET,
        str(arguments[0]),
        "-t",
        "2",
        *map(str, arguments[1:]),
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    out, err = finish(subprocess.Popen(command, **pipes, env=environment()), code)
    return out, err, int(err.split()[-1]) / 1024


@pytest.fixture(scope="module")
def proteome(tmp_path_factory):
    """About 700,000 words and 20 million pairs."""
    random = np.random.default_rng(0)
    letters = random.integers(20, size=(8, 300)).repeat(700, axis=0)
    letters = np.where(
        random.random(letters.shape) < 0.17, random.integers(20, size=letters.shape), letters
    )
    texts = np.frombuffer(AMINO_ACIDS.encode(), np.uint8)[letters]
    return fasta(
        (row.tobytes().decode() for row in texts), tmp_path_factory.mktemp("big") / "p.fasta"
    )


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("scratch")
    yield Path("scratch").absolute()
    assert os.listdir("scratch") == []
    assert not list(Path().glob(".rhonet-*"))


class TestMemory:
    pytestmark = linux_memory

    @pytest.mark.parametrize("command", ["cluster", "pairs"])
    def test_the_cap_holds_and_changes_nothing(self, proteome, scratch, command):
        expected, _, free = measured(command, proteome)
        out, _, peak = measured(command, proteome, "--memory", "170M", "--tmp-dir", scratch)
        assert peak < 170 < free
        assert out == expected

    def test_a_job_that_cannot_fit_is_refused_under_the_cap(self, proteome, scratch):
        _, err, peak = measured("cluster", proteome, "--memory", "90M", "-o", "out", code=1)
        assert peak < 90
        assert not Path("out").exists()
        enough = re.findall(r"up to about (\d+M)", err)[0]
        assert measured("cluster", proteome, "--memory", enough, "--tmp-dir", scratch)[0]

    def test_memory_stays_linear_when_nearly_all_pairs_are_neighbors(self, scratch):
        random = Random(0)
        words = lines(word(random, 9) for _ in range(20_000))  # 100 million pairs: 800 MB
        assert measured("dictionary", words, "-r", 8)[2] < 400

    @pytest.mark.parametrize("threads", [8, 96])
    def test_many_threads_and_long_words_keep_to_the_cap(self, scratch, threads):
        texts = families(Random(0), 12, [90_000], edits=2, size=3)
        out, _, peak = measured(
            "cluster", fasta(texts), "--whole", "-r", 3, "--memory", "220M", "-t", threads
        )
        assert out.count(b"\n") == 13
        assert peak < 220

    def test_two_jobs_share_a_folder(self, proteome, scratch):
        options = ("dictionary", proteome, "--memory", "170M", "--tmp-dir", scratch, "-t", 1, "-o")
        for process in [start(*options, name) for name in "ab"]:
            finish(process)
        assert Path("a").read_bytes() == Path("b").read_bytes() != b""

    @pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
    def test_a_signal_removes_the_scratch_folder(self, proteome, scratch, number):
        process = start(
            "cluster", proteome, "--memory", "170M", "--tmp-dir", scratch, "-t", 2, "-o", "out"
        )
        wait_until(lambda: os.listdir(scratch))
        process.send_signal(number)
        finish(process, 128 + number)
        assert not Path("out").exists()

    def test_a_full_disk_is_an_error(self, proteome, scratch):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        options = ("--memory", "170M", "--tmp-dir", scratch, "-t", 2, "-o", "out")
        assert "--tmp-dir" in finish(start("cluster", proteome, *options, preexec_fn=limit), 1)[1]
        assert (
            "cannot write out"
            in finish(start("cluster", proteome, "-o", "out", preexec_fn=limit), 1)[1]
        )
        assert not Path("out").exists()


def test_the_scratch_folder_is_private(rhonet, scratch, monkeypatch):
    modes = []

    def never(store):
        modes.append(store._runtime.scratch.stat().st_mode & 0o777)

    monkeypatch.setattr(PairStore, "_has_room", never)
    monkeypatch.setenv("TMPDIR", str(scratch))
    rhonet("cluster", lines(["ACD", "ACE"]))
    assert modes == [0o700]


def test_a_slow_request_says_so_first(rhonet, monkeypatch):
    random = Random(0)
    words = lines(word(random, 9) for _ in range(15_000))
    assert not rhonet("dictionary", words, "-r", 5, "-q").err
    monkeypatch.setattr(search, "HOUR", 1e4)
    assert re.search(
        r"about [\d,]+ days.*smaller -r", rhonet("dictionary", words, "-r", 5, "-q").err
    )


@contextmanager
def dask_cluster(folder):
    """A scheduler's file, and the processes: the scheduler and two workers."""
    pytest.importorskip("distributed")
    file = folder / "scheduler.json"
    shared = ["--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    settings = {"env": environment(), "stderr": subprocess.DEVNULL, "cwd": folder}
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *shared], **settings)
        for role in roles
    ]
    try:
        from distributed import Client

        with Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield file, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("dask")) as (file, _):
        yield file


@pytest.mark.parametrize(
    "job",
    [
        "cluster in --index segments",
        "cluster in --index net --nearest",
        "dbscan in --whole --identity 0.8 --index segments",
        "pairs in -m lin1 -r 0.3 -k 5",
        "assign d.tsv in --index segments",
    ],
)
def test_dask_gives_the_same_bytes(rhonet, scheduler, scratch, job):
    rhonet("dictionary", fasta(families(Random(0), 40, [50, 80], edits=8), "in"), "-o", "d.tsv")
    remote = rhonet(*job.split(), "--scheduler", scheduler, "--tmp-dir", scratch)
    assert remote == rhonet(*job.split())


def joining(scratch):
    """Whether a worker is writing pairs."""
    try:
        files = [path for path in scratch.glob("*/*/*") if len(path.name) == 24]
        return any(b"_join_slice" in (path.parent / "stage").read_bytes() for path in files)
    except FileNotFoundError:
        return False


def test_a_signal_ends_a_dask_job(scheduler, proteome, scratch):
    process = start(
        "dictionary", proteome, "--scheduler", scheduler, "--tmp-dir", scratch, "-o", "out"
    )
    wait_until(lambda: joining(scratch))
    process.terminate()
    assert "SIGTERM" in finish(process, 143)[1]


def test_a_worker_may_die_but_not_the_scheduler(rhonet, proteome, scratch, tmp_path):
    with dask_cluster(tmp_path) as (file, processes):
        options = ("dictionary", proteome, "--scheduler", file, "--tmp-dir", scratch, "-o")
        process = start(*options, "first")
        wait_until(lambda: joining(scratch))
        processes[1].kill()
        finish(process)
        assert Path("first").read_text() == rhonet("dictionary", proteome).out
        process = start(*options, "second")
        wait_until(lambda: joining(scratch))
        processes[0].kill()
        assert "lost the Dask scheduler" in finish(process, 1)[1]
        assert not Path("second").exists()


def test_an_unreachable_scheduler(rhonet, scratch, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("rhonet_cli.dask_cluster.CONNECT_SECONDS", 0.3)
    words = lines(["ACD", "ACE"])
    with socket.socket() as ours:  # bound but not listening, so it is no one else's port
        ours.bind(("127.0.0.1", 0))
        for place in (f"tcp://127.0.0.1:{ours.getsockname()[1]}", "missing.json", words, ""):
            assert (
                "scheduler"
                in rhonet("cluster", words, "--scheduler", place, "-o", "out", code=1).err
            )
    assert not Path("out").exists()


def test_dask_is_an_extra(rhonet, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[dask]" in rhonet("cluster", lines(["ACD"]), "--scheduler", "file", code=1).err
