"""Generators of a study that share an engine or a seed sequence, and do so again after loading.

The first user's record holds the thing itself. A later record holds the index of that one.
"""

from typing import Any

from . import bit_generators, fields
from .access import prefixed
from .fields import Record
from .kinds import Kind

SEQUENCES_VERSION = 4  # of the format. Before it, only engines were shared.

# The fields that a generator keeps when its engine is saved with an earlier one.
_NOT_SHARED = ("places", "kind", "spare_gaussian")


class FirstUsers:
    """Remembers which record first held each source and each seed sequence."""

    def __init__(self) -> None:
        self._by_id: dict[int, tuple[int, object]] = {}  # keeps each alive, so no id is reused

    def without_repeats(self, record: Record, source: Any, index: int) -> Record:
        """Return the record at this index, with references in place of what an earlier one has."""
        if (first := self._first_user(source, index)) < index:
            own = {name: record[name] for name in _NOT_SHARED if name in record}
            return own | {"shares": first}
        if record.get("seed_sequence") is None:
            return record
        if (first := self._first_user(bit_generators.sequence_of(source), index)) < index:
            return record | {"seed_sequence": {"shares": first}}
        return record

    def _first_user(self, thing: object, index: int) -> int:
        return self._by_id.setdefault(id(thing), (index, thing))[0]


def shares_a_sequence(record: Record) -> bool:
    sequence = record.get("seed_sequence")
    return isinstance(sequence, dict) and "shares" in sequence


def restore_source(record: Record, kind: Kind, earlier: list[Any], version: int) -> Any:
    """`earlier` has the source of each record before this one."""
    if "shares" in record:
        source = _referred_to(record, earlier)
        if not isinstance(source, kind.SHAREABLE):
            raise ValueError(
                '"shares" must be the index of an earlier generator with a fitting engine'
            )
        return source
    if version >= SEQUENCES_VERSION and shares_a_sequence(record):
        with prefixed('in "seed_sequence"'):
            record = record | {"seed_sequence": _shared_sequence(record["seed_sequence"], earlier)}
    return kind.restore_source(record)


def _shared_sequence(reference: Record, earlier: list[Any]) -> Any:
    source = _referred_to(reference, earlier)
    if isinstance(source, bit_generators.SHAREABLE) and bit_generators.sequence_of(source):
        return bit_generators.sequence_of(source)
    raise ValueError('"shares" must be the index of an earlier generator with a seed sequence')


def _referred_to(reference: Record, earlier: list[Any]) -> Any:
    index = fields.number(reference, "shares", 32)
    return earlier[index] if index < len(earlier) else None
