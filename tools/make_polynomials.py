"""Finds both engines' characteristic polynomials, from one output bit, by Berlekamp-Massey."""

import random
from collections.abc import Iterator
from itertools import islice

from generated import c_array, publish

MASK64 = 2**64 - 1


def mt_bits() -> Iterator[int]:
    source = random.Random(1)
    while True:
        yield source.getrandbits(1)


def xoshiro_bits() -> Iterator[int]:
    a, b, c, d = 1, 2, 3, 4
    while True:
        yield a & 1
        a, b, c, d = a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17 & MASK64), b ^ d
        d = (d << 45 | d >> 19) & MASK64


def characteristic_polynomial(bits: Iterator[int], degree: int) -> int:
    """Return the polynomial with the coefficient of x^i in bit i."""
    connection, fallback, length, recent = 1, 1, 0, 0
    for n, bit in enumerate(islice(bits, 2 * degree)):
        recent = recent << 1 | bit
        fallback <<= 1
        if (connection & recent).bit_count() % 2:
            corrected = connection ^ fallback
            if 2 * length <= n:
                fallback, length = connection, n + 1 - length
            connection = corrected
    if length != degree:
        raise SystemExit(f"found degree {length}, not {degree}")
    return int(f"{connection:0{degree + 1}b}"[::-1], 2)


def main() -> None:
    xoshiro = characteristic_polynomial(xoshiro_bits(), 256)
    mt = characteristic_polynomial(mt_bits(), 19937)
    limbs = [f"0x{xoshiro >> shift & MASK64:016X}" for shift in range(0, 256, 64)]
    terms = [i for i in range(19937) if mt >> i & 1]
    header = (
        "#include <stdint.h>\n\n/* The coefficients below x^256, lowest first. */\n"
        + c_array("uint64_t XOSHIRO_POLYNOMIAL[4]", limbs)
        + "\n/* The exponents of the terms below x^19937. */\n"
        + c_array("uint16_t MT_POLYNOMIAL_TERMS[]", terms)
    )
    publish(__file__, {"csrc/engines/polynomials.h": header})


if __name__ == "__main__":
    main()
