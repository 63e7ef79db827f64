/* ln, sin, cos and pow from correctly rounded operations alone, so that every platform gets the
 * same bits. The order of operations is part of the frozen streams.
 * tests/engines/test_elementary.py enforces each bound against mpmath.
 *
 * Each function works on `ways` vectors, a statement at a time. A processor cannot look far enough
 * ahead to overlap such long chains unless their instructions alternate. */
#include "coefficients.h"

#define MOST_WAYS 4
#define EACH \
    XT_UNROLL \
    for (int w = 0; w < ways; w++)

/* Adding this rounds a small number to an integer, which then stands in the low bits. */
#define ROUNDER 0x1.8p52

OP void polynomial(int ways, const vf64 *x, const double *coefficients, int count, vf64 *sum) {
    EACH sum[w] = splat(coefficients[count - 1]);
    XT_UNROLL
    for (int i = count - 2; i >= 0; i--) {
        EACH sum[w] = fused(sum[w], x[w], splat(coefficients[i]));
    }
}

/* Replaces positive normal x by ln x. With x = 2^k (1 + f) and s = f / (2 + f),
 *     ln x = k ln 2 + 2 atanh s = k ln 2 + f - s (f - s^2 P(s^2)).
 * Within 2 ulp. Worst seen: 1.3 at 0x1.4597de2ec8bebp-1, where the two terms partly cancel. */
OP void natural_log(int ways, vf64 *x) {
    const uint64_t sqrt_half = UINT64_C(0x3FE6A09E667F3BCD);
    vu64 exponent[MOST_WAYS];
    vf64 f[MOST_WAYS], s[MOST_WAYS], z[MOST_WAYS], series[MOST_WAYS];
    EACH exponent[w] = (bits_of(x[w]) - sqrt_half) & UINT64_C(0xFFF0000000000000);
    EACH f[w] = from_bits(bits_of(x[w]) - exponent[w]) - 1.0;
    EACH s[w] = f[w] / (f[w] + 2.0);
    EACH z[w] = s[w] * s[w];
    polynomial(ways, z, LOG_COEFFICIENTS, XT_COUNT(LOG_COEFFICIENTS), series);
    EACH x[w] = fused(-z[w], series[w], f[w]);
    EACH x[w] = fused(-s[w], x[w], f[w]);
    EACH x[w] = fused(exponent_value(exponent[w]), splat(LN2_HIGH), x[w]);
}

#define SINE 0.0
#define COSINE 0.5

/* sin(T + shift pi), where T is the double nearest 2 pi u and 0 <= u < 1. With n the integer
 * nearest 2 u + shift and r = T - (n - shift) pi, it is (-1)^n (r + r^3 P(r^2)).
 * Within 2.5 ulp, at the zeros too. Worst seen: 1.8 for the cosine at u = 0x1.5b36f39b91eep-4. */
OP void shifted_sine(int ways, const vf64 *u, double shift, vf64 *sine) {
    vf64 rounded[MOST_WAYS], turns[MOST_WAYS], r[MOST_WAYS], z[MOST_WAYS];
    EACH rounded[w] = u[w] + shift / 2 + ROUNDER / 2;
    EACH turns[w] = rounded[w] - ROUNDER / 2 - shift / 2;
    EACH r[w] = fused(turns[w], splat(-2 * PI_HIGH), u[w] * (2 * PI_HIGH));
    EACH r[w] = fused(turns[w], splat(-2 * PI_LOW), r[w]);
    EACH r[w] = from_bits(bits_of(r[w]) ^ bits_of(rounded[w]) << 63);
    EACH z[w] = r[w] * r[w];
    polynomial(ways, z, SIN_COEFFICIENTS, XT_COUNT(SIN_COEFFICIENTS), sine);
    EACH sine[w] = fused(r[w] * z[w], sine[w], r[w]);
}

/* Replaces normal x <= 1 by x^y, for finite y >= 0. With y ln x = n ln 2 + r, it is
 * 2^n (1 + r + r^2 P(r)). Within 2 + 4 |y ln x| ulp.
 * Worst seen: 0.63 of that bound, at x = 0x1.32c2281128b06p-1 and y = 1000. */
OP void power(int ways, vf64 *x, double y) {
    const vf64 underflow = splat(-800.0);
    vf64 rounded[MOST_WAYS], r[MOST_WAYS], series[MOST_WAYS];
    natural_log(ways, x);
    EACH x[w] = if_less(x[w] * y, underflow, underflow, x[w] * y);
    EACH rounded[w] = fused(x[w], splat(1 / LN2_HIGH), splat(ROUNDER));
    EACH r[w] = fused(rounded[w] - ROUNDER, splat(-LN2_HIGH), x[w]);
    EACH r[w] = fused(rounded[w] - ROUNDER, splat(-LN2_LOW), r[w]);
    polynomial(ways, r, EXP_COEFFICIENTS, XT_COUNT(EXP_COEFFICIENTS), series);
    EACH x[w] = fused(r[w] * r[w], series[w], r[w]) + 1.0;
    /* Scaling by 2^(n + 200) and then 2^-200 rounds a subnormal result once. */
    EACH x[w] = x[w] * from_bits((bits_of(rounded[w]) + (1023 + 200)) << 52) * 0x1p-200;
}
