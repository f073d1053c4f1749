"""Running `Runtime.distribute`'s tasks on a Dask cluster that shares our scratch folder.

Dask carries only file names. A stage's arrays go into one file that the workers map, and each
attempt at a task writes a file of its own, so a task that is run again reports nothing twice.
"""

import asyncio
import json
import logging
import mmap
import os
import pickle
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhonet_cli.errors import DataError, MissingExtra

if TYPE_CHECKING:
    from rhonet_cli.runtime import Runtime

CONNECT_SECONDS = 5
TASKS_PER_THREAD = 4  # in flight, which bounds the files that wait to be read
ALIGNMENT = 64


def _save(folder: Path, shared: object) -> None:
    places = []
    with open(folder / "arrays", "wb") as file:

        def append(buffer: pickle.PickleBuffer) -> None:
            file.write(bytes(ALIGNMENT - file.tell() % ALIGNMENT))
            places.append((file.tell(), file.write(buffer.raw())))

        skeleton = pickle.dumps(shared, protocol=5, buffer_callback=append)
        file.write(bytes(ALIGNMENT))
    (folder / "stage").write_bytes(pickle.dumps((skeleton, places)))


def _run_task(task: object, folder: Path) -> tuple[str, object]:
    """On a worker. Returns the file with what the task gave its sink, and its result."""
    skeleton, places = pickle.loads((folder / "stage").read_bytes())
    with open(folder / "arrays", "rb") as arrays:
        mapped = memoryview(mmap.mmap(arrays.fileno(), 0, access=mmap.ACCESS_READ))
    work, context = pickle.loads(skeleton, buffers=[mapped[a : a + size] for a, size in places])
    name = os.urandom(12).hex()
    with open(folder / name, "xb") as file:

        def sink(value: object) -> None:
            folder.stat()  # ends the task once its job has gone
            pickle.dump(value, file, protocol=5)

        return name, work(context, task, sink)


def _replay(path: Path, sink: Callable[[Any], Any]) -> None:
    with open(path, "rb") as file:
        while file.peek(1):
            sink(pickle.load(file))
    path.unlink()


class DaskCluster:
    def __init__(self, scheduler: str, runtime: "Runtime") -> None:
        try:
            import distributed
        except ImportError:
            raise MissingExtra("dask", "--scheduler") from None
        logging.disable()  # Dask logs tracebacks for failures that it also raises
        self._scheduler, self._runtime = scheduler, runtime
        is_file = os.path.isfile(scheduler)
        if not is_file and ":" not in scheduler:
            raise DataError(f"--scheduler {scheduler}: no such file. Give it, or tcp://HOST:PORT.")
        try:
            address = json.loads(Path(scheduler).read_bytes())["address"] if is_file else scheduler
            # Never without an address: Dask would start a cluster of its own here.
            self._client = distributed.Client(
                str(address), timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, LookupError, TypeError, RuntimeError, asyncio.TimeoutError):
            raise DataError(
                f"cannot reach a Dask scheduler through {scheduler}. "
                "Check that it is running, and the address or file."
            ) from None
        with self._explaining():
            if not self._client.nthreads():
                runtime.warn(f"the scheduler at {scheduler} has no workers yet; waiting for one")
                self._client.wait_for_workers(1)
            self.threads = max(sum(self._client.nthreads().values()), 1)

    def __enter__(self) -> "DaskCluster":
        return self

    def __exit__(self, *_error: object) -> None:
        with suppress(OSError, asyncio.TimeoutError):
            self._client.close(timeout=2)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError

        try:
            yield
        except (CancelledError, CommClosedError, ClosedClientError, asyncio.TimeoutError):
            raise DataError(
                f"lost the Dask scheduler {self._scheduler}. Run the job again."
            ) from None
        except KilledWorker:
            raise DataError("Dask workers keep dying on one task. Give them more memory.") from None
        except ImportError as error:
            raise DataError(f"the Dask cluster needs this rhonet installed: {error}") from None
        except (FileNotFoundError, PermissionError):
            raise DataError(
                f"a Dask worker cannot use {self._runtime.tmp_dir}. "
                "Give a --tmp-dir that all nodes share, and run the workers as this user."
            ) from None
        except OSError as error:
            raise self._runtime.scratch_error(error) from None

    def run(
        self,
        work: Callable[..., Any],
        context: object,
        tasks: Sequence[object],
        sink: Callable[[Any], Any],
        stage: str,
    ) -> list[Any]:
        from distributed import as_completed

        folder = self._runtime.scratch / os.urandom(8).hex()
        results: list[Any] = [None] * len(tasks)
        running: dict[Any, int] = {}
        waiting, done = enumerate(tasks), as_completed(loop=self._client.loop)

        def submit(count: int) -> None:
            for number, task in islice(waiting, count):
                future = self._client.submit(_run_task, task, folder, pure=False)
                running[future] = number
                done.add(future)

        try:
            with self._explaining(), self._runtime.progress(stage, len(tasks)) as advance:
                folder.mkdir()
                _save(folder, (work, context))
                submit(TASKS_PER_THREAD * self.threads)
                for future in done:
                    name, results[running.pop(future)] = future.result()
                    submit(1)
                    _replay(folder / name, sink)
                    advance(1)
            return results
        finally:
            for future in running:
                future.release()
            with suppress(OSError):  # moved first, so that no worker adds a file meanwhile
                shutil.rmtree(folder.rename(folder.with_suffix(".done")), ignore_errors=True)
