"""The "engine" of a checkpoint: one of ours, or one of NumPy's five bit generators."""

from typing import Any

import numpy as np

from .._engines.base import Engine
from .._engines.mt19937 import MT19937, check_block
from .._engines.xoshiro256 import Xoshiro256
from ..mtwist import State
from . import checkpoint, fields, seed_sequences, states
from .fields import Record

# A file's names are only ever looked up in these.
OURS: dict[str, Any] = {cls._SAVED_NAME: cls for cls in (Xoshiro256, MT19937, State)}
NUMPYS: dict[str, Any] = {
    f"numpy.{name}": getattr(np.random, name)
    for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
}


def saved_name(bit_generator: Any) -> str:
    """Return the name of the class that it derives from, or refuse it."""
    classes = type(bit_generator).__mro__
    if Engine in classes:
        return bit_generator._SAVED_NAME  # type: ignore[no-any-return]
    # Without a lock, NumPy's __init__ has not run, and reading the state would crash.
    if getattr(bit_generator, "lock", None) is None:
        raise TypeError("cannot save a generator whose __init__ has not run")
    for name, cls in NUMPYS.items():
        if cls in classes:
            return name
    raise TypeError(
        f"cannot save the bit generator {type(bit_generator).__name__}: a checkpoint holds "
        f"xotwist's engines and {', '.join(NUMPYS)}; use pickle"
    )


def state_of(bit_generator: Any, name: str) -> dict[str, Any]:
    """Return the state dict as the class of that name shows it. The caller holds the lock."""
    if name in OURS:
        return bit_generator._get_state()  # type: ignore[no-any-return]
    # A subclass's `state` may be anything, and NumPy's shows the subclass's name.
    cls = NUMPYS[name]
    return {**cls.state.__get__(bit_generator), "bit_generator": cls.__name__}


def describe(bit_generator: Any) -> Record:
    name = saved_name(bit_generator)
    with bit_generator.lock:
        return describe_locked(bit_generator, name)


def describe_locked(bit_generator: Any, name: str) -> Record:
    """For a caller that holds the lock, which in older NumPy is not re-entrant."""
    return checkpoint.describe_engine(name, state_of(bit_generator, name), bit_generator.seed_seq)


def restore(record: Record) -> Any:
    name = fields.choice(record, "engine", [*OURS, *NUMPYS])
    if name in OURS:
        return restore_engine(record)
    cls = NUMPYS[name]
    state = states.restore(record, cls.__name__)
    if cls is np.random.MT19937:
        check_block(**state["state"])  # NumPy takes any
    # RandomState's seeding leaves no sequence, and neither does Philox's `key`.
    has_sequence = fields.field(record, "seed_sequence") is not None
    bit_generator = cls(0)
    bit_generator.__setstate__((state, seed_sequences.restore(record) if has_sequence else None))
    return bit_generator


def restore_engine(record: Record) -> Engine:
    cls = OURS[fields.choice(record, "engine", [*OURS])]
    state = states.restore(record, "Xoshiro256" if cls is Xoshiro256 else "MT19937")
    engine: Engine = Engine.__new__(cls)
    engine.__setstate__((state, seed_sequences.restore(record)))
    return engine
