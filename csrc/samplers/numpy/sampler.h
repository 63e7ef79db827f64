/* What NumPy's samplers share. The loops around them are in sampling/templates/. */
#ifndef XT_SAMPLER_H
#define XT_SAMPLER_H
#include "host.h"
#include "math/libm/arrays.h"
#include "samplers/numpy/random_state/polar.h"
#include "sampling/passes.h"
#include "table.h"

XT_INLINE void xt_negate(double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = -values[i];
}

/* Turns uniforms into RandomState's exponentials. */
XT_INLINE void xt_minus_log_of_rest(double *values, size_t count) {
    if (count == 1) { /* three passes would each wait for the store of the one before */
        *values = -log(1.0 - *values);
        return;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = 1.0 - values[i];
    xt_apply(XT_LOG, values, count);
    xt_negate(values, count);
}

/* RandomState subtracts where Generator calls expm1. */
XT_INLINE void xt_exp_less_one(double *values, size_t count, xt_dialect dialect) {
    if (!xt_is_legacy(dialect)) {
        xt_apply(XT_EXPM1, values, count);
        return;
    }
    xt_apply(XT_EXP, values, count);
    for (size_t i = 0; i < count; i++)
        values[i] -= 1;
}

XT_INLINE void xt_read_pair(xt_reader *from, double uniforms[2]) {
    uniforms[0] = xt_read_uniform(from);
    uniforms[1] = xt_read_uniform(from);
}

#endif
