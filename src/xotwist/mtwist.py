"""Geoff Kuenning's mtwist library under its own names, with its values and its state files.

The C functions mts_* are the methods of `State`. The functions mt_* are this module's, and use
`default_state`.
"""

import enum
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _arguments
from ._arguments import File, Integers
from ._binding import lib, native
from ._engines.base import DRAWS, Seed
from ._engines.mt19937 import MT19937, WORDS, state_dict
from ._engines.unusual_calls import add_draws, bind_family
from ._files import access, text_states

__all__ = [
    "State",
    "bestseed",
    "default_state",
    "drand",
    "getstate",
    "goodseed",
    "ldrand",
    "llrand",
    "loadstate",
    "lrand",
    "refresh",
    "savestate",
    "seed",
    "seed32",
    "seed32new",
    "seedfull",
    "setstate",
]

_DEFAULT_SEED = 4357


class _Never(enum.Enum):
    SEEDED = 0


class State(MT19937):
    """An MT19937 with mtwist's methods.

    `State()` is the C library's never-seeded state, which acts as after `seed32(4357)`.
    `State(seed)` acts as `MT19937(seed)`.
    """

    __slots__ = ()

    def __init__(self, seed: Seed | _Never = _Never.SEEDED) -> None:
        if isinstance(seed, _Never):
            self.seed32(_DEFAULT_SEED)
        else:
            self.seed(seed)

    def _seed_and_twist(self, initialise: Any, seed: SupportsIndex, in_place_of_zero: int) -> None:
        word = _arguments.integer(seed, "seed", 0, 2**32 - 1)
        with self.lock:
            initialise(self._c_state, word or in_place_of_zero)
            self.refresh()
            self._seeding = word
        native.tell_of_seeding(self, False)

    def seed32(self, seed: SupportsIndex) -> None:
        """Seed by the Twister's rule of 1998, in which 0 means 4357."""
        self._seed_and_twist(lib.xt_mt_seed_1998, seed, _DEFAULT_SEED)

    def seed32new(self, seed: SupportsIndex) -> None:
        """Seed by the rule of 2002, which gives the stream of `MT19937(seed)`."""
        self._seed_and_twist(lib.xt_mt_seed_2002, seed, 0)

    def seedfull(self, seeds: Integers) -> None:
        """Take 624 words as the block. They are the next outputs, tempered but not twisted."""
        key = _arguments.words(seeds, "seeds", 32, WORDS)
        with self.lock:
            self.state = state_dict(key, 0)
            self._seeding = key

    def goodseed(self) -> None:
        """Fill the whole state from the operating system, as `seed()` does."""
        self.seed()

    def bestseed(self) -> None:
        """Fill the whole state from the operating system, as `seed()` does."""
        self.seed()

    def refresh(self) -> None:
        """Twist now, dropping the words of this block that are still unread."""
        with self.lock:
            lib.xt_mt_twist(self._c_state.block, 1)
            self._c_state.pos = 0

    if TYPE_CHECKING:  # they are in C

        def lrand(self) -> int: ...
        def llrand(self) -> int: ...
        def drand(self) -> float: ...
        def ldrand(self) -> float: ...

    def savestate(self, file: File) -> None:
        """Write the bytes of mts_savestate to a path, atomically, or to an open text file."""
        self.save(file, "mtwist")

    def loadstate(self, file: File) -> None:
        """Read the first state at a path, or the next in an open text file.

        A damaged file raises ValueError and leaves this state as it was.
        """
        with access.reading(file) as text:
            key, pos = text_states.read(text, "mtwist", whole_file=access.is_path(file))
            self._restart_at(state_dict(key, pos))


add_draws(State, DRAWS)
add_draws(State, bind_family(State, "mtwist", slot="_state"))

default_state = State()

seed32 = default_state.seed32
seed32new = default_state.seed32new
seedfull = default_state.seedfull
seed = default_state.seed
goodseed = default_state.goodseed
bestseed = default_state.bestseed
refresh = default_state.refresh
lrand = default_state.lrand
llrand = default_state.llrand
drand = default_state.drand
ldrand = default_state.ldrand
savestate = default_state.savestate
loadstate = default_state.loadstate


def getstate() -> State:
    """Return a copy of `default_state`. The C function returns a live pointer."""
    return default_state.copy()


def setstate(state: MT19937) -> None:
    """Make `default_state` draw and spawn what `state` would."""
    if not isinstance(state, MT19937):
        raise TypeError(f"state must be a State or an MT19937, not {type(state).__name__}")
    default_state.__setstate__(MT19937.copy(state).__getstate__()[:2])
