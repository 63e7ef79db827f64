"""A drop-in for the standard library's random: `import xotwist.stdlib as random`.

Every call returns what the running CPython's would. The functions draw from the very generator
behind those of `random`, so seeding either module seeds both.
"""

import random as _host
import sys
from random import SystemRandom as SystemRandom

from ._drop_in import Random as Random
from ._drop_in import SharedRandom as _SharedRandom
from ._drop_in import _on_engine as _on_engine

TYPE_CHECKING = False


_inst = _SharedRandom()

if TYPE_CHECKING:
    betavariate = _inst.betavariate
    choice = _inst.choice
    choices = _inst.choices
    expovariate = _inst.expovariate
    gammavariate = _inst.gammavariate
    gauss = _inst.gauss
    getrandbits = _inst.getrandbits
    getstate = _inst.getstate
    lognormvariate = _inst.lognormvariate
    normalvariate = _inst.normalvariate
    paretovariate = _inst.paretovariate
    randbytes = _inst.randbytes
    randint = _inst.randint
    random = _inst.random
    randrange = _inst.randrange
    sample = _inst.sample
    seed = _inst.seed
    setstate = _inst.setstate
    shuffle = _inst.shuffle
    triangular = _inst.triangular
    uniform = _inst.uniform
    vonmisesvariate = _inst.vonmisesvariate
    weibullvariate = _inst.weibullvariate
    if sys.version_info >= (3, 12):
        binomialvariate = _inst.binomialvariate
else:
    __all__ = list(_host.__all__)
    globals().update({name: getattr(_inst, name) for name in __all__ if hasattr(_inst, name)})

    def _adopt(name: str, value: object) -> object:
        """Return our counterpart of one of the host's names: a method, function or constant."""
        if getattr(value, "__self__", None) is _inst._xotwist_holder:
            return getattr(_inst, name)
        if getattr(value, "__globals__", None) is vars(_host):  # such as main, which calls choice
            return type(value)(value.__code__, globals(), name, value.__defaults__)
        return value

    for _name, _value in vars(_host).items():
        if not _name.startswith("__") and _name not in globals():
            globals()[_name] = _adopt(_name, _value)
    del _host  # or Python would empty that module at exit, while a destructor may still draw
