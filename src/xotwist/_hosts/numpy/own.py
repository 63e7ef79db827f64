"""NumPy's own objects, from the modules that define them. A test may mock the usual names."""

import sys
from typing import TYPE_CHECKING, Any

import numpy
from numpy.random import mtrand


def find(module: str, name: str) -> Any:
    """If a release has moved the module, the usual name has to do. None means that it is gone."""
    public = numpy.random if module.startswith("random.") else numpy
    return getattr(sys.modules.get(f"numpy.{module}"), name, None) or getattr(public, name, None)


if TYPE_CHECKING:
    from numpy import arange as arange
    from numpy import array as array
    from numpy import errstate as errstate
    from numpy.random import MT19937 as MT19937
    from numpy.random import PCG64 as PCG64
    from numpy.random import BitGenerator as BitGenerator
    from numpy.random import Generator as Generator
    from numpy.random import RandomState as RandomState
    from numpy.random import SeedSequence as SeedSequence
else:
    arange = find("_core.multiarray", "arange")
    array = find("_core.multiarray", "array")
    errstate = find("_core._ufunc_config", "errstate")
    MT19937 = find("random._mt19937", "MT19937")
    PCG64 = find("random._pcg64", "PCG64")
    BitGenerator = find("random.bit_generator", "BitGenerator")
    Generator = find("random._generator", "Generator")
    RandomState = find("random.mtrand", "RandomState")
    SeedSequence = find("random.bit_generator", "SeedSequence")

_OTHERS = {"PCG64DXSM": "random._pcg64", "SFC64": "random._sfc64", "Philox": "random._philox"}
BIT_GENERATORS: tuple[Any, ...] = (
    MT19937,
    PCG64,
    *filter(None, (find(module, name) for name, module in _OTHERS.items())),
)
GLOBAL_GENERATOR: Any = mtrand._rand
SAMPLERS_FILE = getattr(sys.modules.get(Generator.__module__), "__file__", None)
SEQUENCE_MODULE_NAMES = vars(sys.modules[SeedSequence.__module__])
MODULE_FUNCTIONS = {name: find("random.mtrand", name) for name in ("seed", "set_bit_generator")}

# NumPy's compiled code takes what these return for an array, unchecked.
_ARRAY_MAKERS = {
    name: find("_core.multiarray", name)
    for name in ("arange", "array", "asarray", "ascontiguousarray", "empty", "empty_like", "zeros")
}


def refuse_mocked_arrays() -> None:
    """The self-check would crash NumPy with such a mock, even where the program's call does not."""
    for name, function in _ARRAY_MAKERS.items():
        if vars(numpy).get(name) is not function:
            raise RuntimeError(f"numpy.{name} is replaced")
