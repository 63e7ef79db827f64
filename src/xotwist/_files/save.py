"""Turns any generator into a record, and writes it."""

import random
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from .._engines.base import AnyFile, Engine, Format
from .._engines.mt19937 import check_block
from .._engines.streams import Streams
from . import access, bit_generators, fields, json_text, kinds, sharing, study, text_states, trials
from .access import prefixed
from .fields import Record
from .overrides import refuse_overrides

if TYPE_CHECKING:
    from .arrays import Collection


class _TorchGenerator(Protocol):
    """Stands for torch.Generator in annotations, since PyTorch need not be installed."""

    def initial_seed(self) -> int: ...


Savable: TypeAlias = (
    np.random.BitGenerator
    | np.random.Generator
    | np.random.RandomState
    | random.Random
    | Streams
    | _TorchGenerator
    | ModuleType
    | dict[str, Any]
    | list[Any]
    | np.ndarray[Any, Any]
)

_STUDY = (dict, list, np.ndarray)
_SHORTEST_RECORD = 200  # characters, roughly

_ADVICE = {
    "tuple": "it would load as a list, so give a list",
    "complex": "give np.complex128() of it, with format='npz'",
    "Tensor": "give its numpy(), with format='npz'",
    "TrialsGenerator": "save its `streams`, and call generator() after loading",
}


def save(file: AnyFile, rng: Savable, format: Format = "json") -> None:
    """Write a generator or a study to a path, atomically, or to an open file.

    `rng` is an engine, one of NumPy's bit generators, a Streams, a CPU torch.Generator, or a
    Random, Generator or RandomState, ours or the host's. A module such as `random` or `torch`
    stands for its global generator.
    A study is a list or a dict, with string keys, of such generators and of plain JSON values.
    What cannot be saved whole, such as a subclass that overrides a draw, raises an error before
    the file is touched.

    "json" holds all of those. "npz" is binary, and its study may also hold NumPy's arrays and
    scalars, and floats that are not finite. "mtwist", "libstdc++" and "libc++" hold an MT19937's
    words alone.
    """
    as_text = text_states.is_text_format(format)
    generator = kinds.global_generator(rng) if isinstance(rng, ModuleType) else rng
    if as_text:
        text_states.write(file, *_twister_words(generator, format), format)
        return
    is_study = isinstance(rng, _STUDY)
    if format == "npz":
        if not is_study:
            _checked_kind_of(generator)
        _save_npz(file, rng)
        return
    record = _describe_study(rng) if is_study else _describe(generator)
    if isinstance(generator, Engine):
        text = json_text.as_text({name: record[name] for name in record if name != "kind"}, 1)
    else:
        text = json_text.as_text(record, _earliest_version(record))
    with access.writing(file) as opened:
        opened.write(text)


def _save_npz(file: AnyFile, given: object) -> None:
    from . import arrays, npz  # zipfile is slow to import

    record = _describe_study(given, collection := arrays.Collection())
    npz.write(file, json_text.as_text(record, json_text.NPZ_VERSION), collection.named)


def _earliest_version(record: Record) -> int:
    """Each thing is written in the earliest version that holds it, which the most releases read."""
    if record["kind"] == "Study":
        return max([3, *map(_earliest_version, record["generators"])])
    version = 3 if record["kind"] == "Streams" else kinds.ROWS[record["kind"]].version
    return max(version, sharing.SEQUENCES_VERSION) if sharing.shares_a_sequence(record) else version


def _describe(
    generator: Any, arrays: "Collection | None" = None, place: study.Place = ()
) -> Record:
    if (name := _checked_kind_of(generator)) == "Streams":
        refuse_overrides(generator, Streams, "use pickle")
        if arrays:
            key, rows = trials.describe_as_array(generator)
            return {"kind": name} | key | {"array": arrays.add(rows, place)}
        trials.check_count(Streams.__len__(generator))
        return {"kind": name} | trials.describe(generator)
    kind = kinds.named(name)
    record = {"kind": name} | kind.describe(generator)
    json_text.as_text(record, 2)  # an overlong seed would be slow to restore
    # The hosts accept states that `load` refuses, such as all zeros.
    with prefixed(f"cannot save this {name}, as it could not be loaded"):
        kind.restore_source(record)
        if "spare_gaussian" in record:
            fields.spare(record)
    return record


def _describe_study(given: object, arrays: "Collection | None" = None) -> Record:
    """What is one object in several places, or shares an engine, is so again after loading.

    For an .npz file, `arrays` takes all that is not JSON.
    """
    found: dict[int, tuple[Any, list[study.Place]]] = {}

    def note(value: object, place: study.Place) -> None:
        if arrays and arrays.takes(value, place):
            return
        generator = kinds.global_generator(value) if isinstance(value, ModuleType) else value
        if _kind_of(generator) is None:
            name = type(value).__name__
            advice = _ADVICE.get(name, "a checkpoint holds generators and JSON's values")
            if isinstance(value, np.ndarray | np.generic):
                advice = "JSON cannot hold it, so pass format='npz'"
            raise TypeError(f"cannot save the {name} at {study.shown(place)}: {advice}")
        found.setdefault(id(generator), (generator, []))[1].append(place)

    values = study.split(given, note, exact=arrays is not None)
    if not arrays:
        trials.check_count(
            sum(len(each) for each, _ in found.values() if isinstance(each, Streams))
        )
    records: list[Record] = []
    first_users = sharing.FirstUsers()
    length = 0
    for generator, places in found.values():
        with prefixed(f"at {study.shown(places[0])}"):
            record: Record = {"places": places} | _describe(generator, arrays, places[0])
        if record["kind"] != "Streams":
            source = kinds.named(record["kind"]).source_of(generator)
            record = first_users.without_repeats(record, source, len(records))
        records.append(record)
        # A low estimate, so that too large a study is refused before all of it is described.
        length += len(str(record.get("state"))) + _SHORTEST_RECORD
        json_text.check_study_length(length)
    records += arrays.records() if arrays else ()
    return {"kind": "Study", "generators": records, "values": values}


def _kind_of(generator: object) -> str | None:
    return "Streams" if Streams in type(generator).__mro__ else kinds.name_of(generator)


def _checked_kind_of(generator: object) -> str:
    if (name := _kind_of(generator)) is not None:
        return name
    advice = "; the file comes first" if access.is_path(generator) else ""
    raise TypeError(
        "rng must be an engine, a bit generator, a Streams, a Generator, a RandomState, a Random "
        "or a torch.Generator, or a list or dict that holds them, "
        f"not {type(generator).__name__}{advice}"
    )


def _twister_words(generator: Any, format: str) -> tuple[list[int], int]:
    is_study = isinstance(generator, _STUDY)
    kind = type(generator).__name__ if is_study else _checked_kind_of(generator)
    if kind != "BitGenerator":
        raise ValueError(f"format {format!r} holds only an MT19937, not a {kind}; use 'json'")
    name = bit_generators.name_of(generator)
    if bit_generators.algorithm(name) != "MT19937":
        raise ValueError(f"format {format!r} holds only an MT19937; use 'json'")
    with generator.lock:
        words = bit_generators.words_of(generator, name)
    return words["key"].tolist(), check_block(words["key"], words["pos"])


save.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
