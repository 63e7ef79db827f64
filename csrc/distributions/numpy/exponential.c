/* standard_exponential, and its functions: exponential, pareto, weibull, power and rayleigh. */
#include "distributions/generator/float32.h"
#include "standard.h"

static size_t step_exponential(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return step_ziggurat(source, false, out, wanted);
}

void xt_prepare_ziggurat_exponential(xt_draw *draw, size_t count) {
    xt_use_step(draw, step_exponential, 64);
}

static size_t step_legacy(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    double *values = out;
    size_t count = xt_min(wanted, XT_BLOCK);
    xt_take_uniforms(source, values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = -log(1.0 - values[i]);
    return count;
}

void xt_prepare_legacy_exponential(xt_draw *draw, size_t count) {
    xt_use_fixed_step(draw, step_legacy, 64);
}

/* Defines a finish that replaces each x by `formula`, in which `a` is the parameter. */
#define FINISH(name, formula) \
    static void name(const xt_column *parameters, void *out, size_t count) { \
        const xt_column column = *parameters; \
        double *values = out; \
        for (size_t i = 0; i < count; i++) { \
            const double x = values[i], a = xt_real(column, i); \
            (void)a; \
            values[i] = formula; \
        } \
    }

FINISH(invert, -log1p(-x))

static const xt_distribution inverse_exponential = {
    .prepare = xt_prepare_uniform, .finish = invert, .float32 = &xt_inverse_exponential32};

const xt_distribution xt_generator_standard_exponential = {
    .name = "standard_exponential",
    .signature = {XT_SIZE,
                  XT_DTYPE,
                  {"method", XT_TEXT("zig"), .role = XT_ROLE_METHOD},
                  XT_OUT,
                  XT_ADDED_WORKERS},
    .examples = "",
    .prepare = xt_prepare_ziggurat_exponential,
    .float32 = &xt_standard_exponential32,
    .inverse = &inverse_exponential,
};

const xt_distribution xt_random_state_standard_exponential = {
    .name = "standard_exponential",
    .signature = {XT_SIZE},
    .examples = "",
    .prepare = xt_prepare_legacy_exponential,
};

#define GENERATORS .prepare = xt_prepare_ziggurat_exponential
#define RANDOM_STATES .prepare = xt_prepare_legacy_exponential

#define EXPONENTIAL \
    .name = "exponential", .parameter_count = 1, \
    .signature = {{"scale", XT_REAL(1.0)}, \
                  XT_SIZE, \
                  XT_ADDED_DTYPE, \
                  XT_ADDED_OUT, \
                  XT_ADDED_WORKERS}, \
    .examples = "3.1", .limits = {XT_NON_NEGATIVE}, .finish = xt_scale

const xt_distribution xt_generator_exponential = {
    EXPONENTIAL, .prepare = xt_prepare_ziggurat_exponential, .float32 = &xt_exponential32};
const xt_distribution xt_random_state_exponential = {EXPONENTIAL, RANDOM_STATES};

/* At a = 0 Weibull's draws nothing, which NumPy is left to do. */
#define WITH_EXPONENT(method) \
    .name = #method, .parameter_count = 1, \
    .signature = {{"a", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, .examples = "2.3", \
    .limits = {XT_POSITIVE}

FINISH(pareto, expm1(x / a))
FINISH(legacy_pareto, exp(x / a) - 1)
const xt_distribution xt_generator_pareto = {WITH_EXPONENT(pareto), GENERATORS, .finish = pareto};
const xt_distribution xt_random_state_pareto = {WITH_EXPONENT(pareto), RANDOM_STATES,
                                                .finish = legacy_pareto};

FINISH(root, pow(x, 1 / a))
const xt_distribution xt_generator_weibull = {WITH_EXPONENT(weibull), GENERATORS, .finish = root};
const xt_distribution xt_random_state_weibull = {WITH_EXPONENT(weibull), RANDOM_STATES,
                                                 .finish = root};

/* One libm function a pass: the processor then overlaps the calls. */
FINISH(back_to_uniform, -expm1(-x))
FINISH(legacy_back_to_uniform, 1 - exp(-x))

static void power(const xt_column *parameters, void *values, size_t count) {
    back_to_uniform(parameters, values, count);
    root(parameters, values, count);
}

static void legacy_power(const xt_column *parameters, void *values, size_t count) {
    legacy_back_to_uniform(parameters, values, count);
    root(parameters, values, count);
}

const xt_distribution xt_generator_power = {WITH_EXPONENT(power), GENERATORS, .finish = power};
const xt_distribution xt_random_state_power = {WITH_EXPONENT(power), RANDOM_STATES,
                                               .finish = legacy_power};

static void rayleigh(const xt_column *parameters, void *out, size_t count) {
    double *values = out;
    for (size_t i = 0; i < count; i++)
        values[i] = sqrt(2.0 * values[i]);
    xt_scale(parameters, values, count);
}

static void legacy_rayleigh(const xt_column *parameters, void *values, size_t count) {
    invert(parameters, values, count);
    rayleigh(parameters, values, count);
}

#define RAYLEIGH \
    .name = "rayleigh", .parameter_count = 1, \
    .signature = {{"scale", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_WORKERS}, .examples = "3.1", \
    .limits = {XT_NON_NEGATIVE}

const xt_distribution xt_generator_rayleigh = {RAYLEIGH, GENERATORS, .finish = rayleigh};
const xt_distribution xt_random_state_rayleigh = {RAYLEIGH, .prepare = xt_prepare_uniform,
                                                  .finish = legacy_rayleigh};
