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
#include "distributions/templates/array_parameters.h"

#define NONCENTRAL_F \
    .name = "noncentral_f", .parameter_count = 3, \
    .signature = {{"dfnum", XT_REQUIRED}, \
                  {"dfden", XT_REQUIRED}, \
                  {"nonc", XT_REQUIRED}, \
                  XT_SIZE, \
                  XT_ADDED_WORKERS}, \
    .examples = "3.3, 7.1, 1.7; 0.7, 1.3, 1.7", \
    .limits = {XT_POSITIVE, XT_POSITIVE, XT_NONCENTRALITY}, .prepare = prepare_sampler, \
    .each = sample_each, .sampled = XT_EVERY_PARAMETER

const xt_distribution xt_generator_noncentral_f = {NONCENTRAL_F};
const xt_distribution xt_random_state_noncentral_f = {NONCENTRAL_F, .legacy = true};
