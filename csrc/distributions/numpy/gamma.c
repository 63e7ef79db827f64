/* standard_gamma, gamma and chisquare. */
#include "gamma.h"
#include "distributions/generator/float32.h"

XT_INLINE double read_small(xt_reader *from, double shape, xt_dialect dialect) {
    if (shape == 0 || shape == 1)
        return shape == 0 ? 0 : xt_read_exponential(from, dialect);
    for (;;) {
        double base = xt_read_uniform(from), allowance = xt_read_exponential(from, dialect);
        if (base > 1.0 - shape)
            allowance += xt_gamma_tail(shape, &base);
        const double x = pow(base, 1.0 / shape);
        if (x <= allowance)
            return x;
    }
}

double xt_read_small_gamma(xt_reader *from, double shape, bool legacy) {
    return legacy ? read_small(from, shape, (xt_dialect){true, 0})
                  : read_small(from, shape, (xt_dialect){false, 0});
}

/* The words of an attempt do not depend on the verdicts, so each stage has a pass of its own. */
XT_INLINE size_t step_small(xt_source *source, double shape, double *bases, size_t wanted,
                            xt_dialect dialect) {
    enum { MOST = 512 };
    double allowances[MOST], exponent = 1.0 / shape;
    uint16_t places[MOST + 1];
    bool marked[MOST];
    size_t attempts = 0;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, 2 * xt_min(wanted, MOST), XT_WHOLE_WORDS);
    for (; xt_words_ahead(&from); attempts++) {
        bases[attempts] = xt_read_uniform(&from);
        allowances[attempts] = xt_read_exponential(&from, dialect);
        marked[attempts] = bases[attempts] > 1.0 - shape;
    }
    xt_stop_reading(&from, &buffer);
    for (size_t k = 0, tails = xt_list_places(marked, attempts, places); k < tails; k++)
        allowances[places[k]] += xt_gamma_tail(shape, &bases[places[k]]);
    for (size_t i = 0; i < attempts; i++) {
        bases[i] = pow(bases[i], exponent);
        marked[i] = bases[i] <= allowances[i];
    }
    return xt_keep_accepted(bases, marked, attempts);
}

XT_INLINE double shape_of(const xt_draw *draw) {
    return ((const xt_gamma *)draw->constants)->shape;
}

static size_t step_small_generator(xt_source *source, const xt_draw *draw, void *out,
                                   size_t wanted) {
    return step_small(source, shape_of(draw), out, wanted, (xt_dialect){false, 0});
}

static size_t step_small_random_state(xt_source *source, const xt_draw *draw, void *out,
                                      size_t wanted) {
    return step_small(source, shape_of(draw), out, wanted, (xt_dialect){true, 0});
}

XT_INLINE size_t prepare_constants(xt_gamma *gamma, const xt_number *given, xt_dialect dialect) {
    return xt_prepare_gamma(gamma, given[0].real, dialect);
}

typedef xt_gamma constants_type;
typedef double value_type;
#define sample_value xt_read_gamma
#include "distributions/templates/array_parameters.h"

static void prepare(xt_draw *draw, size_t count) {
    enum { FEW = 8 };
    prepare_sampler(draw, count);
    if (shape_of(draw) == 1)
        xt_prepare_exponential(draw, count);
    else if (shape_of(draw) < 1 && shape_of(draw) > 0 && count > FEW)
        draw->step = xt_dialect_of(draw).legacy ? step_small_random_state : step_small_generator;
}

#define STANDARD_GAMMA \
    .name = "standard_gamma", .parameter_count = 1, .examples = "0.3; 1; 1.1; 7.7; 0", \
    .limits = {XT_NON_NEGATIVE}, .prepare = prepare, .each = sample_each, \
    .sampled = XT_FIRST_PARAMETER

const xt_distribution xt_generator_standard_gamma = {
    STANDARD_GAMMA,
    .signature = {{"shape", XT_REQUIRED}, XT_SIZE, XT_DTYPE, XT_OUT, XT_ADDED_WORKERS},
    .float32 = &xt_standard_gamma32,
};
const xt_distribution xt_random_state_standard_gamma = {
    STANDARD_GAMMA,
    .legacy = true,
    .signature = {{"shape", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS},
};

static void scale(const xt_column *parameters, void *values, size_t count) {
    xt_scale(parameters + 1, values, count);
}

#define GAMMA \
    .name = "gamma", .parameter_count = 2, \
    .signature = {{"shape", XT_REQUIRED}, {"scale", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_DTYPE, \
                  XT_ADDED_OUT,           XT_ADDED_WORKERS}, \
    .examples = "0.3, 3.1; 1, 3.1; 1.1, 0.7", .limits = {XT_NON_NEGATIVE, XT_NON_NEGATIVE}, \
    .prepare = prepare, .each = sample_each, .sampled = XT_FIRST_PARAMETER, .finish = scale

const xt_distribution xt_generator_gamma = {GAMMA, .float32 = &xt_gamma32};
const xt_distribution xt_random_state_gamma = {GAMMA, .legacy = true};

/* A chi-square is twice the gamma of half its degrees of freedom. */

static void twice(const xt_column *parameters, void *values, size_t count) {
    static const xt_number TWO = {.real = 2};
    xt_scale(&(xt_column){&TWO, 0}, values, count);
}

static void prepare_chisquare(xt_draw *draw, size_t count) {
    draw->parameters[0].real /= 2;
    prepare(draw, count);
}

static void each_chisquare(xt_source *source, const xt_draw *draw, const xt_column *df, void *out,
                           size_t count) {
    xt_number shapes[XT_CHUNK];
    for (size_t i = 0; i < count; i++)
        shapes[i].real = xt_real(*df, i) / 2;
    sample_each(source, draw, (xt_column[]){{shapes, 1}, df[1], df[2]}, out, count);
}

#define CHISQUARE \
    .name = "chisquare", .parameter_count = 1, \
    .signature = {{"df", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, .examples = "0.7; 2; 2.3", \
    .limits = {XT_POSITIVE}, .prepare = prepare_chisquare, .each = each_chisquare, \
    .sampled = XT_FIRST_PARAMETER, .finish = twice

const xt_distribution xt_generator_chisquare = {CHISQUARE};
const xt_distribution xt_random_state_chisquare = {CHISQUARE, .legacy = true};
