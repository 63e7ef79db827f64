#include "beta.h"

typedef xt_beta constants_type;
typedef double value_type;
#define prepare_constants xt_prepare_beta
#define sample_value xt_read_beta
#include "sampling/templates/array_parameters.h"

enum { FIRST, SECOND, PARTS };

XT_INLINE void read_parts(xt_reader *from, const xt_beta *beta, double parts[PARTS],
                          xt_dialect dialect) {
    parts[FIRST] = xt_start_gamma(from, &beta->a, dialect);
    parts[SECOND] = xt_start_gamma(from, &beta->b, dialect);
}

XT_INLINE void join_parts(const xt_beta *beta, double parts[PARTS][XT_CHUNK], double *out,
                          size_t count, xt_dialect dialect) {
    xt_complete_gammas(&beta->a, parts[FIRST], 1, count, dialect);
    xt_complete_gammas(&beta->b, parts[SECOND], 1, count, dialect);
    for (size_t i = 0; i < count; i++)
        out[i] = parts[FIRST][i] / (parts[FIRST][i] + parts[SECOND][i]);
}

#include "sampling/templates/staged_step.h"

/* The largest second uniform that Johnk's method accepts. */
static double johnk_border(const void *constants, double u, xt_dialect dialect) {
    const xt_beta *beta = constants;
    return pow(1 - pow(u, 1 / beta->a.shape), beta->b.shape);
}

/* A table drops most of the rejected attempts before their powers are taken. */
XT_HOT_STEP(step_johnk) {
    const xt_beta beta = *(const xt_beta *)draw->constants;
    const xt_border *border = draw->table;
    double uniforms[2 * XT_CHUNK], xs[XT_CHUNK], ys[XT_CHUNK], *values = out;
    bool accepted[XT_CHUNK];
    uint16_t places[XT_CHUNK + 1];
    const size_t attempts = xt_min(wanted, XT_CHUNK);
    xt_take_uniforms(source, uniforms, 2 * attempts);
    for (size_t i = 0; i < attempts; i++)
        accepted[i] =
            !border ||
            uniforms[2 * i + 1] <= border->cells[(int64_t)(uniforms[2 * i] * XT_BORDER_CELLS)].high;
    const size_t kept = xt_list_places(accepted, attempts, places);
    for (size_t i = 0; i < kept; i++) {
        xs[i] = uniforms[2 * places[i]];
        ys[i] = uniforms[2 * places[i] + 1];
    }
    xt_raise(xs, 1.0 / beta.a.shape, kept);
    xt_raise(ys, 1.0 / beta.b.shape, kept);
    uint64_t underflows = 0;
    for (size_t i = 0; i < kept; i++) {
        values[i] = xs[i] / (xs[i] + ys[i]);
        accepted[i] = xs[i] + ys[i] <= 1;
        underflows += xs[i] * ys[i] == 0;
    }
    for (size_t i = 0; underflows && i < kept; i++)
        accepted[i] = xt_johnk_accepts(&beta, uniforms + 2 * places[i], xs[i], ys[i], &values[i],
                                       draw->dialect);
    return xt_keep_accepted(values, accepted, kept);
}

static void combine_pairs(const xt_draw *draw, const void *units, void *out, size_t count) {
    const double *gammas = units;
    for (size_t i = 0; i < count; i++)
        ((double *)out)[i] = gammas[2 * i] / (gammas[2 * i] + gammas[2 * i + 1]);
}

static size_t step_large(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_beta *beta = (const xt_beta *)draw->constants;
    return xt_gammas_in_passes(source, draw, (xt_gamma[]){beta->a, beta->b}, 2, combine_pairs, out,
                               wanted);
}

static void prepare(xt_draw *draw, size_t count) {
    enum { FEW = 8 };
    xt_beta *beta = (xt_beta *)draw->constants;
    prepare_sampler(draw, count);
    if (beta->johnk && count > FEW) {
        draw->step = step_johnk;
        /* Before the last cell 1 - x is over 1/128, so the border errs by under 1e-13. */
        if (count >= 2 * XT_FEWEST_FOR_A_BORDER && (draw->table = xt_allocate(sizeof(xt_border))))
            xt_trace_border(draw->table, johnk_border, beta, NULL, 0, 1e-9, draw->dialect);
    } else if (count > FEW && xt_gammas_take_passes((xt_gamma[]){beta->a, beta->b}, 2, count)) {
        xt_use_attempts(draw, step_large, 2);
    } else if (xt_use_gamma_borders(draw, count, (xt_gamma *[]){&beta->a, &beta->b, NULL})) {
        draw->step = step_in_stages;
    }
}

static bool adjust_sharing(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    const xt_beta *beta = (const xt_beta *)draw->constants;
    if (beta->johnk)
        plan->lead_in = 64;
    else if (beta->a.shape == beta->b.shape)
        xt_share_as_gammas(draw, beta->a.shape, 2, combine_pairs, plan);
    return true;
}

#define BETA \
    .name = "beta", .builds_on = "standard_gamma", .parameter_count = 2, \
    .signature = {{"a", XT_REQUIRED}, {"b", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.3, 0.7; 0.001, 0.002; 1e-100, 1e-100; 1, 1; 1, above(1); " \
                "above(1), below(1); 0.7, 2.3; 2.3, 7.1; " \
                "sweep(1e-30, 1e30), sweep(1e-30, 1e30)", \
    .limits = {XT_REALS(XT_SMALLEST_BETA, DBL_MAX), XT_REALS(XT_SMALLEST_BETA, DBL_MAX)}, \
    .nanoseconds = 11, .lead_in = XT_COMPOUND_LEAD_IN, .adjust_sharing = adjust_sharing, \
    .prepare = prepare, .each = &EACH_SAMPLED, .each_is_safe = true, .sampled = XT_EVERY_PARAMETER

XT_ONE(one_beta, xt_generator_beta, sample_across)

const xt_distribution xt_generator_beta = {BETA, .later_variants = 1, .one = one_beta};
const xt_distribution xt_random_state_beta = {BETA};
