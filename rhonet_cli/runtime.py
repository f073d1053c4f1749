"""What a job may use, and how it reports: threads, memory, scratch space and standard error."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import NDArray

import rhonet_core
from rhonet_cli import resources
from rhonet_cli.errors import DataError, OptionError

Array = NDArray[Any]
Task = TypeVar("Task")
Result = TypeVar("Result")


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """range(count) as (start, stop) pieces of at most `size`."""
    return [(start, min(start + size, count)) for start in range(0, count, size)]


class Runtime(ExitStack):
    """Leaving its `with` block stops the threads and removes the scratch folder."""

    def __init__(
        self,
        threads: int | None = None,
        memory: int | None = None,
        tmp_dir: str | None = None,
        quiet: bool = False,
    ) -> None:
        super().__init__()
        self.threads = threads or resources.available_cpus()
        self.memory = memory or int(0.85 * resources.available_memory())
        self.tmp_dir = tmp_dir or os.environ.get("TMPDIR") or None
        self.quiet = quiet
        self._pool = ThreadPoolExecutor(self.threads)
        self.callback(self._pool.shutdown, wait=False, cancel_futures=True)
        if forced := os.environ.get("RHONET_SIMD"):
            try:
                rhonet_core.use_instruction_set(forced)
            except ValueError as error:
                raise OptionError(error) from None

    def note(self, message: str) -> None:
        """A line of the summary."""
        if not self.quiet:
            print(f"rhonet: {message}", file=sys.stderr)

    def warn(self, message: str) -> None:
        print(f"rhonet: warning: {message}", file=sys.stderr)

    @contextmanager
    def progress(
        self, stage: str | None, total: int | None = None, unit: str = "part"
    ) -> Iterator[Callable[[int], object]]:
        """Yields a function that advances the stage's bar. Only a terminal shows bars."""
        if stage is None or self.quiet or not sys.stderr.isatty():
            yield lambda _steps: None
            return
        from tqdm import tqdm

        scaled = unit != "part"
        with tqdm(desc=stage, total=total, unit=unit, unit_scale=scaled, leave=False) as bar:
            yield bar.update

    def stream(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        stage: str | None = None,
        ahead: int | None = None,
    ) -> Iterator[Result]:
        """work(task) on the threads, in order, with few results waiting. Calls do not nest.

        The main thread only waits, so it answers a signal at once.
        """
        waiting: deque[Future[Result]] = deque()
        with self.progress(stage, len(tasks)) as advance:
            for task in tasks:
                waiting.append(self._pool.submit(work, task))
                if len(waiting) > (ahead or self.threads + 1):
                    yield waiting.popleft().result()
                    advance(1)
            while waiting:
                yield waiting.popleft().result()
                advance(1)

    def map(
        self, work: Callable[[Task], Result], tasks: Iterable[Task], stage: str | None = None
    ) -> list[Result]:
        return list(self.stream(work, list(tasks), stage, ahead=1024))

    def over(
        self, work: Callable[[int, int], Result], count: int, size: int, stage: str | None = None
    ) -> list[Result]:
        """work(start, stop) over range(count), in pieces that do not depend on the threads."""
        return self.map(lambda span: work(*span), spans(count, size), stage)

    def call(self, work: Callable[[], Result]) -> Result:
        """Run one long step off the main thread."""
        return self._pool.submit(work).result()

    def spare_memory(self) -> int:
        return self.memory - resources.resident_memory()

    def require_memory(self, size: float, purpose: str) -> None:
        """Refuse the job unless `size` more bytes fit under the cap."""
        needed = resources.resident_memory() + size
        if needed > self.memory:
            raise DataError(
                f"{purpose} needs {resources.format_size(needed)} of memory, and "
                f"{resources.format_size(self.memory)} is allowed. "
                "Raise --memory and the job's allocation, or give less input."
            )

    @cached_property
    def scratch(self) -> Path:
        """A private folder under --tmp-dir."""
        from tempfile import TemporaryDirectory

        folder = TemporaryDirectory(prefix="rhonet-", dir=self.tmp_dir, ignore_cleanup_errors=True)
        return Path(self.enter_context(folder)).absolute()
