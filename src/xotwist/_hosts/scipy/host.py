"""scipy.stats: the functions that draw and freeze."""

import functools

import scipy

from ..._accelerate.hosts import is_at_most
from ..._accelerate.self_check import unless_it_fails
from ..._binding.layouts import MismatchError

if is_at_most(scipy.__version__, (1, 12, 99)):
    raise MismatchError("SciPy before 1.13 is not supported")

from . import freezing, inversion, multivariate, univariate
from .function import FastFunction
from .row_checks import CHECKED_ROWS, ROW_CHECKS, prepare_rows
from .states import state_of

NEWEST_TESTED = (1, 18, 1)


class _Scipy:
    library = "SciPy"
    version = scipy.__version__
    is_tested = is_at_most(version, NEWEST_TESTED)
    state_of = staticmethod(state_of)

    def __init__(self) -> None:
        prepare_rows(self)
        self.functions: list[FastFunction] = []
        for module in (univariate, freezing, inversion, multivariate):
            for make in module.FUNCTIONS:
                title = f"{make.__name__} for scipy.stats"
                if function := unless_it_fails(title, functools.partial(make, self)):
                    self.functions.append(function)

    def patch(self) -> None:
        for function in self.functions:
            function.patch()

    def unpatch(self) -> None:
        for function in self.functions:
            function.unpatch()

    def check(self) -> None:
        for function in self.functions:
            function.check_every_method()
        for cls in ROW_CHECKS.keys() - CHECKED_ROWS:
            ROW_CHECKS[cls]()


HOST = _Scipy()
