"""A drop-in for numpy.random, with NumPy's own values from the same engine.

`RandomState` and the module's functions give NumPy's numbers for the same seed. `default_rng`
does not: its engine is Xoshiro256, where NumPy's is PCG64.
"""

import os as _os
from typing import TYPE_CHECKING as _TYPE_CHECKING
from typing import Any as _Any

import numpy.random as _host
from numpy.random import MT19937 as MT19937
from numpy.random import PCG64 as PCG64
from numpy.random import PCG64DXSM as PCG64DXSM
from numpy.random import SFC64 as SFC64
from numpy.random import BitGenerator as BitGenerator
from numpy.random import Philox as Philox
from numpy.random import SeedSequence as SeedSequence

from .._engines import mt19937 as _mt19937
from ._generator import Generator as Generator
from ._generator import default_rng as default_rng
from ._random_state import RandomState as RandomState

_rand = RandomState()
_chosen_by_user = False  # whether the state is one that the user may want to reproduce


def seed(seed: _Any = None) -> None:
    """Reseed the module's generator, as numpy.random.seed does."""
    global _chosen_by_user
    bit_generator = get_bit_generator()
    if isinstance(bit_generator, MT19937 | _mt19937.MT19937):
        _rand.seed(seed)
    else:
        _rand.set_state(type(bit_generator)(seed).state)
    _chosen_by_user = seed is not None


def set_state(state: _Any) -> None:
    """Set the state of the module's generator, as numpy.random.set_state does."""
    global _chosen_by_user
    _rand.set_state(state)
    _chosen_by_user = True


def get_bit_generator() -> BitGenerator:
    """Return the bit generator behind the module's functions."""
    return _rand._bit_generator


def set_bit_generator(bitgen: BitGenerator) -> None:
    """Make the module's functions draw from `bitgen`."""
    global _chosen_by_user
    _rand._attach(bitgen)
    _chosen_by_user = True


def _after_fork() -> None:
    if not _chosen_by_user:
        seed()


if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_after_fork)

beta = _rand.beta
binomial = _rand.binomial
bytes = _rand.bytes
chisquare = _rand.chisquare
choice = _rand.choice
dirichlet = _rand.dirichlet
exponential = _rand.exponential
f = _rand.f
gamma = _rand.gamma
geometric = _rand.geometric
get_state = _rand.get_state
gumbel = _rand.gumbel
hypergeometric = _rand.hypergeometric
laplace = _rand.laplace
logistic = _rand.logistic
lognormal = _rand.lognormal
logseries = _rand.logseries
multinomial = _rand.multinomial
multivariate_normal = _rand.multivariate_normal
negative_binomial = _rand.negative_binomial
noncentral_chisquare = _rand.noncentral_chisquare
noncentral_f = _rand.noncentral_f
normal = _rand.normal
pareto = _rand.pareto
permutation = _rand.permutation
poisson = _rand.poisson
power = _rand.power
rand = _rand.rand
randint = _rand.randint
randn = _rand.randn
random = _rand.random
random_integers = _rand.random_integers
random_sample = _rand.random_sample
rayleigh = _rand.rayleigh
shuffle = _rand.shuffle
standard_cauchy = _rand.standard_cauchy
standard_exponential = _rand.standard_exponential
standard_gamma = _rand.standard_gamma
standard_normal = _rand.standard_normal
standard_t = _rand.standard_t
triangular = _rand.triangular
uniform = _rand.uniform
vonmises = _rand.vonmises
wald = _rand.wald
weibull = _rand.weibull
zipf = _rand.zipf
ranf = sample = random_sample

if not _TYPE_CHECKING:
    __all__ = list(_host.__all__)

    def __getattr__(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_host, name)
