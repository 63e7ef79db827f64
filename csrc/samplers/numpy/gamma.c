/* standard_gamma, gamma and chisquare. */
#include "gamma.h"
#include "samplers/numpy/generator/float32.h"

/* The words of an attempt do not depend on the verdicts, so each stage has a pass of its own. */
XT_INLINE size_t step_small(xt_source *source, double shape, double *bases, size_t wanted,
                            xt_dialect dialect) {
    double allowances[XT_CHUNK];
    bool accepted[XT_CHUNK];
    size_t attempts = 0;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, 2 * xt_min(wanted, XT_CHUNK), XT_WHOLE_WORDS);
    for (; xt_words_ahead(&from); attempts++) {
        bases[attempts] = xt_read_uniform(&from);
        allowances[attempts] = xt_read_gamma_allowance(&from, dialect);
    }
    xt_stop_reading(&from, &buffer);
    if (xt_is_legacy(dialect))
        xt_minus_log_of_rest(allowances, attempts);
    xt_raise_small_gammas(shape, bases, allowances, attempts, dialect);
    for (size_t i = 0; i < attempts; i++)
        accepted[i] = bases[i] <= allowances[i];
    return xt_keep_accepted(bases, accepted, attempts);
}

/* With a table, only the accepted attempts need a power. */
XT_INLINE size_t step_by_border(xt_source *source, const xt_gamma *gamma, double *values,
                                size_t wanted, xt_dialect dialect) {
    const xt_border *table = gamma->border;
    size_t made = 0;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, 2 * xt_min(wanted, XT_CHUNK), XT_WHOLE_WORDS);
    while (xt_words_ahead(&from)) {
        const uint64_t word = xt_read_u64(&from);
        const xt_range border = xt_border_at(table, word);
        const double u = xt_uniform_of(&from, word);
        const double allowance = xt_read_gamma_allowance(&from, dialect);
        bool accepted = allowance > border.high;
        if (XT_UNLIKELY((allowance >= border.low) != accepted))
            accepted = xt_small_gamma_accepts(gamma->shape, u, allowance, dialect);
        values[made] = u;
        made += accepted;
    }
    xt_stop_reading(&from, &buffer);
    xt_raise_small_gammas(gamma->shape, values, NULL, made, dialect);
    return made;
}

static size_t step_tabulated(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_gamma *gamma = (const xt_gamma *)draw->constants;
    return XT_BY_CLASS(draw->dialect, step_by_border, source, gamma, out, wanted);
}

XT_INLINE double shape_of(const xt_draw *draw) {
    return ((const xt_gamma *)draw->constants)->shape;
}

static size_t step_untabulated(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return XT_BY_CLASS(draw->dialect, step_small, source, shape_of(draw), out, wanted);
}

XT_INLINE size_t prepare_constants(xt_gamma *gamma, const xt_number *given, xt_dialect dialect) {
    return xt_prepare_gamma(gamma, given[0].real, dialect);
}

typedef xt_gamma constants_type;
typedef double value_type;
#define sample_value xt_read_gamma
#include "sampling/templates/array_parameters.h"

static size_t step_large(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return xt_gammas_in_passes(source, draw, (const xt_gamma *)draw->constants, 1, NULL, out,
                               wanted);
}

static void prepare(xt_draw *draw, size_t count) {
    enum { FEW = 8 };
    prepare_sampler(draw, count);
    if (shape_of(draw) == 1)
        xt_prepare_exponential(draw, count);
    else if (xt_gammas_take_passes((const xt_gamma *)draw->constants, 1, count))
        xt_use_attempts(draw, step_large, 1);
    else if (xt_use_gamma_borders(draw, count, (xt_gamma *[]){(xt_gamma *)draw->constants, NULL}))
        draw->step = step_tabulated;
    else if (shape_of(draw) < 1 && shape_of(draw) > 0 && count > FEW)
        draw->step = step_untabulated;
}

/* RandomState's attempts keep their phase until a normal falls below -3 sqrt(d). At these shapes
 * that is too rare to bring a thread into step, yet common enough to throw it out. */
static bool adjust_sharing(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    if (xt_is_legacy(draw->dialect) && shape_of(draw) > 1.7 && shape_of(draw) < 3) {
        plan->longest_stretch = shape_of(draw) < 2.3 ? 2048 : 8192;
        plan->lead_in = 64;
    }
    return true;
}

void xt_share_as_gammas(const xt_draw *draw, double shape, size_t units, xt_combine *combine,
                        xt_sharing *plan) {
    xt_start_draw(&plan->unit, &xt_generator_standard_gamma, draw->dialect);
    plan->unit.parameters[0].real = shape;
    prepare(&plan->unit, XT_FEWEST_FOR_A_BORDER);
    plan->units = units;
    plan->combine = combine;
    plan->lead_in = XT_GAMMA_LEAD_IN;
    adjust_sharing(&plan->unit, NULL, plan);
}

#define SHARING .nanoseconds = 6, .lead_in = XT_GAMMA_LEAD_IN, .adjust_sharing = adjust_sharing

#define STANDARD_GAMMA \
    SHARING, .name = "standard_gamma", .builds_on = "standard_normal standard_exponential", \
        .parameter_count = 1, \
        .examples = \
            "0; 1e-5; 0.3; below(1); 1; above(1); 1.001; 1.3; 7.7; 5e3; sweep(1e-30, 1e15)", \
        .limits = {XT_NON_NEGATIVE}, .prepare = prepare, .each = &EACH_SAMPLED, \
        .each_is_safe = true, .sampled = XT_FIRST_PARAMETER

XT_ONE(one_standard_gamma, xt_generator_standard_gamma, sample_across)

const xt_distribution xt_generator_standard_gamma = {
    STANDARD_GAMMA,
    .signature = {{"shape", XT_REQUIRED}, XT_SIZE, XT_DTYPE, XT_OUT, XT_ADDED_WORKERS},
    .float32 = &xt_standard_gamma32,
    .one = one_standard_gamma,
};
const xt_distribution xt_random_state_standard_gamma = {
    STANDARD_GAMMA,
    .signature = {{"shape", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS},
};

static void scale(const xt_column *parameters, void *values, size_t count, xt_dialect dialect) {
    xt_scale(parameters + 1, values, count, dialect);
}

#define GAMMA \
    SHARING, .name = "gamma", .builds_on = "standard_gamma", .parameter_count = 2, \
        .signature = {{"shape", XT_REQUIRED}, {"scale", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_DTYPE, \
                      XT_ADDED_OUT,           XT_ADDED_WORKERS}, \
        .examples = "0, 1.3; 0.3, 3.1; below(1), 2; 1, 3.1; above(1), 0.7; 7.7, 0; " \
                    "sweep(1e-30, 1e30), sweep(1e-6, 1e6)", \
        .limits = {XT_NON_NEGATIVE, XT_NON_NEGATIVE}, .prepare = prepare, .each = &EACH_SAMPLED, \
        .each_is_safe = true, .sampled = XT_FIRST_PARAMETER, .finish = scale

XT_ONE(one_gamma, xt_generator_gamma, sample_across)

const xt_distribution xt_generator_gamma = {GAMMA, .float32 = &xt_gamma32, .one = one_gamma};
const xt_distribution xt_random_state_gamma = {GAMMA};

/* A chi-square is twice the gamma of half its degrees of freedom. */

static void twice(const xt_column *parameters, void *values, size_t count, xt_dialect dialect) {
    static const xt_number TWO = {.real = 2};
    xt_scale(&(xt_column){&TWO, 0}, values, count, dialect);
}

static void prepare_chisquare(xt_draw *draw, size_t count) {
    draw->parameters[0].real /= 2;
    prepare(draw, count);
}

XT_INLINE xt_column halved(xt_column df, xt_number *shapes, size_t count) {
    for (size_t i = 0; i < count; i++)
        shapes[i].real = xt_real(df, i) / 2;
    return (xt_column){shapes, 1};
}

static void prepare_each_chisquare(const xt_draw *draw, const xt_column *df, void *room,
                                   size_t count) {
    xt_number shapes[XT_CHUNK];
    prepare_each(draw, (xt_column[]){halved(*df, shapes, count), df[1], df[2]}, room, count);
}

static void sample_each_chisquare(xt_source *source, const xt_draw *draw, const xt_column *df,
                                  const void *prepared, void *out, size_t count) {
    xt_number shapes[XT_CHUNK];
    EACH_SAMPLED.sample(source, draw, (xt_column[]){halved(*df, shapes, count), df[1], df[2]},
                        prepared, out, count);
}

static void chisquare_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *df,
                             void *out, size_t count) {
    xt_number shapes[XT_CHUNK];
    const xt_column half = {halved(*df, shapes, df->stride ? count : 1).at, df->stride};
    sample_across(trials, draw, (xt_column[]){half, df[1], df[2]}, out, count);
}

static const xt_each EACH_CHISQUARE = {sample_each_chisquare, prepare_each_chisquare,
                                       sizeof(prepared_chunk), chisquare_across};

XT_ONE(one_chisquare, xt_numpy_chisquare, chisquare_across)

const xt_distribution xt_numpy_chisquare = {
    SHARING,
    .name = "chisquare",
    .builds_on = "standard_gamma",
    .parameter_count = 1,
    .signature = {{"df", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS},
    .examples = "0.7; below(2); 2; above(2); 7.7; sweep(1e-30, 1e30)",
    .limits = {XT_POSITIVE},
    .prepare = prepare_chisquare,
    .each = &EACH_CHISQUARE,
    .each_is_safe = true,
    .sampled = XT_FIRST_PARAMETER,
    .finish = twice,
    .one = one_chisquare,
};
