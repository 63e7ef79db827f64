"""Reads the constants of NumPy's ziggurats from outside, by feeding a Generator chosen words.

NumPy's tables differ from the textbook recurrence in their last bits, and only NumPy's own give
NumPy's values. The constants are the work of the NumPy developers.
"""

import ctypes
import ctypes.util
import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from generated import c_array, publish

# Where the tails begin, for 256 layers (Marsaglia and Tsang, 2000), to the digits that NumPy uses.
TAILS = {
    "NORMAL_TAIL": 3.6541528853610087963519472518,
    "NORMAL_TAIL_INVERSE": 0.27366123732975827203338247596,
    "EXPONENTIAL_TAIL": 7.6971174701310497140446280481,
}

expf = ctypes.CDLL(ctypes.util.find_library("m")).expf
expf.restype, expf.argtypes = ctypes.c_float, [ctypes.c_float]


class Scripted(np.random.BitGenerator):
    """Gives the draws in `script`, then zeros, and counts them."""

    def __init__(self) -> None:
        super().__init__(0)
        self.script: list[float] = []
        self.draws = 0
        self.callbacks = [
            ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_void_p)(lambda _: int(self.draw())),
            ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p)(lambda _: int(self.draw())),
            ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p)(lambda _: self.draw()),
        ]
        bitgen = ctypes.cast(self.ctypes.bit_generator, ctypes.POINTER(ctypes.c_void_p))
        for slot, callback in enumerate(self.callbacks, start=1):
            bitgen[slot] = ctypes.cast(callback, ctypes.c_void_p)

    def draw(self) -> float:
        self.draws += 1
        return self.script[self.draws - 1] if self.draws <= len(self.script) else 0


@dataclass
class Ziggurat:
    name: str
    real: Any
    layer_shift: int
    position_shift: int
    position_bits: int
    density: Callable[[float], float]

    def __post_init__(self) -> None:
        self.source = Scripted()
        self.method = getattr(np.random.Generator(self.source), f"standard_{self.name.lower()}")
        self.uniform_bits = np.finfo(self.real).nmant + 1

    def run(self, layer: int, position: int, *uniforms: int) -> tuple[float, int]:
        """Return the value and the number of draws. Uniforms are given as their numerators."""
        word = layer << self.layer_shift | position << self.position_shift
        later = [u / 2**53 if self.real is np.float64 else u << 8 for u in uniforms]
        self.source.script, self.source.draws = [word, *later], 0
        return self.method(dtype=self.real), self.source.draws

    def width(self, layer: int) -> float:
        return self.run(layer, 1, 0)[0]

    def inside(self, layer: int) -> int:
        half = 2 ** (self.uniform_bits - 1)  # ends the tail's loop at once
        positions = range(2**self.position_bits)
        return bisect_left(positions, True, key=lambda p: self.run(layer, p, half, half)[1] > 1)

    def height(self, layer: int, above: float) -> float:
        """Find the one height that predicts which uniform is the first to be rejected."""
        real, width, end = self.real, self.width(layer), 2**self.position_bits
        guess = real(self.density(end * width))
        candidates = guess + np.arange(-2000, 2001, dtype=real) * np.spacing(guess)
        wedge_positions = end - self.inside(layer)
        for step in range(1, 50):
            position = end - wedge_positions * step // 100
            curve = np.float64(self.density(float(real(position) * real(width))))
            first_rejected = self.first_rejected(layer, position)
            for u, accepted in ((first_rejected - 1, True), (first_rejected, False)):
                wedge = (real(above) - candidates) * real(u / 2**self.uniform_bits) + candidates
                candidates = candidates[(wedge < curve) == accepted]
            if len(candidates) == 1:
                return float(candidates[0])
        raise SystemExit(f"{self.name} layer {layer}: {len(candidates)} heights fit")

    def first_rejected(self, layer: int, position: int) -> int:
        uniforms = range(2**self.uniform_bits)
        return bisect_left(uniforms, True, key=lambda u: self.run(layer, position, u)[1] > 2)

    def slack(self, layer: int, inside: int, heights: list[float]) -> float:
        """Return how far the curve strays from the wedge's diagonal, generously, in positions."""
        end, width = 2**self.position_bits, self.width(layer)
        rise, positions = heights[layer - 1] - heights[layer], np.linspace(inside, end, 1001)
        curve = np.array([(self.density(p * width) - heights[layer]) / rise for p in positions])
        gap = np.abs(curve - np.linspace(1, 0, 1001)).max()
        # The margins cover float32 rounding, the grid, and printing with three digits.
        return 1.01 * (gap + 0.002) * (end - inside)

    def tables(self) -> str:
        insides = [self.inside(layer) for layer in range(256)]
        widths = [self.width(layer) for layer in range(256)]
        heights, slacks = [1.0], [0.0]
        for layer in range(1, 256):
            heights.append(self.height(layer, heights[-1]))
            slacks.append(self.slack(layer, insides[layer], heights))
        if self.name == "NORMAL":
            insides, widths = insides * 2, widths + [-width for width in widths]
        reals = {"WIDTH": widths, "HEIGHT": heights}
        return "".join(
            [
                c_array(f"word {self.name}_INSIDE[]", (f"0x{inside:X}" for inside in insides)),
                *(
                    c_array(f"real {self.name}_{name}[]", (literal(x, self.real) for x in table))
                    for name, table in reals.items()
                ),
                c_array(f"float {self.name}_SLACK[]", (f"{slack:.2e}f" for slack in slacks)),
            ]
        )


def literal(value: float, real: Any) -> str:
    text = float(real(value)).hex()
    return text if real is np.float64 else text.replace("0000000p", "p") + "f"


def bell(x: float) -> float:
    return math.exp(-0.5 * x * x)


def header(normal: Ziggurat, exponential: Ziggurat) -> str:
    tails = "".join(f"#define {name} {literal(x, normal.real)}\n" for name, x in TAILS.items())
    return (
        "/* The constants are those of the NumPy developers' ziggurats. */\n"
        f"{tails}{normal.tables()}{exponential.tables()}"
    )


def main() -> None:
    double = header(
        Ziggurat("NORMAL", np.float64, 0, 9, 52, bell),
        Ziggurat("EXPONENTIAL", np.float64, 3, 11, 53, lambda x: math.exp(-x)),
    )
    single = header(
        Ziggurat("NORMAL", np.float32, 0, 9, 23, bell),
        Ziggurat("EXPONENTIAL", np.float32, 1, 9, 23, lambda x: expf(-x)),
    )
    publish(
        __file__,
        {
            "csrc/samplers/numpy/generator/ziggurat64_tables.h": double,
            "csrc/samplers/numpy/generator/ziggurat32_tables.h": single,
        },
    )


if __name__ == "__main__":
    main()
