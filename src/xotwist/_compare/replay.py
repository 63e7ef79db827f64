"""Gives each run of a program the standard input that we were given."""

import contextlib
import itertools
import os
import stat
import subprocess
import threading
from collections.abc import Iterator

CHUNK_BYTES = 2**16


class Replay:
    """A pipe is read only as a run needs it, since it may never end, or never be written to."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._reading = threading.Lock()
        self._start: int | None = None  # the position, if it is a regular file
        self._is_pipe = False
        with contextlib.suppress(OSError):  # it may be closed
            if stat.S_ISREG(os.fstat(0).st_mode):
                self._start = os.lseek(0, 0, os.SEEK_CUR)
            else:
                # A terminal is not passed on, since nobody would see the program's prompts.
                self._is_pipe = not os.isatty(0)

    @contextlib.contextmanager
    def from_the_start(self) -> Iterator[int]:
        """Give a value for the `stdin` of a process."""
        if self._start is not None:
            os.lseek(0, self._start, os.SEEK_SET)
            yield 0
        elif self._is_pipe:
            reader, writer = os.pipe()
            threading.Thread(target=self._feed, args=[writer], daemon=True).start()
            try:
                yield reader
            finally:
                os.close(reader)
        else:
            yield subprocess.DEVNULL

    def _feed(self, writer: int) -> None:
        with contextlib.suppress(OSError), open(writer, "wb") as pipe:
            for chunk in itertools.takewhile(bool, map(self._chunk, itertools.count())):
                pipe.write(chunk)
                pipe.flush()

    def _chunk(self, index: int) -> bytes:
        # An earlier run's thread may still wait for input, so known chunks need no lock.
        if index == len(self._chunks):
            with self._reading:
                if index == len(self._chunks):
                    self._chunks.append(os.read(0, CHUNK_BYTES))
        return self._chunks[index]
