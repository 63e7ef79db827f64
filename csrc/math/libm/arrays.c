#define _GNU_SOURCE /* for sincos */
#include "functions.h"
#include "math/numbers.h"

bool xt_libm_fuses[XT_FUNCTIONS];

/* For a function that branches on the size of its argument, `low` and `high` bound the usual
 * inputs. Those of expm1 put the edges of bins where its method changes: at 1/2 and 3/2 of ln 2. */
static const struct {
    double (*call)(double);
    double low, high;
} UNARY[XT_FUNCTIONS] = {
    [XT_LOG] = {log, 0, 0},      [XT_EXP] = {exp, 0, 0},
    [XT_LOG1P] = {log1p, -1, 0}, [XT_EXPM1] = {expm1, -2.7725887, 2.7725887},
    [XT_COS] = {cos, 0, XT_PI},  [XT_ACOS] = {acos, -1, 1},
};

double xt_call_libm(xt_function function, double x, double *second) {
    if (UNARY[function].call)
        return UNARY[function].call(x);
    if (function != XT_SINCOS)
        return pow(x, *second);
#ifdef __linux__
    sincos(x, &x, second);
    return x;
#else
    *second = cos(x);
    return sin(x);
#endif
}

/* On random inputs, half of those branches are mispredicted. So this sorts the values into bins,
 * and calls libm bin by bin. It returns how many are left at the end, too few to repay sorting. */
static XT_NOINLINE size_t call_in_order(xt_function function, double *values, size_t total) {
    enum { BINS = 32, MOST = 1024, FEW = 100 };
    double (*const call)(double) = UNARY[function].call;
    const double low = UNARY[function].low, scale = BINS / (UNARY[function].high - low);
    for (size_t count; (count = xt_min(total, MOST)) > FEW; total -= count, values += count) {
        uint8_t bins[MOST];
        uint16_t order[MOST], starts[BINS] = {0};
        for (size_t i = 0; i < count; i++)
            bins[i] =
                (uint8_t)(int32_t)xt_lesser(xt_greater((values[i] - low) * scale, 0), BINS - 1);
        for (size_t i = 0; i < count; i++)
            starts[bins[i]]++;
        for (size_t bin = 1; bin < BINS; bin++)
            starts[bin] += starts[bin - 1];
        for (size_t i = 0; i < count; i++)
            order[--starts[bins[i]]] = (uint16_t)i;
        for (size_t k = 0; k < count; k++)
            values[order[k]] = call(values[order[k]]);
    }
    return total;
}

/* Returns how many values are left at the end, too few for a group. */
static XT_NOINLINE size_t run_kernel(xt_function function, double *values, double *second,
                                     size_t total) {
    while (total >= XT_LIBM_GROUP) {
        const size_t count = xt_min(total - total % XT_LIBM_GROUP, XT_LIBM_BATCH);
        double inputs[XT_LIBM_BATCH];
        uint16_t left[XT_LIBM_BATCH];
        memcpy(inputs, values, count * sizeof *inputs);
        const size_t listed =
            xt_kernels.libm[function](inputs, second, values, count, xt_libm_fuses[function], left);
        for (const uint16_t *i = left; i < left + listed; i++)
            values[*i] = xt_call_libm(function, inputs[*i], second ? second + *i : NULL);
        total -= count;
        values += count;
        second = second ? second + count : NULL;
    }
    return total;
}

void xt_run_function(xt_function function, double *values, double *second, size_t count) {
    double (*const call)(double) = UNARY[function].call;
    size_t i = 0;
    /* The kernels need the default rounding mode, which a compiled caller may have changed. */
    if (xt_kernels.libm[function] && xt_rounds_to_nearest())
        i = count - run_kernel(function, values, second, count);
    else if (UNARY[function].low < UNARY[function].high)
        i = count - call_in_order(function, values, count);
    if (call)
        for (; i < count; i++)
            values[i] = call(values[i]);
    else if (function != XT_SINCOS)
        for (; i < count; i++)
            values[i] = pow(values[i], second[i]);
    else
        for (; i < count; i++)
            values[i] = xt_call_libm(function, values[i], second + i);
}

void xt_apply_to_many(xt_function function, double *values, size_t count) {
    assert(UNARY[function].call);
    xt_run_function(function, values, NULL, count);
}

void xt_raise_many(double *values, double exponent, size_t total) {
    const xt_function function = exponent == 2 ? XT_SQUARE : exponent == 0.5 ? XT_ROOT : XT_POW;
    double exponents[XT_LIBM_BATCH];
    for (size_t i = 0; i < xt_min(total, XT_LIBM_BATCH); i++)
        exponents[i] = exponent;
    for (size_t first = 0; first < total; first += XT_LIBM_BATCH)
        xt_run_function(function, values + first, exponents, xt_min(total - first, XT_LIBM_BATCH));
}

void xt_raise_each(double *values, const double *exponents, size_t count) {
    xt_run_function(XT_POW, values, (double *)exponents, count);
}

void xt_sines_and_cosines(double *angles, double *cosines, size_t count) {
    xt_run_function(XT_SINCOS, angles, cosines, count);
}
