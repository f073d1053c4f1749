"""The CPUs and memory that this process was given, and what it has used."""

import math
import os
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEBIBYTE = 1 << 20


def _cgroup_values(root: Path, controller: str, *names: str) -> Iterator[list[str]]:
    """The words in the files `names`, for this process's cgroup and for each one above it."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers and controller not in controllers.split(","):
                continue
            mount = root / "sys/fs/cgroup" / (controllers and controller)  # version 2 names none
            for folder in (Path(group), *Path(group).parents):
                with suppress(OSError):
                    place = mount / folder.relative_to("/")
                    yield [word for name in names for word in (place / name).read_text().split()]


def _slurm_number(name: str) -> int:
    value = os.environ.get(name, "")
    return int(value) if value.isdecimal() else 0


def available_cpus(root: Path = Path("/")) -> int:
    limits = [_slurm_number("SLURM_CPUS_PER_TASK")]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    else:
        limits.append(os.cpu_count() or 1)
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        for quota, period in _cgroup_values(root, "cpu", *names):
            if quota.isdecimal():
                limits.append(math.ceil(int(quota) / int(period)))
    return min(filter(None, limits))


def available_memory(root: Path = Path("/")) -> int:
    cpus = _slurm_number("SLURM_CPUS_PER_TASK") or _slurm_number("SLURM_CPUS_ON_NODE") or 1
    limits = [
        os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        _slurm_number("SLURM_MEM_PER_NODE") * MEBIBYTE,
        _slurm_number("SLURM_MEM_PER_CPU") * MEBIBYTE * cpus,
    ]
    for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
        limits += [int(size) for (size,) in _cgroup_values(root, "memory", name) if size != "max"]
    return min(filter(None, limits))


def resident_memory() -> int:
    if sys.platform == "darwin":
        import psutil

        return int(psutil.Process().memory_info().rss)
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def format_size(size: float) -> str:
    """A size as --memory takes it, rounded up."""
    if size > 1 << 30:
        return f"{math.ceil(size / (1 << 30) * 10) / 10:g}G"
    return f"{math.ceil(size / MEBIBYTE)}M"
