"""The counts of a verification, in a folder that all its processes share.

Each process maps a small file of its own into memory, so its counts outlast it however it ends.
"""

import _thread
import mmap
import os
import struct
from collections import Counter

_ENTRY = struct.Struct("Q248s")  # a count, and the words for what it counts
_COUNT = struct.Struct("Q")
_ENTRIES = 64
_OVERFLOW = "other reasons"
_COUNTS, _DIFFERENCE = ".counts", ".difference"


class Tally:
    def __init__(self, folder: str) -> None:
        name = os.path.join(folder, os.urandom(8).hex())
        self.difference_path = name + _DIFFERENCE
        with open(name + _COUNTS, "xb+") as file:
            file.write(bytes(_ENTRY.size * _ENTRIES))
            file.flush()
            self._memory = mmap.mmap(file.fileno(), 0)
        self._offsets: dict[str, int] = {}
        self._lock = _thread.allocate_lock()

    def counter_of(self, words: str) -> memoryview:
        if words not in self._offsets and len(self._offsets) >= _ENTRIES - 1:
            words = _OVERFLOW
        if words not in self._offsets:
            self._offsets[words] = _ENTRY.size * len(self._offsets)
            _ENTRY.pack_into(self._memory, self._offsets[words], 0, words.encode(errors="replace"))
        return memoryview(self._memory)[self._offsets[words] :][: _COUNT.size]

    def count(self, words: str) -> None:
        with self._lock:
            counter = self.counter_of(words)
            _COUNT.pack_into(counter, 0, _COUNT.unpack(counter)[0] + 1)

    def keep_difference(self, text: str) -> None:
        """Only the first is kept, since all that follows it may differ too."""
        with (
            self._lock,
            open(self.difference_path, "a", encoding="utf-8", errors="replace") as file,
        ):
            if file.tell() == 0:
                file.write(text)


def read(folder: str) -> tuple[Counter[str], list[str]]:
    """Return the counts of all processes together, and their differences."""
    counts: Counter[str] = Counter()
    differences = []
    for name in sorted(os.listdir(folder)):
        with open(os.path.join(folder, name), "rb") as file:
            content = file.read()
        if name.endswith(_DIFFERENCE):
            differences.append(content.decode())
        elif len(content) == _ENTRY.size * _ENTRIES:  # or its process is only starting
            for count, words in _ENTRY.iter_unpack(content):
                counts[words.rstrip(b"\0").decode(errors="replace")] += count
    return +counts, differences
