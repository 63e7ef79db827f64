/* Gives a plain C function the instructions of the backend in use.
 *
 *     XT_HOT(double, sum, (const double *x, size_t count), (x, count)) { ... }
 *
 * defines the static function `sum`. An x86-64 build may assume only SSE2, so there the body is
 * compiled a second time for AVX2, and each call picks one. The values are the same, since the
 * build allows no contraction. Arm's baseline has all that these loops can use. */
#ifndef XT_HOT_LOOP_H
#define XT_HOT_LOOP_H
#include "backends.h"

#ifdef XT_X86
#define XT_HOT_COPIES(type, maybe_return, name, parameters, arguments) \
    XT_INLINE type name##_body parameters; \
    static XT_NOINLINE type name##_sse2 parameters { maybe_return name##_body arguments; } \
    __attribute__((target("avx2,fma,bmi,bmi2"))) static XT_NOINLINE type name##_avx2 parameters { \
        maybe_return name##_body arguments; \
    } \
    static type name parameters { \
        maybe_return(xt_kernels.has_avx2 ? name##_avx2 : name##_sse2) arguments; \
    } \
    XT_INLINE type name##_body parameters
#else
#define XT_HOT_COPIES(type, maybe_return, name, parameters, arguments) \
    static XT_NOINLINE type name parameters
#endif

#define XT_HOT(type, name, parameters, arguments) \
    XT_HOT_COPIES(type, return, name, parameters, arguments)
#define XT_HOT_VOID(name, parameters, arguments) XT_HOT_COPIES(void, , name, parameters, arguments)

#endif
