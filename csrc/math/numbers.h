/* The bits of floats, and small operations on numbers that compile well on every processor. */
#ifndef XT_NUMBERS_H
#define XT_NUMBERS_H
#include "common.h"
#include <float.h>
#include <math.h>

typedef union {
    double real;
    int64_t whole;
    uint64_t bits;
} xt_number;

typedef union {
    float real;
    uint32_t bits;
} xt_single;

/* `b` must not be NaN, and is the result if `a` is. On x86, fmin and fmax are calls, and elsewhere
 * these would branch. */
#ifdef __x86_64__
XT_INLINE double xt_lesser(double a, double b) { return a < b ? a : b; }
XT_INLINE double xt_greater(double a, double b) { return a > b ? a : b; }
#else
#define xt_lesser fmin
#define xt_greater fmax
#endif

/* For a choice that cannot be predicted. If GCC can simplify the code after either outcome, it
 * makes a branch of xt_lesser on x86. This hides that from it, but is not vectorised. */
XT_INLINE double xt_lesser_branchless(double a, double b) {
#if defined(__x86_64__) && defined(XT_GNU_C)
    __asm__("" : "+x"(b));
    a = xt_lesser(a, b);
    __asm__("" : "+x"(a));
    return a;
#else
    return xt_lesser(a, b);
#endif
}

/* In any other rounding mode, one of the two results is not 1. */
XT_INLINE bool xt_rounds_to_nearest(void) {
    static const volatile double TINY = 0x1p-60;
    const double tiny = TINY;
    return 1 + tiny == 1 - tiny;
}

/* What is out of range, or NaN, becomes one end of the range. */
XT_INLINE int64_t xt_cast_clamped(double x) {
    return (int64_t)xt_lesser(xt_greater(x, -0x1p63), 0x1.fffffffffffffp62);
}

/* Conversions that compilers can vectorise, for numbers from 0 to 2^51. Before AVX-512, x86 has no
 * vector instruction for them. But adding 2^52 rounds a number to an integer in its low bits. */
#if defined(__x86_64__) || defined(_M_X64)
XT_INLINE int64_t xt_to_count(double x) {
    const xt_number rounded = {x + 0x1p52};
    return (int64_t)(rounded.bits - (xt_number){0x1p52}.bits - (rounded.real - 0x1p52 > x));
}

XT_INLINE double xt_from_count(int64_t count) {
    return (xt_number){.bits = (uint64_t)count + (xt_number){0x1p52}.bits}.real - 0x1p52;
}
#else
XT_INLINE int64_t xt_to_count(double x) { return (int64_t)x; }
XT_INLINE double xt_from_count(int64_t count) { return (double)count; }
#endif

#endif
