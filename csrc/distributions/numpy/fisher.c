/* The F distribution: a ratio of two chi-squares. */
#include "gamma.h"

typedef struct {
    xt_gamma above, below;
    double df_above, df_below;
} fisher;

XT_INLINE size_t prepare_constants(fisher *f, const xt_number *df, xt_dialect dialect) {
    f->df_above = df[0].real, f->df_below = df[1].real;
    return xt_prepare_chisquare(&f->above, f->df_above, dialect) +
           xt_prepare_chisquare(&f->below, f->df_below, dialect);
}

XT_INLINE double sample_value(xt_reader *from, const fisher *f, xt_dialect dialect) {
    double above = xt_read_chisquare(from, &f->above, dialect) * f->df_below;
    return above / (xt_read_chisquare(from, &f->below, dialect) * f->df_above);
}

typedef fisher constants_type;
typedef double value_type;
#include "distributions/templates/array_parameters.h"

#define FISHER \
    .name = "f", .parameter_count = 2, \
    .signature = {{"dfnum", XT_REQUIRED}, {"dfden", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.7, 2; 2.3, 7.1", .limits = {XT_POSITIVE, XT_POSITIVE}, \
    .prepare = prepare_sampler, .each = sample_each, .sampled = XT_EVERY_PARAMETER

const xt_distribution xt_generator_f = {FISHER};
const xt_distribution xt_random_state_f = {FISHER, .legacy = true};
