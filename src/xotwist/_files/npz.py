"""The .npz file of a study: a zip archive of .npy members, one of which holds the JSON record."""

import contextlib
import io
import math
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from .._signals import reraise_if_from_handler
from . import access, json_text

RECORD = "@checkpoint"

MOST_BYTES = 2**40  # of all members
MOST_ARRAYS = 100_000
LONGEST_HEADER = 2**16  # bytes, which describe an array's dtype and shape
# Another tool may have compressed the members. Together they may then expand this far.
MOST_EXPANSION, FREE_EXPANSION = 20, 64 * 2**20

_LONGEST_RECORD = json_text.MOST_STUDY_CHARACTERS + LONGEST_HEADER
_SPOOLED_IN_MEMORY = 2**24


def check_count(count: int) -> None:
    if count > MOST_ARRAYS:
        raise ValueError(f"over the limit of {MOST_ARRAYS:,} arrays in a checkpoint")


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError("over the limit of 1 TB for an .npz file")


def write(file: Any, text: str, arrays: dict[str, NDArray[Any]]) -> None:
    """Write what numpy.savez would. That takes names such as "file" for its own arguments."""
    check_count(len(arrays))
    _check_size(_LONGEST_RECORD + sum(LONGEST_HEADER + each.nbytes for each in arrays.values()))
    with access.writing(file, binary=True) as opened:
        if access.position(opened) is not None and opened.seek(0, io.SEEK_END):
            raise ValueError("an .npz file holds one checkpoint, so the open file must be empty")
        target: Any = opened if access.can_rewrite(opened) else _Forward(opened)
        archive = zipfile.ZipFile(target, "w")
        try:
            for name, array in ({RECORD: np.frombuffer(text.encode(), np.uint8)} | arrays).items():
                # Version 3 is for fields whose names need UTF-8. NumPy would warn as it chose that.
                version = (1, 0) if str(array.dtype.descr).isascii() else (3, 0)
                # A ZipInfo has a fixed date, so the same study gives the same bytes.
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                    npy.write_array(member, array, version, allow_pickle=False)
            archive.close()
        finally:
            archive.fp = None  # Or zipfile would finish a failed save, so that it looked whole.


class _Forward:
    """A file that cannot seek, in which zipfile puts each member's size after it."""

    def __init__(self, file: IO[bytes]) -> None:
        self.write, self.flush = file.write, file.flush


class Archive:
    """Gives out each array once. Sizes are checked against the file before memory is allocated."""

    def __init__(self, file: IO[bytes]) -> None:
        size = file.seek(0, io.SEEK_END)
        with _reporting_damage("the .npz file is cut short or damaged"):
            self._archive = zipfile.ZipFile(file)
        members = self._archive.infolist()
        self._members = {each.filename: each for each in members}
        if f"{RECORD}.npy" not in self._members:
            raise ValueError(
                f'a zip or .npz file without the array "{RECORD}", so xotwist.save did not write '
                "it, or it is damaged; numpy.load reads other .npz files"
            )
        if len(self._members) < len(members):
            raise ValueError("two of the .npz file's members have the same name")
        _check_claims(members, size)

    def record(self) -> IO[str]:
        if self._members[f"{RECORD}.npy"].file_size > _LONGEST_RECORD:
            json_text.check_study_length(_LONGEST_RECORD)
        return io.TextIOWrapper(io.BytesIO(self.take(RECORD).tobytes()), encoding="utf-8")

    def take(self, name: str) -> NDArray[Any]:
        if (member := self._members.pop(f"{name}.npy", None)) is None:
            raise ValueError(f"the array {name!r:.60} is missing, or is named twice")
        with _reporting_damage(f"the array {name!r:.60} is damaged"):
            with self._archive.open(member) as opened:
                _check_header(opened, member.file_size)
            with self._archive.open(member) as opened:  # which checks the CRC at its end
                return npy.read_array(opened, allow_pickle=False, max_header_size=LONGEST_HEADER)


@contextlib.contextmanager
def reading(file: IO[bytes]) -> Iterator[Archive]:
    """Read the file to its end, where a zip archive lists its members."""
    is_at_start = access.position(file) == 0
    _check_start(start := file.read(len(access.ZIP_START)))
    if is_at_start:
        yield Archive(file)
        file.seek(0, io.SEEK_END)
        return
    with tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as copy:
        copy.write(start)
        shutil.copyfileobj(file, copy)
        yield Archive(copy)


def _check_start(start: bytes) -> None:
    if not start:
        raise ValueError(json_text.NOTHING_LEFT)
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        raise ValueError("not an .npz file but JSON: pass format='json', which is the default")
    if npy.MAGIC_PREFIX.startswith(start):
        raise ValueError("not an .npz file but one array's .npy file, which numpy.load reads")
    if start != access.ZIP_START:
        raise ValueError("not an .npz file: it does not begin as a zip archive with members does")


def _check_claims(members: list[zipfile.ZipInfo], size: int) -> None:
    expanded = sum(each.file_size for each in members)
    check_count(len(members) - 1)
    _check_size(expanded)
    for each in members:
        # zipfile does not limit what the other methods expand to.
        if each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{each.filename!r:.60} is damaged, or compressed but not by deflate")
        is_stored = each.compress_type == zipfile.ZIP_STORED
        length = max(each.compress_size, each.file_size if is_stored else 0)
        if not 0 <= each.header_offset <= size - length:
            raise ValueError(
                f"{each.filename!r:.60} is damaged: it claims more than the file holds"
            )
    if expanded > MOST_EXPANSION * size + FREE_EXPANSION:
        raise ValueError(
            f"its {size:,} bytes would expand to {expanded:,}, over the limit of {MOST_EXPANSION} "
            "times as many and 64 MB; store the members without compression"
        )
    if min(each.header_offset for each in members):
        raise ValueError("an .npz file holds one checkpoint, but this has more, or is damaged")


def _check_header(member: IO[bytes], size: int) -> None:
    """NumPy would allocate whatever the header claims."""
    start = io.BytesIO(member.read(LONGEST_HEADER + 16))
    # Version 3 is version 2 in UTF-8. To misread the names of fields changes no size.
    is_version_1 = npy.read_magic(start) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
    shape, _, dtype = read_header(start, max_header_size=LONGEST_HEADER)
    if dtype.hasobject:
        raise ValueError("it holds Python objects, which only pickle could read")
    if (claimed := math.prod(shape) * dtype.itemsize) != (held := size - start.tell()):
        raise ValueError(f"its header claims {claimed:,} bytes, but it holds {held:,}")


@contextlib.contextmanager
def _reporting_damage(words: str) -> Iterator[None]:
    """zipfile, zlib and NumPy's parser have a dozen classes of error for damage."""
    try:
        yield
    except (OSError, MemoryError):
        raise
    except Exception as error:
        reraise_if_from_handler(error)
        if isinstance(error, zipfile.BadZipFile) and error.__context__:  # which zipfile reworded
            reraise_if_from_handler(error.__context__)
        raise ValueError(f"{words}: {str(error) or 'it ends too soon':.200}") from None
