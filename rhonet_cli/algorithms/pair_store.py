"""Pairs of neighbors, in memory while there is room and then in a scratch file."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from rhonet_cli.errors import DataError
from rhonet_cli.runtime import Array, Runtime


class TooManyPairs(Exception):
    pass


class PairStore:
    """Holds at most `most` pairs, and leaves `headroom` bytes of the allowed memory free."""

    def __init__(self, most: int, headroom: int, runtime: Runtime) -> None:
        self.count = 0
        self._most, self._headroom, self._runtime = most, headroom, runtime
        self._chunks: list[Array | tuple[int, int]] = []  # pairs, or their offset and count
        self._file: int | None = None
        self._file_size = 0
        self._lock = threading.Lock()

    def add(self, pairs: Array) -> None:
        with self._lock:
            self.count += len(pairs)
            if self.count > self._most:
                raise TooManyPairs
            if self._has_room():
                self._chunks.append(pairs)
                return
            if self._file is None:
                path = self._runtime.scratch / f"pairs-{id(self)}"
                self._file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
                os.unlink(path)  # so that not even SIGKILL leaves it behind
            offset, self._file_size = self._file_size, self._file_size + pairs.nbytes
            self._chunks.append((offset, len(pairs)))
        self._write(pairs, offset)

    def _has_room(self) -> bool:
        return self._runtime.spare_memory() > self._headroom

    def _write(self, pairs: Array, offset: int) -> None:
        assert self._file is not None
        data = pairs.reshape(-1).view(np.uint8).data
        try:
            while data:
                written = os.pwrite(self._file, data, offset)
                data, offset = data[written:], offset + written
        except OSError as error:
            raise self._runtime.scratch_error(error) from None

    def _read(self, chunk: Array | tuple[int, int]) -> Array:
        if not isinstance(chunk, tuple):
            return chunk
        assert self._file is not None
        offset, count = chunk
        data = os.pread(self._file, 8 * count, offset)
        if len(data) != 8 * count:
            raise DataError(f"a scratch file in {self._runtime.scratch.parent} was cut short.")
        return np.frombuffer(data, np.uint32).reshape(-1, 2)

    def replay(self, sink: Callable[[Array], object], stage: str | None = None) -> None:
        self._runtime.map(lambda chunk: sink(self._read(chunk)), self._chunks, stage)

    def keep(self, choose: Callable[[Array], Array]) -> None:
        """Replace each chunk by choose(chunk), which is no larger."""

        def shrink(number: int) -> int:
            chunk = self._chunks[number]
            pairs = choose(self._read(chunk))
            if isinstance(chunk, tuple):
                self._write(pairs, chunk[0])
            self._chunks[number] = (chunk[0], len(pairs)) if isinstance(chunk, tuple) else pairs
            return len(pairs)

        self.count = sum(self._runtime.map(shrink, range(len(self._chunks))))

    def __del__(self) -> None:
        if self._file is not None:
            with suppress(OSError):
                os.close(self._file)
