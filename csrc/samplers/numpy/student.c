/* Student's t: a normal over the root of a chi-square. */
#include "gamma.h"

typedef struct {
    xt_gamma gamma;
    double root_of_shape;
} student;

XT_INLINE size_t prepare_constants(student *t, const xt_number *df, xt_dialect dialect) {
    t->root_of_shape = sqrt(df->real / 2);
    return xt_normal_words(dialect) + xt_prepare_gamma(&t->gamma, df->real / 2, dialect);
}

XT_INLINE double sample_value(xt_reader *from, const student *t, xt_dialect dialect) {
    double normal = xt_read_normal(from, dialect);
    return t->root_of_shape * normal / sqrt(xt_read_gamma(from, &t->gamma, dialect));
}

typedef student constants_type;
typedef double value_type;
#include "sampling/templates/array_parameters.h"

enum { NORMAL, GAMMA, PARTS };

XT_INLINE void read_parts(xt_reader *from, const student *t, double parts[PARTS],
                          xt_dialect dialect) {
    parts[NORMAL] = xt_read_normal(from, dialect);
    parts[GAMMA] = xt_start_gamma(from, &t->gamma, dialect);
}

XT_INLINE void join_parts(const student *t, double parts[PARTS][XT_CHUNK], double *out,
                          size_t count, xt_dialect dialect) {
    xt_complete_gammas(&t->gamma, parts[GAMMA], 1, count, dialect);
    for (size_t i = 0; i < count; i++)
        out[i] = t->root_of_shape * parts[NORMAL][i] / sqrt(parts[GAMMA][i]);
}

#include "sampling/templates/staged_step.h"

static void prepare(xt_draw *draw, size_t count) {
    student *t = (student *)draw->constants;
    prepare_sampler(draw, count);
    if (xt_use_gamma_borders(draw, count, (xt_gamma *[]){&t->gamma, NULL}))
        draw->step = step_in_stages;
}

XT_ONE(one_standard_t, xt_numpy_standard_t, sample_across)

const xt_distribution xt_numpy_standard_t = {
    .name = "standard_t",
    .builds_on = "standard_normal standard_gamma",
    .parameter_count = 1,
    .signature = {{"df", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS},
    .examples = "0.7; below(2); 2; above(2); 7.7; sweep(1e-9, 1e9)",
    .limits = {XT_POSITIVE},
    .nanoseconds = 9,
    .lead_in = XT_COMPOUND_LEAD_IN,
    .prepare = prepare,
    .each = &EACH_SAMPLED,
    .each_is_safe = true,
    .sampled = XT_EVERY_PARAMETER,
    .one = one_standard_t,
};
