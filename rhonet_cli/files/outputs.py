"""Outputs that appear whole or not at all."""

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import TracebackType
from typing import IO, cast

from rhonet_cli.errors import DataError, OptionError, OutputClosed

COMPRESSIONS = {".gz": "gz", ".bgz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


class Output:
    """A regular file is written beside its place and moved there; anything else, in place."""

    def __init__(self, name: str) -> None:
        self.name = "standard output" if name == "-" else name
        self._target = os.path.realpath(name)
        self.abandoned = False
        self._draft: str | None = None
        self._layers: list[IO[bytes]] = []

    def start(self, name: str) -> None:
        with self._naming_errors():
            self._layers.append(self._open(name))
            if compression := COMPRESSIONS.get(os.path.splitext(name)[1].lower()):
                from xopen import xopen

                self._layers.insert(0, xopen(self._layers[0], "wb", threads=0, format=compression))

    def _open(self, name: str) -> IO[bytes]:
        if name in ("-", "/dev/stdout"):
            if sys.stdout is None:
                raise OSError("it is closed")
            if isinstance(sys.stdout.buffer, io.RawIOBase):  # unbuffered: it may take only a part
                return open(sys.stdout.fileno(), "wb", closefd=False)
            return sys.stdout.buffer
        if name[-1:] in "/" or (os.path.exists(name) and not os.path.isfile(name)):
            return open(name, "wb")
        if name.startswith(("/dev/fd/", "/dev/stderr")):  # the shell has opened it for us
            return open(name, "ab")
        if os.path.exists(name) and not os.access(name, os.W_OK):
            raise PermissionError("Permission denied")
        self._draft = os.path.join(os.path.dirname(self._target), f".rhonet-{os.urandom(8).hex()}")
        return open(self._draft, "xb")

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            self.abandoned = True
        except OSError as error:
            reason = error.strerror or error
            raise DataError(f"cannot write {self.name}: {reason}. Choose another place.") from None

    def write(self, data: bytes | memoryview) -> None:
        # A reader such as `head` may leave early. That must not cost the other outputs.
        if not self.abandoned:
            with self._naming_errors():
                self._layers[0].write(data)

    def close(self) -> None:
        with self._naming_errors():
            for layer in self._layers:
                if layer is getattr(sys.stdout, "buffer", None):
                    layer.flush()
                else:
                    layer.close()

    def publish(self) -> None:
        if self._draft:
            with self._naming_errors():
                with suppress(FileNotFoundError):
                    os.chmod(self._draft, stat.S_IMODE(os.stat(self._target).st_mode))
                os.replace(self._draft, self._target)

    def discard(self) -> None:
        if self._draft:
            with suppress(FileNotFoundError):
                os.unlink(self._draft)
            with suppress(DataError):
                self.close()
        elif self._layers and self._layers[-1] is not getattr(sys.stdout, "buffer", None):
            file = cast(io.BufferedWriter, self._layers[-1])
            file.raw.close()  # not flushed, since a pipe's reader may have stalled


def _identity(name: str, standard: IO[str]) -> object:
    """Equal for two names of one regular file, and None for a pipe or device."""
    try:
        status = os.fstat(standard.fileno()) if name == "-" else os.stat(name)
    except (OSError, AttributeError):
        return None if name == "-" else os.path.realpath(name)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


class Outputs:
    """A command's outputs. Open them before the work; they appear if the `with` block succeeds."""

    def __init__(self, inputs: Iterable[str | None] = ()) -> None:
        self._taken = {_identity(name, sys.stdin): "an input" for name in inputs if name}
        self._opened: list[Output] = []

    def open(self, name: str) -> Output:
        identity = _identity(name, sys.stdout) or ("-" if name == "-" else None)
        if identity and identity in self._taken:
            shown = "standard output" if name == "-" else name
            raise OptionError(f"{shown} is also {self._taken[identity]}. Choose another name.")
        self._taken[identity] = "another output"
        self._opened.append(Output(name))  # listed first, so that no signal can orphan its draft
        self._opened[-1].start(name)
        return self._opened[-1]

    def open_if_named(self, name: str | None) -> Output | None:
        return None if name is None else self.open(name)

    def __enter__(self) -> "Outputs":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        try:
            if error is None:
                for output in self._opened:
                    output.close()
                for output in self._opened:
                    output.publish()
        finally:
            for output in self._opened:
                output.discard()
        if error is None and any(output.abandoned for output in self._opened):
            raise OutputClosed
