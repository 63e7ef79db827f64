/* standard_exponential, and its functions: exponential, pareto, weibull, power and rayleigh. */
#include "samplers/numpy/generator/float32.h"
#include "standard.h"

static size_t step_exponential(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return step_ziggurat(source, false, out, wanted, draw->dialect);
}

static size_t step_legacy(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    double *values = out;
    size_t count = xt_min(wanted, XT_BLOCK);
    xt_take_uniforms(source, values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = -log(1.0 - values[i]);
    return count;
}

static void exponential_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *unused,
                               void *out, size_t count) {
    ziggurat_across(trials, false, out, count, draw->dialect);
}

void xt_prepare_exponential(xt_draw *draw, size_t count) {
    if (xt_is_legacy(draw->dialect)) {
        xt_use_fixed_step(draw, step_legacy, 64);
    } else {
        xt_use_step(draw, step_exponential, 64);
        draw->across = exponential_across;
    }
}

XT_INLINE void negate(double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = -values[i];
}

static void invert(const xt_column *parameters, void *out, size_t count, xt_dialect dialect) {
    double *values = out;
    negate(values, count);
    xt_apply_in_order(log1p, values, count, -1, 0);
    negate(values, count);
}

static const xt_distribution inverse_exponential = {.prepare = xt_prepare_uniform,
                                                    .finish = invert,
                                                    .nanoseconds = 9,
                                                    .float32 = &xt_inverse_exponential32};

XT_ONE(one_standard_exponential, xt_generator_standard_exponential, exponential_across)

const xt_distribution xt_generator_standard_exponential = {
    .name = "standard_exponential",
    .signature = {XT_SIZE,
                  XT_DTYPE,
                  {"method", XT_TEXT("zig"), .role = XT_ROLE_METHOD},
                  XT_OUT,
                  XT_ADDED_WORKERS},
    .examples = "",
    .nanoseconds = 2,
    .prepare = xt_prepare_exponential,
    .float32 = &xt_standard_exponential32,
    .inverse = &inverse_exponential,
    .one = one_standard_exponential,
};

const xt_distribution xt_random_state_standard_exponential = {
    .name = "standard_exponential",
    .signature = {XT_SIZE},
    .examples = "",
    .nanoseconds = 2,
    .prepare = xt_prepare_exponential,
};

#define EXPONENTIAL \
    .name = "exponential", .builds_on = "standard_exponential", .parameter_count = 1, \
    .signature = {{"scale", XT_REAL(1.0)}, \
                  XT_SIZE, \
                  XT_ADDED_DTYPE, \
                  XT_ADDED_OUT, \
                  XT_ADDED_WORKERS}, \
    .examples = "3.1; 0; sweep(1e-30, 1e30)", .nanoseconds = 2.3f, .limits = {XT_NON_NEGATIVE}, \
    .prepare = xt_prepare_exponential, .finish = xt_scale

XT_ONE(one_exponential, xt_generator_exponential, exponential_across)

const xt_distribution xt_generator_exponential = {EXPONENTIAL, .float32 = &xt_exponential32,
                                                  .one = one_exponential};
const xt_distribution xt_random_state_exponential = {EXPONENTIAL};

/* At a = 0 Weibull's draws nothing, which NumPy is left to do. */
#define WITH_EXPONENT \
    .parameter_count = 1, .signature = {{"a", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.3; 1; 2.3; sweep(1e-30, 1e30)", .nanoseconds = 9, .limits = {XT_POSITIVE}, \
    .builds_on = "standard_exponential", .prepare = xt_prepare_exponential

/* Bins up to here have edges where expm1 changes its method: at 1/2 and 3/2 of ln 2. */
#define FOUR_LN_2 2.7725887

static void pareto(const xt_column *parameters, void *out, size_t count, xt_dialect dialect) {
    const xt_column a = *parameters;
    double *values = out;
    if (xt_is_legacy(dialect)) {
        for (size_t i = 0; i < count; i++)
            values[i] = exp(values[i] / xt_real(a, i)) - 1;
        return;
    }
    for (size_t i = 0; i < count; i++)
        values[i] /= xt_real(a, i);
    xt_apply_in_order(expm1, values, count, 0, FOUR_LN_2);
}

XT_ONE(one_pareto, xt_numpy_pareto, exponential_across)

const xt_distribution xt_numpy_pareto = {
    .name = "pareto", WITH_EXPONENT, .finish = pareto, .one = one_pareto};

static void take_roots(const xt_column *parameters, void *out, size_t count, xt_dialect dialect) {
    const xt_column a = *parameters;
    double *values = out;
    for (size_t i = 0; i < count; i++)
        values[i] = pow(values[i], 1 / xt_real(a, i));
}

XT_ONE(one_weibull, xt_numpy_weibull, exponential_across)

const xt_distribution xt_numpy_weibull = {
    .name = "weibull", WITH_EXPONENT, .finish = take_roots, .one = one_weibull};

/* One libm function a pass: the processor then overlaps the calls. */
static void power(const xt_column *parameters, void *out, size_t count, xt_dialect dialect) {
    double *values = out;
    if (xt_is_legacy(dialect)) {
        for (size_t i = 0; i < count; i++)
            values[i] = 1 - exp(-values[i]);
    } else {
        negate(values, count);
        xt_apply_in_order(expm1, values, count, -FOUR_LN_2, 0);
        negate(values, count);
    }
    take_roots(parameters, values, count, dialect);
}

XT_ONE(one_power, xt_numpy_power, exponential_across)

const xt_distribution xt_numpy_power = {
    .name = "power", WITH_EXPONENT, .finish = power, .one = one_power};

static void rayleigh(const xt_column *parameters, void *out, size_t count, xt_dialect dialect) {
    double *values = out;
    for (size_t i = 0; i < count; i++)
        values[i] = sqrt(2.0 * values[i]);
    xt_scale(parameters, values, count, dialect);
}

static void legacy_rayleigh(const xt_column *parameters, void *values, size_t count,
                            xt_dialect dialect) {
    invert(parameters, values, count, dialect);
    rayleigh(parameters, values, count, dialect);
}

#define RAYLEIGH \
    .name = "rayleigh", .parameter_count = 1, \
    .signature = {{"scale", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "3.1; 0; sweep(1e-30, 1e30)", .nanoseconds = 2.3f, .limits = {XT_NON_NEGATIVE}

XT_ONE(one_rayleigh, xt_generator_rayleigh, exponential_across)

const xt_distribution xt_generator_rayleigh = {RAYLEIGH, .builds_on = "standard_exponential",
                                               .prepare = xt_prepare_exponential,
                                               .finish = rayleigh, .one = one_rayleigh};
const xt_distribution xt_random_state_rayleigh = {RAYLEIGH, .prepare = xt_prepare_uniform,
                                                  .finish = legacy_rayleigh};
