"""Fits the polynomials of csrc/math/elementary.h, interpolating at Chebyshev nodes.

The coefficients are part of the frozen streams: this script documents them and must keep
reproducing them.
"""

from collections.abc import Callable

import mpmath as mp
from generated import c_array, publish

mp.mp.dps = 80


def fit(name: str, function: Callable[[mp.mpf], mp.mpf], ends: list[mp.mpf], count: int) -> str:
    """Fit a polynomial, rounding one coefficient at a time and refitting the higher ones."""
    low, high = ends
    rounded: list[float] = []
    for fixed in range(count):
        free = count - fixed
        angles = [mp.pi * (k + mp.mpf("0.5")) / count for k in range(count)]
        nodes = [(low + high) / 2 + (high - low) / 2 * mp.cos(angle) for angle in angles]
        powers = mp.matrix([[x ** (fixed + k) for k in range(free)] for x in nodes])
        rest = [function(x) - sum(c * x**k for k, c in enumerate(rounded)) for x in nodes]
        rounded.append(float(mp.lu_solve(powers, mp.matrix(rest))[0]))
    return c_array(f"double {name}_COEFFICIENTS[]", (c.hex() for c in rounded))


def split(name: str, value: mp.mpf) -> str:
    high = float(value)
    return f"#define {name}_HIGH {high.hex()}\n#define {name}_LOW {float(value - high).hex()}\n"


def log_series(z: mp.mpf) -> mp.mpf:
    s = mp.sqrt(z)
    return 2 * (mp.atanh(s) - s) / s**3


def sin_series(z: mp.mpf) -> mp.mpf:
    r = mp.sqrt(z)
    return (mp.sin(r) - r) / r**3


def exp_series(r: mp.mpf) -> mp.mpf:
    return (mp.expm1(r) - r) / r**2


def main() -> None:
    largest_s = (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)
    parts = [
        split("LN2", mp.ln2) + split("PI", mp.pi),
        fit("LOG", log_series, [mp.mpf(0), largest_s**2], 7),
        fit("SIN", sin_series, [mp.mpf(0), (mp.pi / 2) ** 2], 8),
        fit("EXP", exp_series, [-mp.ln2 / 2, mp.ln2 / 2], 10),
    ]
    publish(__file__, {"csrc/math/coefficients.h": "\n".join(parts)})


if __name__ == "__main__":
    main()
