"""The kinds of generator that a checkpoint holds beside Streams, and where the code of each is.

Most kinds load as a class of a higher layer. So this table only names their modules, and each is
imported when a generator of its kind is first saved or loaded.
"""

import functools
import importlib
from collections.abc import Container
from types import ModuleType
from typing import Any, NamedTuple, Protocol

from .fields import Record


class Kind(Protocol):
    """What the module of a kind offers. A source is what a generator draws from."""

    SHAREABLE: type  # the class of the sources that it can take from another generator

    def global_generator(self, module: ModuleType) -> Any:
        """Return the generator behind the functions of a module that the kind's row lists."""

    def describe(self, generator: Any) -> Record:
        """Return its fields, or raise TypeError if a file cannot hold all of it."""

    def source_of(self, generator: Any) -> Any:
        """Return the bit generator, or the generator itself if it has none."""

    def restore_source(self, record: Record) -> Any:
        """Raise ValueError for damage. `save` calls this too, to check what it will write."""

    def restore(self, record: Record, source: Any) -> Any:
        """Return the generator."""


class Row(NamedTuple):
    base: str  # the `short_name` of the class that its generators derive from
    version: int  # the first of the format that has this kind
    home: str  # the module that is its Kind
    modules: tuple[str, ...] = ()  # those whose global generator is of this kind


ROWS = {
    "BitGenerator": Row("numpy.BitGenerator", 2, "_files.bit_generators", ("xotwist.mtwist",)),
    "Generator": Row("numpy.Generator", 2, "_kinds.generator"),
    "RandomState": Row(
        "numpy.RandomState", 2, "_kinds.random_state", ("numpy.random", "xotwist.random")
    ),
    "Random": Row("random.Random", 2, "_kinds.random", ("random", "xotwist.stdlib")),
    "torch.Generator": Row("torch.Generator", 4, "_kinds.torch_generator", ("torch",)),
}
HIGHER_ENGINES = {"mtwist.State": ("mtwist", "State")}  # the module and class, by the saved name

_BY_BASE = {row.base: name for name, row in ROWS.items()}


@functools.cache
def imported(home: str) -> Any:
    return importlib.import_module(f"xotwist.{home}")


def named(name: str) -> Kind:
    return imported(ROWS[name].home)  # type: ignore[no-any-return]


@functools.lru_cache
def short_name(cls: type) -> str:
    """Return "package.Class". This identifies a class without an import, even if it is mocked."""
    package = str(getattr(cls, "__module__", "")).partition(".")[0]
    return f"{package}.{cls.__name__}"


def nearest_class(generator: object, short_names: Container[str]) -> Any:
    """Return the first of its classes that has one of these names, or None."""
    for cls in type(generator).__mro__:
        if short_name(cls) in short_names:
            return cls
    return None


def name_of(generator: object) -> str | None:
    base = nearest_class(generator, _BY_BASE)
    return None if base is None else _BY_BASE[short_name(base)]


def global_generator(module: ModuleType) -> Any:
    for name, row in ROWS.items():
        if module.__name__ in row.modules:
            return named(name).global_generator(module)
    raise TypeError(f"cannot save the module {module.__name__}: it has no global generator we know")
