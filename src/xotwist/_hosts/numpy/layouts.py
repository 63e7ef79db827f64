"""Finds and proves where NumPy's objects keep their state, and tells the C code.

The layouts are private. Each is read from an object in a known state, then written, and both are
checked against NumPy's public methods. What fails its proof is left to NumPy's own code.
"""

import functools
from collections.abc import Callable
from math import exp, log, log1p, sqrt
from struct import Struct, pack
from typing import Any

from ..._accelerate.self_check import withdrawals
from ..._binding import ffi, lib, native
from ..._binding.layouts import (
    WORD,
    MismatchError,
    memory_of,
    offset_of,
    offset_of_field,
    pointer_to,
)
from ..._engines.bit_generator import describe_fields
from . import own

LAYOUTS = lib.xt_numpy_layouts
SPARE = Struct("id")  # whether one waits, and its value
_BINOMIAL_CACHE = Struct("idldd8xl32xd")  # as in csrc/samplers/numpy/random_state/

# Where a RandomState keeps what is not in its bit generator, with the spare Gaussian first.
random_state_extras: list[slice] = []


def _callbacks(bit_generator: Any) -> Any:
    """Return its bitgen_t as five pointers, of which the first leads to the state."""
    return ffi.cast("uintptr_t(*)[5]", native.callbacks_address(bit_generator.capsule))[0]


def state_address(bit_generator: Any) -> int:
    return int(_callbacks(bit_generator)[0])


def _inside(instance: object, address: int, kind: str) -> Any:
    """Return a pointer to `kind` at the address, if that lies within the object."""
    if not 0 <= address - id(instance) <= type(instance).__basicsize__ - ffi.sizeof(kind):
        raise MismatchError("its state lies outside the object")
    return ffi.cast(f"{kind} *", address)


def _twister_view(probe: Any) -> tuple[Any, Any]:
    state, shown = _inside(probe, _callbacks(probe)[0], "xt_mt"), probe.state["state"]
    if (list(state.block), state.pos) != (shown["key"].tolist(), shown["pos"]):
        raise MismatchError("its state is not where we read it")
    return state.block, ffi.addressof(state, "pos")


def _pcg_view(probe: Any) -> tuple[Any, Any]:
    address, shown = _callbacks(probe)[0], probe.state
    first = _inside(probe, address, "uintptr_t")[0]
    words, half = _inside(probe, first, "uint64_t"), _inside(probe, address + WORD, "xt_half")
    _inside(probe, first + 3 * WORD, "uint64_t")
    high_first = words[0] == shown["state"]["state"] >> 64
    numbers = [words[i + high_first] | words[i + 1 - high_first] << 64 for i in (0, 2)]
    found = [*numbers, half.waiting, half.value]
    if found != [*shown["state"].values(), shown["has_uint32"], shown["uinteger"]]:
        raise MismatchError("its state is not where we read it")
    lib.xt_pcg_high_first = high_first
    return words, half


def _sfc_view(probe: Any) -> tuple[Any, Any]:
    address = _callbacks(probe)[0]
    words, half = _inside(probe, address, "uint64_t"), _inside(probe, address + 4 * WORD, "xt_half")
    if list(words[0:4]) != probe.state["state"]["state"].tolist():
        raise MismatchError("its state is not where we read it")
    return words, half


def _philox_view(probe: Any) -> tuple[Any, Any]:
    state, shown = _inside(probe, _callbacks(probe)[0], "xt_philox"), probe.state["state"]
    for name, words in shown.items():
        address = int(ffi.cast("uintptr_t", getattr(state, name)))
        _inside(probe, address + words.nbytes - WORD, "uint64_t")
        if list(_inside(probe, address, "uint64_t")[0 : len(words)]) != words.tolist():
            raise MismatchError("its state is not where we read it")
    return state, ffi.addressof(state, "half")


def _prove_bit_generator(cls: Any, kind: int, view: Callable[[Any], tuple[Any, Any]]) -> object:
    probe, twin = own.Generator(cls(1)), own.Generator(cls(1))
    for generator in (probe, twin):
        generator.integers(2**32, dtype="u4")  # now half a word waits
    words, cursor = view(probe.bit_generator)
    drawn = ffi.new("uint32_t[701]")
    lib.xt_fill_u32(ffi.new("xt_engine *", [kind, words, cursor]), drawn, len(drawn))
    if ffi.buffer(drawn) != twin.integers(2**32, size=len(drawn), dtype="u4").tobytes():
        raise MismatchError("our kernel gives other words")
    if comparable(probe.bit_generator.state) != comparable(twin.bit_generator.state):
        raise MismatchError("its state is not where we write it")
    state = state_address(probe.bit_generator)
    words_offset, cursor_offset = (int(ffi.cast("uintptr_t", at)) - state for at in (words, cursor))
    if cls is own.MT19937:
        LAYOUTS.twister = (
            pointer_to(cls),
            pointer_to(probe.bit_generator),
            state - id(probe.bit_generator),
        )
    return (
        kind,
        words_offset != 0,
        cursor_offset,
        ffi.cast("void *", _callbacks(probe.bit_generator)[1]),
    )


def comparable(state: Any) -> object:
    if isinstance(state, dict):
        return {name: comparable(part) for name, part in state.items()}
    return own.array(state).tolist()


def _prove_spare(probe: Any) -> int:
    value = 0.3
    probe.set_state(probe.get_state(legacy=False) | {"has_gauss": 1, "gauss": value})
    offset = offset_of(probe, pack("d", value), "the spare Gaussian") - WORD
    memory = memory_of(probe)
    if SPARE.unpack_from(memory, offset)[0] != 1:
        raise MismatchError("the spare Gaussian has no flag before it")
    SPARE.pack_into(memory, offset, 0, 2 * value)
    state = probe.get_state(legacy=False)
    if (state["has_gauss"], state["gauss"]) != (0, 2 * value):
        raise MismatchError("the spare Gaussian is not where we write it")
    random_state_extras[:] = [slice(offset, offset + SPARE.size)]
    return offset


def _prove_binomial_cache(probe: Any) -> int:
    """Return its offset if `binomial` and `multinomial` fill it differently, and otherwise 0."""
    n, p = 10**9, 1e-8

    def filled_by(chance_of_zero: float) -> tuple[float, ...]:
        return 1, p, n, chance_of_zero, 1 - p, int(n * p + 10 * sqrt(n * p * (1 - p) + 1)), n * p

    probe.binomial(n, p)
    offset = offset_of(probe, pack("d", p), "the binomial's cache") - WORD
    found = [_BINOMIAL_CACHE.unpack_from(memory_of(probe), offset)]
    probe.binomial(1, 0.5)  # so that multinomial has to fill the cache again
    probe.multinomial(n, [p, 1 - p])
    found.append(_BINOMIAL_CACHE.unpack_from(memory_of(probe), offset))
    if found[0] == found[1]:
        return 0
    if found != [filled_by(exp(n * each)) for each in (log(1 - p), log1p(-p))]:
        raise MismatchError("its binomial and multinomial share a cache in an unknown way")
    random_state_extras.append(slice(offset, offset + _BINOMIAL_CACHE.size))
    return offset


def _prove_class(cls: Any) -> None:
    bit_generator = own.PCG64(1)
    probe, is_random_state = cls(bit_generator), cls is own.RandomState
    layout = (
        offset_of_field(probe, bit_generator, "the bit generator"),
        offset_of(probe, bytes(ffi.buffer(_callbacks(bit_generator))), "the bitgen_t"),
        offset_of_field(probe, bit_generator.lock, "the lock"),
        _prove_spare(probe) if is_random_state else 0,
        _prove_binomial_cache(probe) if is_random_state else 0,
    )
    setattr(LAYOUTS, "random_state" if is_random_state else "generator", layout)


def _describe_lock() -> None:
    """Look for a word of NumPy's lock that is 0 just while it is free, to save taking it."""
    lock: Any = own.PCG64(1).lock
    if type(lock).__module__ != "_thread":
        return

    def zero_words() -> set[int]:
        memory = bytes(memory_of(lock))
        return {
            i
            for i in range(object.__basicsize__, len(memory), WORD)
            if not any(memory[i : i + WORD])
        }

    candidates = zero_words()
    with lock:
        candidates -= zero_words()
        if lock.acquire(blocking=False):  # it is reentrant
            candidates -= zero_words()
            lock.release()
            candidates -= zero_words()
    candidates &= zero_words()
    if candidates:
        LAYOUTS.lock.busy = min(candidates)
        LAYOUTS.lock.cls = pointer_to(type(lock))


def check_global_lock() -> None:
    cls = type(own.GLOBAL_GENERATOR._bit_generator.lock)
    if cls.__module__ not in ("_thread", native.__name__):
        withdrawals["the quick test of the global generator's lock"] = (
            f"it is a {cls.__name__}, so each of numpy.random's functions takes it, which is slower"
        )


_VIEWS = {
    "MT19937": (lib.XT_MT19937, _twister_view),
    "PCG64": (lib.XT_PCG64, _pcg_view),
    "PCG64DXSM": (lib.XT_PCG64DXSM, _pcg_view),
    "SFC64": (lib.XT_SFC64, _sfc_view),
    "Philox": (lib.XT_PHILOX, _philox_view),
}


@functools.cache
def proven() -> set[str]:
    """Run every proof, once, and return the names of the classes that passed."""
    own.refuse_mocked_arrays()
    passed, rows = set(), []
    for cls in (*own.BIT_GENERATORS, own.Generator, own.RandomState):
        try:
            if cls in own.BIT_GENERATORS:
                rows.append(native.call_host_only(_prove_bit_generator, cls, *_VIEWS[cls.__name__]))
            else:
                native.call_host_only(_prove_class, cls)
            passed.add(cls.__name__)
        except MismatchError as error:
            withdrawals[f"the layout of numpy.random.{cls.__name__}"] = str(error)
    rows += [
        (each.kind, False, each.cursor_offset, each.next_uint64) for each in lib.xt_our_engines
    ]
    for i, row in enumerate(rows):
        lib.xt_numpy.bit_generators[i] = row
    return passed


describe_fields()
native.call_host_only(_describe_lock)  # now, before a library such as gevent can bring its own
