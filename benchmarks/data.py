"""The benchmarks' inputs, fetched from Debian on first use and kept in the work folder."""

import gzip
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.harness import WORK


class Missing(Exception):
    """A data set or a peer is not to be had here, so its rows are skipped."""


def cached(name: str, make: Callable[[Path], object]) -> Path:
    path = WORK / name
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        make(draft := path.with_name(f"draft-{name}"))
        draft.rename(path)
    return path


def public(name: str) -> Path:
    """A file of the folder RHONET_DATA: see docs/benchmarks.md."""
    path = Path(os.environ.get("RHONET_DATA", ""), name)
    if not path.exists():
        raise Missing(f"{name} is not in RHONET_DATA")
    return path.absolute()


def program(name: str, package: str) -> str:
    if not shutil.which(name) and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], capture_output=True)
        subprocess.run(["apt-get", "install", "-qqy", package], capture_output=True)
    if not shutil.which(name):
        raise Missing(f"{name} is not installed: sudo apt-get install {package}")
    return name


def _unpack(package: str, folder: str) -> Path:
    program("dpkg", "dpkg")
    for command in (["apt-get", "download", package], ["apt-get", "update"]) * 2:
        if not list(Path(folder).glob("*.deb")):
            subprocess.run(command, cwd=folder, capture_output=True)
    if not (found := list(Path(folder).glob("*.deb"))):
        raise Missing(f"cannot download Debian's package {package}")
    subprocess.run(["dpkg", "-x", found[0], folder], check=True)
    return Path(folder)


def uniprot() -> Path:
    def make(path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            packed = next(_unpack("mmseqs2-examples", folder).rglob("DB.fasta.gz"))
            path.write_bytes(gzip.decompress(packed.read_bytes()))

    return cached("uniprot.fasta", make)


def swissprot() -> Path:
    def make(path: Path) -> None:
        tool = program("blastdbcmd", "ncbi-blast+")
        with tempfile.TemporaryDirectory() as folder:
            home = next(_unpack("metastudent-data", folder).rglob("dataset_201401/BPO"))
            subprocess.run(
                [tool, "-db", home / "goasp.fasta", "-entry", "all", "-out", path], check=True
            )

    return cached("swissprot.fasta", make)


def records(path: str | Path) -> Iterable[tuple[str, str]]:
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt") as file:
        yield from SimpleFastaParser(file)


def write_records(path: Path, chosen: Iterable[tuple[str, str]]) -> None:
    with open(path, "w") as file:
        file.writelines(f">{title}\n{sequence}\n" for title, sequence in chosen)


def some_proteins(source: Path, share: float, most: int | None = None) -> Path:
    """A seeded random share of a file's proteins."""
    random = Random(0)
    chosen = islice((record for record in records(source) if random.random() < share), most)
    return cached(f"{source.stem}-{share}.fasta", lambda path: write_records(path, chosen))


def windows(path: str | Path, length: int) -> list[str]:
    """The distinct words, in order of appearance."""
    found = (
        text[i : i + length] for _, text in records(path) for i in range(len(text) - length + 1)
    )
    return [word for word in dict.fromkeys(found) if "X" not in word]


def word_list(length: int, count: int) -> Path:
    """The first distinct windows of the UniProt sample, one to a line."""

    def make(path: Path) -> None:
        path.write_text("".join(f"{word}\n" for word in windows(uniprot(), length)[:count]))

    return cached(f"words-{length}-{count}.txt", make)
