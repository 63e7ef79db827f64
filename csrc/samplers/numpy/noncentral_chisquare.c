#include "noncentral.h"

XT_INLINE size_t prepare_constants(xt_noncentral *chi, const xt_number *given, xt_dialect dialect) {
    return xt_prepare_noncentral(chi, given[0].real, given[1].real, dialect);
}

typedef xt_noncentral constants_type;
typedef double value_type;
#define sample_value xt_read_noncentral
#include "sampling/templates/array_parameters.h"

enum { PARTS = 2 };
#define read_parts xt_start_noncentral
#define join_parts xt_complete_noncentral
#include "sampling/templates/staged_step.h"

static void prepare(xt_draw *draw, size_t count) {
    xt_noncentral *chi = (xt_noncentral *)draw->constants;
    prepare_sampler(draw, count);
    if (count >= XT_FEWEST_FOR_A_BORDER &&
        (chi->table = draw->table = xt_tabulate_noncentral(chi, draw->dialect)))
        draw->step = step_in_stages;
}

#define NONCENTRAL_CHISQUARE(largest_noncentrality) \
    .name = "noncentral_chisquare", .builds_on = "chisquare poisson standard_normal", \
    .parameter_count = 2, \
    .signature = {{"df", XT_REQUIRED}, {"nonc", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "2.3, 0; 2.3, 5e-324; 1, 1.7; above(1), 1.7; 3, 1.7; above(3), 1.7; " \
                "0.7, below(20); 0.7, 20; 0.7, 71; sweep(1e-9, 1e9), sweep(1e-9, 1e8)", \
    .limits = {XT_POSITIVE, XT_REALS(0.0, largest_noncentrality)}, .nanoseconds = 9, \
    .lead_in = XT_COMPOUND_LEAD_IN, .prepare = prepare, .each = &EACH_SAMPLED, \
    .sampled = XT_EVERY_PARAMETER

XT_ONE(one_noncentral_chisquare, xt_generator_noncentral_chisquare, sample_across)

const xt_distribution xt_generator_noncentral_chisquare = {NONCENTRAL_CHISQUARE(XT_LARGEST_RATE),
                                                           .one = one_noncentral_chisquare};
const xt_distribution xt_random_state_noncentral_chisquare = {
    NONCENTRAL_CHISQUARE(XT_LARGEST_LEGACY_RATE)};
