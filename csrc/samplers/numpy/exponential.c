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
    xt_minus_log_of_rest(values, count);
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

XT_HOT_FINISH(invert) {
    double *values = out;
    xt_negate(values, count);
    xt_apply(XT_LOG1P, values, count);
    xt_negate(values, count);
}

static const xt_distribution inverse_exponential = {.prepare = xt_prepare_uniform,
                                                    .finish = invert,
                                                    .nanoseconds = 5,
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
    .examples = "0.3; 1; 2.3; sweep(1e-30, 1e30)", .nanoseconds = 5, .limits = {XT_POSITIVE}, \
    .builds_on = "standard_exponential", .prepare = xt_prepare_exponential

XT_HOT_FINISH(pareto) {
    const xt_column a = *parameters;
    double *values = out;
    for (size_t i = 0; i < count; i++)
        values[i] /= xt_real(a, i);
    xt_exp_less_one(values, count, dialect);
}

XT_ONE(one_pareto, xt_numpy_pareto, exponential_across)

const xt_distribution xt_numpy_pareto = {
    .name = "pareto", WITH_EXPONENT, .finish = pareto, .one = one_pareto};

XT_HOT_FINISH(take_roots) {
    const xt_column a = *parameters;
    if (!a.stride) {
        xt_raise(out, 1 / a.at->real, count);
        return;
    }
    double exponents[XT_CHUNK];
    assert(count <= XT_CHUNK);
    for (size_t i = 0; i < count; i++)
        exponents[i] = 1 / a.at[i].real;
    xt_raise_each(out, exponents, count);
}

XT_ONE(one_weibull, xt_numpy_weibull, exponential_across)

const xt_distribution xt_numpy_weibull = {
    .name = "weibull", WITH_EXPONENT, .finish = take_roots, .one = one_weibull};

XT_HOT_FINISH(power) {
    xt_negate(out, count);
    xt_exp_less_one(out, count, dialect);
    for (double *x = out; x < (double *)out + count; x++)
        *x = xt_is_legacy(dialect) ? 0 - *x : -*x; /* RandomState's 1 - 1 is +0.0 */
    take_roots(parameters, out, count, dialect);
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
