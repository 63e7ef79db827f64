/* libm's functions over arrays, in place. They return exactly what the installed libm returns,
 * whether they call it or run in vectors. */
#ifndef XT_LIBM_ARRAYS_H
#define XT_LIBM_ARRAYS_H
#include "backends/kernels.h"
#include <math.h>

/* Fewer values than this do not repay a kernel. */
#define XT_FEWEST_FOR_A_KERNEL 16

void xt_apply_to_many(xt_function function, double *values, size_t count);

/* For a function of one number. `function` must be a constant. */
XT_INLINE void xt_apply(xt_function function, double *values, size_t count) {
    if (count >= XT_FEWEST_FOR_A_KERNEL) {
        xt_apply_to_many(function, values, count);
        return;
    }
    for (double *x = values; x < values + count; x++)
        *x = function == XT_LOG     ? log(*x)
             : function == XT_EXP   ? exp(*x)
             : function == XT_LOG1P ? log1p(*x)
             : function == XT_EXPM1 ? expm1(*x)
             : function == XT_COS   ? cos(*x)
                                    : acos(*x);
}

void xt_raise_many(double *values, double exponent, size_t count);

/* The exponent must not be a constant, since compilers replace some powers by other operations. */
XT_INLINE void xt_raise(double *values, double exponent, size_t count) {
    if (count >= XT_LIBM_GROUP)
        xt_raise_many(values, exponent, count);
    else
        for (size_t i = 0; i < count; i++)
            values[i] = pow(values[i], exponent);
}

void xt_raise_each(double *values, const double *exponents, size_t count);

/* Replaces each angle by its sine. On Linux both come from sincos, since compilers there join the
 * two calls, which may then round differently. */
void xt_sines_and_cosines(double *angles, double *cosines, size_t count);

#endif
