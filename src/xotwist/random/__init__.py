"""A drop-in for numpy.random, with NumPy's own values from the same seed.

The functions draw from NumPy's very global generator, so seeding either module seeds both.
"""

from typing import TYPE_CHECKING as _TYPE_CHECKING

import numpy.random as _host

from .._hosts.numpy import own as _own
from .._hosts.numpy.host import HOST as _HOST
from .._hosts.numpy.own import BitGenerator as BitGenerator
from ._generator import Generator as Generator
from ._generator import default_rng as default_rng
from ._global_generator import _rand as _rand
from ._global_generator import functions as _functions
from ._global_generator import get_bit_generator as get_bit_generator
from ._global_generator import get_state as get_state
from ._global_generator import seed as seed
from ._global_generator import set_bit_generator as set_bit_generator
from ._global_generator import set_state as set_state
from ._random_state import RandomState as RandomState
from ._stand_in import _restore as _restore

if _TYPE_CHECKING:
    from numpy.random import MT19937 as MT19937
    from numpy.random import PCG64 as PCG64
    from numpy.random import PCG64DXSM as PCG64DXSM
    from numpy.random import SFC64 as SFC64
    from numpy.random import Philox as Philox
    from numpy.random import SeedSequence as SeedSequence
    from numpy.random import bit_generator as bit_generator
    from numpy.random import mtrand as mtrand

    beta = _functions.beta
    binomial = _functions.binomial
    bytes = _functions.bytes
    chisquare = _functions.chisquare
    choice = _functions.choice
    dirichlet = _functions.dirichlet
    exponential = _functions.exponential
    f = _functions.f
    gamma = _functions.gamma
    geometric = _functions.geometric
    gumbel = _functions.gumbel
    hypergeometric = _functions.hypergeometric
    laplace = _functions.laplace
    logistic = _functions.logistic
    lognormal = _functions.lognormal
    logseries = _functions.logseries
    multinomial = _functions.multinomial
    multivariate_normal = _functions.multivariate_normal
    negative_binomial = _functions.negative_binomial
    noncentral_chisquare = _functions.noncentral_chisquare
    noncentral_f = _functions.noncentral_f
    normal = _functions.normal
    pareto = _functions.pareto
    permutation = _functions.permutation
    poisson = _functions.poisson
    power = _functions.power
    rand = _functions.rand
    randint = _functions.randint
    randn = _functions.randn
    random = _functions.random
    random_integers = _functions.random_integers
    random_sample = _functions.random_sample
    rayleigh = _functions.rayleigh
    shuffle = _functions.shuffle
    standard_cauchy = _functions.standard_cauchy
    standard_exponential = _functions.standard_exponential
    standard_gamma = _functions.standard_gamma
    standard_normal = _functions.standard_normal
    standard_t = _functions.standard_t
    triangular = _functions.triangular
    uniform = _functions.uniform
    vonmises = _functions.vonmises
    wald = _functions.wald
    weibull = _functions.weibull
    zipf = _functions.zipf
    ranf = sample = random_sample
else:
    from ._global_generator import ranf as ranf
    from ._global_generator import sample as sample

    __all__ = list(_host.__all__)

    globals().update({cls.__name__: cls for cls in (_own.SeedSequence, *_own.BIT_GENERATORS)})
    for _name in (*vars(_functions), "random_integers"):
        if hasattr(_functions, _name):
            globals()[_name] = getattr(_functions, _name)

    def __getattr__(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_host, name)


_HOST.keep_shortcuts_on()
