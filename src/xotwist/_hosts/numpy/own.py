"""NumPy's own objects, from the modules that define them. A test may mock the usual names."""

from typing import Any

from numpy._core._ufunc_config import errstate as errstate
from numpy._core.multiarray import arange as arange
from numpy._core.multiarray import array as array
from numpy.random import _generator, mtrand
from numpy.random._generator import Generator as Generator
from numpy.random._mt19937 import MT19937 as MT19937
from numpy.random._pcg64 import PCG64 as PCG64
from numpy.random._pcg64 import PCG64DXSM as PCG64DXSM
from numpy.random._philox import Philox as Philox
from numpy.random._sfc64 import SFC64 as SFC64
from numpy.random.bit_generator import BitGenerator as BitGenerator
from numpy.random.bit_generator import SeedSequence as SeedSequence
from numpy.random.mtrand import RandomState as RandomState

BIT_GENERATORS = (MT19937, PCG64, PCG64DXSM, Philox, SFC64)
GLOBAL_GENERATOR: Any = mtrand._rand
SAMPLERS_FILE: str = _generator.__file__
MODULE_FUNCTIONS: dict[str, Any] = {
    name: vars(mtrand)[name] for name in ("seed", "set_bit_generator")
}
