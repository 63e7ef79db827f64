/* The F distribution: a ratio of two chi-squares. */
#include "gamma.h"

typedef struct {
    xt_gamma above, below;
    double df_above, df_below;
} fisher;

XT_INLINE size_t prepare_constants(fisher *f, const xt_number *df, xt_dialect dialect) {
    f->df_above = df[0].real;
    f->df_below = df[1].real;
    return xt_prepare_chisquare(&f->above, f->df_above, dialect) +
           xt_prepare_chisquare(&f->below, f->df_below, dialect);
}

/* Of two gammas, each of which is half a chi-square. */
XT_INLINE double ratio_of(const fisher *f, double above, double below) {
    return 2.0 * above * f->df_below / (2.0 * below * f->df_above);
}

XT_INLINE double sample_value(xt_reader *from, const fisher *f, xt_dialect dialect) {
    const double above = xt_read_gamma(from, &f->above, dialect);
    return ratio_of(f, above, xt_read_gamma(from, &f->below, dialect));
}

typedef fisher constants_type;
typedef double value_type;
#include "sampling/templates/array_parameters.h"

enum { ABOVE, BELOW, PARTS };

XT_INLINE void read_parts(xt_reader *from, const fisher *f, double parts[PARTS],
                          xt_dialect dialect) {
    parts[ABOVE] = xt_start_gamma(from, &f->above, dialect);
    parts[BELOW] = xt_start_gamma(from, &f->below, dialect);
}

XT_INLINE void join_parts(const fisher *f, double parts[PARTS][XT_CHUNK], double *out, size_t count,
                          xt_dialect dialect) {
    xt_complete_gammas(&f->above, parts[ABOVE], 1, count, dialect);
    xt_complete_gammas(&f->below, parts[BELOW], 1, count, dialect);
    for (size_t i = 0; i < count; i++)
        out[i] = ratio_of(f, parts[ABOVE][i], parts[BELOW][i]);
}

#include "sampling/templates/staged_step.h"

static void combine_pairs(const xt_draw *draw, const void *units, void *out, size_t count) {
    const fisher f = *(const fisher *)draw->constants;
    const double *gammas = units;
    for (size_t i = 0; i < count; i++)
        ((double *)out)[i] = ratio_of(&f, gammas[2 * i], gammas[2 * i + 1]);
}

static size_t step_large(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const fisher *f = (const fisher *)draw->constants;
    return xt_gammas_in_passes(source, draw, (xt_gamma[]){f->above, f->below}, 2, combine_pairs,
                               out, wanted);
}

static void prepare(xt_draw *draw, size_t count) {
    fisher *f = (fisher *)draw->constants;
    prepare_sampler(draw, count);
    if (count > 1 && xt_gammas_take_passes((xt_gamma[]){f->above, f->below}, 2, count))
        xt_use_attempts(draw, step_large, 2);
    else if (xt_use_gamma_borders(draw, count, (xt_gamma *[]){&f->above, &f->below, NULL}))
        draw->step = step_in_stages;
}

static bool adjust_sharing(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    const fisher *f = (const fisher *)draw->constants;
    if (f->above.shape == f->below.shape)
        xt_share_as_gammas(draw, f->above.shape, 2, combine_pairs, plan);
    return true;
}

XT_ONE(one_f, xt_numpy_f, sample_across)

const xt_distribution xt_numpy_f = {
    .name = "f",
    .builds_on = "chisquare",
    .parameter_count = 2,
    .signature = {{"dfnum", XT_REQUIRED}, {"dfden", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS},
    .examples = "0.7, 2; 2, below(2); below(2), above(2); above(2), 7.1; 2.7, 7.1; "
                "sweep(1e-9, 1e9), sweep(1e-9, 1e9)",
    .limits = {XT_POSITIVE, XT_POSITIVE},
    .nanoseconds = 13,
    .lead_in = XT_COMPOUND_LEAD_IN,
    .adjust_sharing = adjust_sharing,
    .prepare = prepare,
    .each = &EACH_SAMPLED,
    .each_is_safe = true,
    .sampled = XT_EVERY_PARAMETER,
    .one = one_f,
};
