/* What the arrays and their check share. */
#ifndef XT_LIBM_FUNCTIONS_H
#define XT_LIBM_FUNCTIONS_H
#include "arrays.h"

/* For each function, whether libm's compiler fused its operations. Only log1p and expm1 ask. */
extern bool xt_libm_fuses[XT_FUNCTIONS];

/* `second` is pow's exponent, and where sincos leaves the cosine. */
double xt_call_libm(xt_function function, double x, double *second);

/* xt_call_libm for each value, in place. It uses the function's kernel if there is one. */
void xt_run_function(xt_function function, double *values, double *second, size_t count);

/* Pseudo-random arguments for checks, in the ranges that the samplers use. */
XT_INLINE void xt_usual_inputs(xt_function function, uint64_t index, double inputs[2]) {
    const double u = xt_top53(xt_splitmix64(2 * index * XT_GOLDEN_GAMMA));
    const double v = xt_top53(xt_splitmix64((2 * index + 1) * XT_GOLDEN_GAMMA));
    inputs[0] = function == XT_LOG1P                          ? -u
                : function == XT_EXP || function == XT_EXPM1  ? 40 * (u - 0.5) * v * v
                : function == XT_COS || function == XT_SINCOS ? 2 * XT_PI * u
                                                              : 1.5 * u;
    inputs[1] = function == XT_SQUARE ? 2 : function == XT_ROOT ? 0.5 : 100 * v * v * v;
}

#endif
