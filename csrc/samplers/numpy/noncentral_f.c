/* A noncentral chi-square over a central one. */
#include "noncentral.h"

typedef struct {
    xt_noncentral above;
    xt_gamma below;
    double df_below;
} noncentral_f;

XT_INLINE size_t prepare_constants(noncentral_f *f, const xt_number *given, xt_dialect dialect) {
    f->df_below = given[1].real;
    return xt_prepare_noncentral(&f->above, given[0].real, given[2].real, dialect) +
           xt_prepare_chisquare(&f->below, f->df_below, dialect);
}

XT_INLINE double sample_value(xt_reader *from, const noncentral_f *f, xt_dialect dialect) {
    double above = xt_read_noncentral(from, &f->above, dialect) * f->df_below;
    return above / (xt_read_chisquare(from, &f->below, dialect) * f->above.df);
}

typedef noncentral_f constants_type;
typedef double value_type;
#include "sampling/templates/array_parameters.h"

enum { BELOW = 2, PARTS }; /* after the two of the noncentral chi-square */

XT_INLINE void read_parts(xt_reader *from, const noncentral_f *f, double parts[PARTS],
                          xt_dialect dialect) {
    xt_start_noncentral(from, &f->above, parts, dialect);
    parts[BELOW] = xt_start_gamma(from, &f->below, dialect);
}

XT_INLINE void join_parts(const noncentral_f *f, double parts[PARTS][XT_CHUNK], double *out,
                          size_t count, xt_dialect dialect) {
    xt_complete_noncentral(&f->above, parts, parts[0], count, dialect);
    xt_complete_gammas(&f->below, parts[BELOW], 1, count, dialect);
    for (size_t i = 0; i < count; i++)
        out[i] = parts[0][i] * f->df_below / (2.0 * parts[BELOW][i] * f->above.df);
}

#include "sampling/templates/staged_step.h"

static void prepare(xt_draw *draw, size_t count) {
    noncentral_f *f = (noncentral_f *)draw->constants;
    const xt_dialect dialect = draw->dialect;
    prepare_sampler(draw, count);
    xt_noncentral_table *table =
        count < XT_FEWEST_FOR_A_BORDER ? NULL : xt_tabulate_noncentral(&f->above, dialect);
    if (!(f->above.table = draw->table = table))
        return;
    if (xt_gamma_takes_border(&f->below))
        xt_trace_gamma_border(&f->below, &table->borders[1], dialect);
    draw->step = step_in_stages;
}

#define NONCENTRAL_F(largest_noncentrality) \
    .name = "noncentral_f", .builds_on = "noncentral_chisquare chisquare", .parameter_count = 3, \
    .signature = {{"dfnum", XT_REQUIRED}, \
                  {"dfden", XT_REQUIRED}, \
                  {"nonc", XT_REQUIRED}, \
                  XT_SIZE, \
                  XT_ADDED_WORKERS}, \
    .examples = "2.3, 2, 0; 1, below(2), 1.7; above(1), above(2), 5e-324; 3, 7.1, 1.7; " \
                "0.7, 1.3, below(20); 0.7, 7.1, 20; " \
                "sweep(1e-9, 1e9), sweep(1e-9, 1e9), sweep(1e-9, 1e8)", \
    .limits = {XT_POSITIVE, XT_POSITIVE, XT_REALS(0.0, largest_noncentrality)}, .nanoseconds = 16, \
    .lead_in = XT_COMPOUND_LEAD_IN, .prepare = prepare, .each = &EACH_SAMPLED, \
    .sampled = XT_EVERY_PARAMETER

XT_ONE(one_noncentral_f, xt_generator_noncentral_f, sample_across)

const xt_distribution xt_generator_noncentral_f = {NONCENTRAL_F(XT_LARGEST_RATE),
                                                   .one = one_noncentral_f};
const xt_distribution xt_random_state_noncentral_f = {NONCENTRAL_F(XT_LARGEST_LEGACY_RATE)};
