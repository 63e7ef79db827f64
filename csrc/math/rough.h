/* Cheap approximations with known errors. They decide the attempts that are not close, so that the
 * exact tests, with their logarithms, are seldom needed. No value is ever made from them. */
#ifndef XT_ROUGH_H
#define XT_ROUGH_H
#include "numbers.h"

#define XT_ROUGH_LOG_ERROR 7e-4

/* ln x for normal x > 0. Read as an integer, the bits of x are linear between powers of two, and a
 * cubic corrects the difference from the logarithm. */
XT_INLINE double xt_rough_log(double x) {
    const int64_t bits = (xt_number){x}.whole - (xt_number){1.0}.whole;
    const double linear = (double)bits * 0x1p-52;
    const double f = (double)(bits & ((INT64_C(1) << 52) - 1)) * 0x1p-52;
    return 0.6931471805599453 * (linear + (f - f * f) * (0.4229 - 0.1592 * f));
}

/* a b + c, fused where every processor of the architecture can. */
XT_INLINE float xt_rough_mad(float a, float b, float c) {
#ifdef __aarch64__
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

/* exp(x) is below xt_rough_exp(x), by less than this share of it. */
#define XT_ROUGH_EXP_ERROR 0.0581

/* For |x| < 700. The bits of a double run linearly between powers of two, where the chord lies up
 * to 6.15% above the curve. The last term covers the rounding. */
XT_INLINE double xt_rough_exp(double x) {
    const int64_t bits = (int64_t)(x * (0x1p52 / 0.6931471805599453));
    return (xt_number){.whole = bits + (xt_number){1.0 + 1e-9}.whole}.real;
}

/* k ln(k / mean) + mean - k, by its series in s = (k - mean) / (k + mean) (Loader, 2000). While
 * |s| is below the limit, it errs by under XT_ROUGH_DEVIANCE_ERROR of itself. */
#define XT_ROUGH_DEVIANCE_LIMIT 0.45
#define XT_ROUGH_DEVIANCE_ERROR 1e-3

XT_INLINE double xt_rough_deviance(double k, double mean, double s) {
    const double square = s * s;
    return s * ((k - mean) + k * square * (2.0 / 3 + square * (2.0 / 5 + square * (2.0 / 7))));
}

#endif
