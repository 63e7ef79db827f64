/* ln, sin, cos and pow from correctly rounded operations alone, so that every platform gets the
 * same bits. The order of operations is part of the frozen streams.
 * tests/test_elementary.py enforces each bound against mpmath. */
#include "coefficients.h"

/* Adding this rounds a small number to an integer, which then stands in the low bits. */
#define ROUNDER 0x1.8p52

/* Even and odd coefficients run as two Horner chains, which halves the latency. */
OP vf64 polynomial(vf64 x, const double *coefficients, int count) {
    vf64 square = x * x;
    vf64 chains[2] = {splat(coefficients[count - 1]), splat(coefficients[count - 2])};
    XT_UNROLL
    for (int i = count - 3; i >= 0; i--) {
        int chain = (count - 1 - i) % 2;
        chains[chain] = fused(chains[chain], square, splat(coefficients[i]));
    }
    return fused(chains[count % 2], x, chains[1 - count % 2]);
}

/* ln x for positive normal x. With x = 2^k (1 + f) and s = f / (2 + f),
 *     ln x = k ln 2 + 2 atanh s = k ln 2 + f + s (s^2 P(s^2) - f).
 * Within 2 ulp; worst just below sqrt(1/2) and above sqrt(2), where the terms partly cancel. */
OP vf64 natural_log(vf64 x) {
    const uint64_t sqrt_half = UINT64_C(0x3FE6A09E667F3BCD), one = UINT64_C(0x3FF0000000000000);
    vu64 centred = bits_of(x) + (one - sqrt_half);
    vf64 k = from_bits(centred >> 52 | UINT64_C(0x4330000000000000)) - (0x1p52 + 1023);
    vf64 f = from_bits((centred & UINT64_C(0x000FFFFFFFFFFFFF)) + sqrt_half) - 1.0;
    vf64 s = f / (f + 2.0), z = s * s;
    vf64 series = polynomial(z, LOG_COEFFICIENTS, XT_COUNT(LOG_COEFFICIENTS));
    return fused(k, splat(LN2_HIGH), fused(s, fused(z, series, -f), f));
}

/* sin(T + shift pi), where T is the double nearest 2 pi u and 0 <= u < 1. With n the integer
 * nearest 2 u + shift and r = T - (n - shift) pi, it is (-1)^n (r + r^3 P(r^2)).
 * Within 2.5 ulp, at the zeros too; worst where the result nears 1 or -1. */
OP vf64 shifted_sine(vf64 u, double shift) {
    vf64 rounded = fused(u, splat(2.0), splat(shift)) + ROUNDER;
    vf64 half_turns = rounded - ROUNDER - shift;
    vf64 r = fused(half_turns, splat(-PI_HIGH), u * (2 * PI_HIGH));
    r = fused(half_turns, splat(-PI_LOW), r);
    vf64 z = r * r;
    vf64 sine = fused(r * z, polynomial(z, SIN_COEFFICIENTS, XT_COUNT(SIN_COEFFICIENTS)), r);
    return from_bits(bits_of(sine) ^ bits_of(rounded) << 63);
}

OP vf64 sine_of_turn(vf64 u) { return shifted_sine(u, 0.0); }
OP vf64 cosine_of_turn(vf64 u) { return shifted_sine(u, 0.5); }

/* x^y for normal x <= 1 and finite y >= 0. With y ln x = n ln 2 + r, it is
 * 2^n (1 + r + r^2 P(r)). Within 2 + 4 |y ln x| ulp; worst just above underflow. */
OP vf64 power(vf64 x, double y) {
    vf64 exponent = natural_log(x) * y, underflow = splat(-800.0);
    exponent = if_less(exponent, underflow, underflow, exponent);
    vf64 rounded = fused(exponent, splat(1 / LN2_HIGH), splat(ROUNDER)), n = rounded - ROUNDER;
    vf64 r = fused(n, splat(-LN2_LOW), fused(n, splat(-LN2_HIGH), exponent));
    vf64 series = polynomial(r, EXP_COEFFICIENTS, XT_COUNT(EXP_COEFFICIENTS));
    /* Scaling by 2^(n + 200) and then 2^-200 rounds a subnormal result once. */
    vf64 raised = from_bits((bits_of(rounded) + (1023 + 200)) << 52);
    return (fused(r * r, series, r) + 1.0) * raised * 0x1p-200;
}
