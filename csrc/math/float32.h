/* The float32 logarithms, sines and cosines of PyTorch's normals, in forms that are vectorised.
 *
 * Each has 2^24 possible inputs here, and the tests compare all of them with PyTorch. */
#ifndef XT_MATH_FLOAT32_H
#define XT_MATH_FLOAT32_H
#include "numbers.h"

typedef struct {
    float cosine, sine;
} xt_direction;

/* Turns the direction of an angle within 45 degrees of 0 by so many quarters. */
XT_INLINE xt_direction xt_turned(float cosine, float sine, uint32_t quarters) {
    const uint32_t c = (xt_single){cosine}.bits, s = (xt_single){sine}.bits;
    const uint32_t swap = (c ^ s) & (0 - (quarters & 1));
    return (xt_direction){(xt_single){.bits = c ^ swap ^ ((quarters + 1) >> 1 << 31)}.real,
                          (xt_single){.bits = s ^ swap ^ (quarters >> 1 << 31)}.real};
}

/* The constants and the order of operations are those of logf and sincosf in Arm's Optimized
 * Routines (2018), which glibc and musl use. Those work in double precision. */

typedef struct {
    double inverse, log; /* of a point in one sixteenth of the range from 0.7 to 1.4 */
} xt_log_cell;

XT_INLINE uint32_t xt_from_log_origin(float x) { return (xt_single){x}.bits - 0x3F330000; }

XT_INLINE xt_log_cell xt_log_cell_at(uint32_t from_origin) {
    static const xt_log_cell CELLS[] = {{0x1.661ec79f8f3bep+0, -0x1.57bf7808caadep-2},
                                        {0x1.571ed4aaf883dp+0, -0x1.2bef0a7c06ddbp-2},
                                        {0x1.49539f0f010b0p+0, -0x1.01eae7f513a67p-2},
                                        {0x1.3c995b0b80385p+0, -0x1.b31d8a68224e9p-3},
                                        {0x1.30d190c8864a5p+0, -0x1.6574f0ac07758p-3},
                                        {0x1.25e227b0b8ea0p+0, -0x1.1aa2bc79c8100p-3},
                                        {0x1.1bb4a4a1a343fp+0, -0x1.a4e76ce8c0e5ep-4},
                                        {0x1.12358f08ae5bap+0, -0x1.1973c5a611cccp-4},
                                        {0x1.0953f419900a7p+0, -0x1.252f438e10c1ep-5},
                                        {1, 0},
                                        {0x1.e608cfd9a47acp-1, 0x1.aa5aa5df25984p-5},
                                        {0x1.ca4b31f026aa0p-1, 0x1.c5e53aa362eb4p-4},
                                        {0x1.b2036576afce6p-1, 0x1.526e57720db08p-3},
                                        {0x1.9c2d163a1aa2dp-1, 0x1.bc2860d224770p-3},
                                        {0x1.886e6037841edp-1, 0x1.1058bc8a07ee1p-2},
                                        {0x1.767dcf5534862p-1, 0x1.4043057b6ee09p-2}};
    return CELLS[from_origin >> 19 & 15];
}

XT_INLINE float xt_glibc_log(uint32_t from_origin, xt_log_cell cell) {
    const double octaves = (float)((int32_t)from_origin >> 23);
    const double mantissa = (xt_single){.bits = (from_origin & 0x7FFFFF) + 0x3F330000}.real;
    const double r = fma(mantissa, cell.inverse, -1), square = r * r;
    const double series =
        fma(-0x1.00ea348b88334p-2, square, fma(0x1.5575b0be00b6ap-2, r, -0x1.ffffef20a4123p-2));
    return (float)fma(series, square, fma(octaves, 0x1.62e42fefa39efp-1, cell.log) + r);
}

XT_INLINE float xt_angle_of(uint32_t word) {
    return (float)(2 * XT_PI * 0x1p-24 * (double)(float)(int32_t)(word & 0xFFFFFF));
}

XT_INLINE xt_direction xt_glibc_direction(uint32_t word) {
    const int32_t quarters = (int32_t)((word & 0xFFFFFF) + 0x200000) >> 22;
    const double x = fma((double)(float)quarters, -XT_PI / 2, xt_angle_of(word)), square = x * x;
    const double odd = fma(fma(-0x1.994eb3774cf24p-13, square, 0x1.1107605230bc4p-7), square,
                           -0x1.555545995a603p-3);
    const double even = fma(fma(fma(0x1.99343027bf8c3p-16, square, -0x1.6c087e89a359dp-10), square,
                                0x1.55553e1068f19p-5),
                            square, -0x1.ffffffd0c621cp-2);
    return xt_turned((float)fma(even, square, 1), (float)fma(odd, square * x, x),
                     (uint32_t)quarters);
}

/* Those of Moshier's Cephes library, in single precision, as PyTorch orders them for AVX2. */

XT_INLINE float xt_step32(bool fuses, float a, float b, float c) {
    return fuses ? fmaf(a, b, c) : a * b + c;
}

XT_INLINE float xt_cephes_log(float positive, bool fuses) {
    static const float SERIES[] = {7.0376836292e-2f,  -1.1514610310e-1f, 1.1676998740e-1f,
                                   -1.2420140846e-1f, 1.4249322787e-1f,  -1.6668057665e-1f,
                                   2.0000714765e-1f,  -2.4999993993e-1f, 3.3333331174e-1f};
    const uint32_t root_of_half = 0x3F3504F3, from_root = (xt_single){positive}.bits - root_of_half;
    const float octaves = (float)((int32_t)from_root >> 23);
    const float x = (xt_single){.bits = (from_root & 0x7FFFFF) + root_of_half}.real - 1,
                square = x * x;
    float sum = SERIES[0];
    XT_UNROLL
    for (size_t i = 1; i < XT_COUNT(SERIES); i++)
        sum = xt_step32(fuses, sum, x, SERIES[i]);
    sum = xt_step32(fuses, sum * x, square, octaves * -2.12194440e-4f) - 0.5f * square;
    return (x + sum) + octaves * 0.693359375f;
}

XT_INLINE xt_direction xt_cephes_direction(float turns, bool fuses) {
    const float angle = (float)(2 * XT_PI) * turns;
    const int32_t eighths = ((int32_t)(angle * 1.27323954473516f) + 1) & ~1;
    float x = xt_step32(fuses, (float)eighths, -0.78515625f, angle);
    x = xt_step32(fuses, (float)eighths, -2.4187564849853515625e-4f, x);
    x = xt_step32(fuses, (float)eighths, -3.77489497744594108e-8f, x);
    const float square = x * x;
    const float even =
        xt_step32(fuses, xt_step32(fuses, 2.443315711809948e-5f, square, -1.388731625493765e-3f),
                  square, 4.166664568298827e-2f);
    const float odd =
        xt_step32(fuses, xt_step32(fuses, -1.9515295891e-4f, square, 8.3321608736e-3f), square,
                  -1.6666654611e-1f);
    return xt_turned(xt_step32(fuses, even * square, square, -0.5f * square) + 1,
                     xt_step32(fuses, odd * square, x, x), (uint32_t)eighths >> 1);
}

#endif
