"""Turns any generator into a record, and writes it."""

import _random
import hashlib
import random
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.random import mtrand

from .. import mtwist, stdlib
from .. import random as our_numpy
from .._engines.base import Engine, Format
from .._engines.mt19937 import check_block
from .._engines.streams import Streams
from ..stdlib._drop_in import Random, SharedRandom
from ..stdlib._primitives import Primitives, seed_number
from . import access, bit_generators, fields, json_text, study, text_states, trials
from .access import prefixed
from .fields import Record
from .load import restore
from .overrides import refuse_overrides

Savable: TypeAlias = (
    np.random.BitGenerator
    | np.random.Generator
    | np.random.RandomState
    | random.Random
    | Streams
    | ModuleType
    | dict[str, Any]
    | list[Any]
)

# The fields that a generator keeps when its engine is saved with an earlier one.
_NOT_SHARED = ("places", "kind", "spare_gaussian")
_SHORTEST_RECORD = 200  # characters, roughly

_SAVE_LESS = "save its bit generator alone, or use pickle"
_ADVICE = {
    "tuple": "it would load as a list, so give a list",
    "ndarray": "give its tolist(), or save it with NumPy",
    "TrialsGenerator": "save its `streams`, and call generator() after loading",
}


def save(file: access.File, rng: Savable, format: Format = "json") -> None:
    """Write a generator or a study to a path, atomically, or to an open text file.

    `rng` is an engine, one of NumPy's bit generators, a Streams, or a Random, Generator or
    RandomState, ours or the host's. A module such as `random` stands for its global generator.
    A study is a list or a dict, with string keys, of such generators and of plain JSON values.
    What cannot be saved whole, such as a subclass that overrides a draw, raises an error before
    the file is touched.

    "json" holds everything. "mtwist", "libstdc++" and "libc++" hold an MT19937's words alone.
    """
    as_text = text_states.is_text_format(format)
    generator = _global_generator(rng) if isinstance(rng, ModuleType) else rng
    if as_text:
        text_states.write(file, *_twister_words(generator, format), format)
        return
    record = _describe_study(rng) if isinstance(rng, dict | list) else _describe(generator)
    # Each is written in the earliest version that holds it, which the most releases read.
    if isinstance(generator, Engine):
        text = json_text.as_text({name: record[name] for name in record if name != "kind"}, 1)
    else:
        text = json_text.as_text(record, 3 if record["kind"] in ("Streams", "Study") else 2)
    with access.writing(file) as opened:
        opened.write(text)


def _describe(generator: Any) -> Record:
    kind = _kind_of(generator)
    record = {"kind": kind} | _KINDS[kind][1](generator)
    if kind != "Streams":  # whose states are always sound
        json_text.as_text(record, 2)  # an overlong seed would be slow to restore
        with prefixed(f"cannot save this {kind}, as it could not be loaded"):
            restore(record, 2)  # the hosts accept states that it refuses, such as all zeros
    return record


def _describe_study(given: object) -> Record:
    """What is one object in several places, or shares an engine, is so again after loading."""
    found: dict[int, tuple[Any, list[study.Place]]] = {}

    def note(value: object, place: study.Place) -> None:
        generator = _global_generator(value) if isinstance(value, ModuleType) else value
        if not any(base in type(generator).__mro__ for base, _ in _KINDS.values()):
            name = type(value).__name__
            advice = _ADVICE.get(name, "a checkpoint holds generators and JSON's values")
            raise TypeError(f"cannot save the {name} at {study.shown(place)}: {advice}")
        found.setdefault(id(generator), (generator, []))[1].append(place)

    values = study.split(given, note)
    trials.check_count(sum(len(each) for each, _ in found.values() if isinstance(each, Streams)))
    records: list[Record] = []
    first_users: dict[int, int] = {}
    length = 0
    for generator, places in found.values():
        with prefixed(f"at {study.shown(places[0])}"):
            record = {"places": places} | _describe(generator)
        source = id(_source_of(generator))
        if (first := first_users.setdefault(source, len(records))) < len(records):
            own = {name: record[name] for name in _NOT_SHARED if name in record}
            record = own | {"shares": first}
        records.append(record)
        # A low estimate, so that too large a study is refused before all of it is described.
        length += len(str(record.get("state"))) + _SHORTEST_RECORD
        json_text.check_study_length(length)
    return {"kind": "Study", "generators": records, "values": values}


def _source_of(generator: Any) -> object:
    """Return the bit generator that it draws from, or itself if it has none."""
    numpys = getattr(generator, "_bit_generator", None)
    return numpys or getattr(generator, "_xotwist_engine", generator)


def _global_generator(module: ModuleType) -> Any:
    if module is stdlib:
        _check_random(stdlib._inst)  # its functions are methods of this view of the host's
    if module in (random, stdlib):
        return random._inst
    if module is our_numpy:
        our_numpy.get_bit_generator()  # in the child of a fork, this does any reseeding that is due
    if module in (np.random, our_numpy):
        return mtrand._rand
    if module is mtwist:
        return mtwist.default_state
    raise TypeError(f"cannot save the module {module.__name__}: it has no global generator we know")


def _kind_of(generator: object) -> str:
    for kind, (base, _) in _KINDS.items():
        if base in type(generator).__mro__:
            return kind
    advice = "; the file comes first" if access.is_path(generator) else ""
    raise TypeError(
        "rng must be an engine, a bit generator, a Streams, a Generator, a RandomState or a "
        f"Random, or a list or dict that holds them, not {type(generator).__name__}{advice}"
    )


def _twister_words(generator: Any, format: str) -> tuple[list[int], int]:
    kind = type(generator).__name__ if isinstance(generator, dict | list) else _kind_of(generator)
    if kind != "BitGenerator":
        raise ValueError(f"format {format!r} holds only an MT19937, not a {kind}; use 'json'")
    name = _engine_name(generator)
    if bit_generators.algorithm(name) != "MT19937":
        raise ValueError(f"format {format!r} holds only an MT19937; use 'json'")
    with generator.lock:
        words = bit_generators.words_of(generator, name)
    return words["key"].tolist(), check_block(words["key"], words["pos"])


def _engine_name(bit_generator: Any) -> str:
    """Return the name of the class that it will load as, or refuse it."""
    # Without a lock, NumPy's __init__ has not run, and reading the state would crash.
    if getattr(bit_generator, "lock", None) is None:
        raise TypeError("cannot save a generator whose __init__ has not run")
    for name, cls in bit_generators.CLASSES.items():
        if cls in type(bit_generator).__mro__:
            advice = f"save a plain {cls.__name__} that has its state, or use pickle"
            refuse_overrides(bit_generator, cls, advice)
            return name
    raise TypeError(
        f"cannot save the bit generator {type(bit_generator).__name__}: a checkpoint holds "
        f"xotwist's engines and {', '.join(bit_generators.NUMPYS)}; use pickle"
    )


def _describe_bit_generator(bit_generator: Any) -> Record:
    name = _engine_name(bit_generator)
    with bit_generator.lock:
        return bit_generators.describe(bit_generator, name)


def _describe_generator(generator: Any) -> Record:
    refuse_overrides(generator, our_numpy.Generator, _SAVE_LESS)
    return _describe_bit_generator(generator._bit_generator)


def _describe_random_state(generator: Any) -> Record:
    refuse_overrides(generator, our_numpy.RandomState, _SAVE_LESS)
    bit_generator = generator._bit_generator
    name = _engine_name(bit_generator)
    # The spare must belong to the state, so another thread may not draw between the two.
    with bit_generator.lock:
        shown: Any = np.random.RandomState.get_state(generator, legacy=False)
        record = bit_generators.describe(bit_generator, name)
    return record | fields.describe_spare(shown["gauss"] if shown["has_gauss"] else None)


def _describe_random(generator: Any) -> Record:
    _check_random(generator)
    if hasattr(generator, "_xotwist_engine"):
        record = _describe_bit_generator(generator._xotwist_engine)
    else:
        # Not its own getstate, to which a subclass may add.
        keeper: Any = Primitives if Primitives in type(generator).__mro__ else _random.Random
        *key, pos = words = keeper.getstate(generator)
        seed = hex(_seed_of_children(generator, words))
        record = {"engine": fields.BUILT_IN, "seed": seed, "state": {"pos": pos, "key": key}}
    return record | fields.describe_spare(getattr(generator, "gauss_next", None))


def _check_random(generator: object) -> None:
    if isinstance(generator, random.SystemRandom):
        name = type(generator).__name__
        raise TypeError(f"cannot save a {name}: it has no state, but asks the operating system")
    advice = "save its bit generator (`engine`) or a plain Random that has its state, or use pickle"
    refuse_overrides(generator, SharedRandom, advice)


def _seed_of_children(generator: Any, words: tuple[int, ...]) -> int:
    """Return the seed from which `engine` will spawn, without making that engine."""
    is_ours = Random in type(generator).__mro__ and not isinstance(generator, SharedRandom)
    if is_ours and (seed := getattr(generator, "_xotwist_seed", None)) is not None:
        return seed_number(seed)
    # Its children are not decided yet. Deciding now makes the original and every load agree.
    seed = int.from_bytes(hashlib.sha256(np.array(words, "<u4").tobytes()).digest())
    if is_ours:
        generator._xotwist_seed = seed
    return seed


def _describe_streams(streams: Streams) -> Record:
    refuse_overrides(streams, Streams, "use pickle")
    trials.check_count(Streams.__len__(streams))
    return trials.describe(streams)


_KINDS: dict[str, tuple[type, Callable[[Any], Record]]] = {
    "BitGenerator": (np.random.BitGenerator, _describe_bit_generator),
    "Generator": (np.random.Generator, _describe_generator),
    "RandomState": (np.random.RandomState, _describe_random_state),
    "Random": (random.Random, _describe_random),
    "Streams": (Streams, _describe_streams),
}

save.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
