"""numpy.random: its two classes that draw, and the two that seed them."""

from typing import Any

import numpy

from ..._accelerate.hosts import is_at_most
from ..._accelerate.state import State
from . import layouts, own, shortcuts, states
from .classes import DrawingClass, NumpyClass
from .shortcuts import ShortcutClass

NEWEST_TESTED = (2, 6, 0)


class _Numpy:
    library = "NumPy"
    version = numpy.__version__
    is_tested = is_at_most(version, NEWEST_TESTED)
    # For the hosts that draw from NumPy's generators.
    crafted_state = staticmethod(states.crafted_state)
    live_state_of = staticmethod(states.live_state_of)
    prove_layouts = staticmethod(layouts.proven)
    refuse_mocks = staticmethod(own.refuse_mocked_arrays)

    def __init__(self) -> None:
        self.generator = DrawingClass(self, own.Generator, "generator")
        self.random_state = DrawingClass(self, own.RandomState, "random_state")
        self.shortcuts = (
            ShortcutClass(self, own.SeedSequence, "seed_sequence"),
            ShortcutClass(self, own.MT19937, "twister"),
        )
        self.classes = (self.generator, self.random_state, *self.shortcuts)
        self._installed: tuple[NumpyClass, ...] = self.classes

    def keep_shortcuts_on(self) -> None:
        """For xotwist.random, whose generators are seeded by NumPy's own classes."""
        self._installed = (self.generator, self.random_state)
        for cls in self.shortcuts:
            cls.patch()

    def patch(self) -> None:
        for cls in self._installed:
            cls.patch()

    def unpatch(self) -> None:
        for cls in self._installed:
            cls.unpatch()

    def check(self) -> None:
        for cls in self.classes:
            cls.check_every_method()
        layouts.check_global_lock()

    def state_of(self, generator: Any) -> State | None:
        if type(generator) in (own.SeedSequence, own.MT19937):
            return shortcuts.state_of(generator)
        return states.state_of(generator)


HOST = _Numpy()
GENERATOR, RANDOM_STATE = HOST.generator, HOST.random_state
