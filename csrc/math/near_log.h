/* A logarithm that compilers vectorise, and that nearly always rounds to the same float32 as
 * libm's. */
#ifndef XT_NEAR_LOG_H
#define XT_NEAR_LOG_H
#include "numbers.h"

/* ln x for 2^-53 <= x <= 1, within 7e-14 of itself. It is 2 atanh(s) for a mantissa between 0.7 and
 * 1.4, where |s| < 0.172 and the first term left out is below 3.4e-14 of the sum. */
XT_INLINE double xt_near_log(double x) {
    const uint64_t origin = (xt_number){0.7071067811865476}.bits, last52 = (UINT64_C(1) << 52) - 1;
    const uint64_t from_origin = (xt_number){x}.bits - origin + (UINT64_C(64) << 52);
    const double octaves = xt_from_count((int64_t)(from_origin >> 52)) - 64;
    const double mantissa = (xt_number){.bits = (from_origin & last52) + origin}.real;
    const double s = (mantissa - 1) / (mantissa + 1), square = s * s;
    /* In two halves, which the processor overlaps. */
    const double fourth = square * square;
    const double series =
        (((2.0 / 13 * fourth + 2.0 / 9) * fourth + 2.0 / 5) * fourth + 2) +
        (((2.0 / 15 * fourth + 2.0 / 11) * fourth + 2.0 / 7) * fourth + 2.0 / 3) * square;
    return octaves * 0.6931471805599453 + s * series;
}

#endif
