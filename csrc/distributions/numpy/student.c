/* Ratios with a chi-square below: standard_t and f. */
#include "gamma.h"

typedef struct {
    xt_gamma gamma;
    double root_of_shape;
} student;

XT_INLINE size_t prepare_t(student *t, const xt_number *df, xt_dialect dialect) {
    t->root_of_shape = sqrt(df->real / 2);
    return xt_normal_words(dialect) + xt_prepare_chisquare(&t->gamma, df->real, dialect);
}

XT_INLINE double sample_t(xt_reader *from, const student *t, xt_dialect dialect) {
    double normal = xt_read_normal(from, dialect);
    return t->root_of_shape * normal / sqrt(xt_read_gamma(from, &t->gamma, dialect));
}

XT_SAMPLERS(standard_t, student, double, prepare_t, sample_t)
XT_SAMPLED_ROWS(standard_t, .name = "standard_t", .parameter_count = 1,
                .signature = {{"df", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS},
                .examples = "0.7; 2; 2.3", .limits = {XT_POSITIVE});

typedef struct {
    xt_gamma above, below;
    double df_above, df_below;
} fisher;

XT_INLINE size_t prepare_f(fisher *f, const xt_number *df, xt_dialect dialect) {
    f->df_above = df[0].real, f->df_below = df[1].real;
    return xt_prepare_chisquare(&f->above, f->df_above, dialect) +
           xt_prepare_chisquare(&f->below, f->df_below, dialect);
}

XT_INLINE double sample_f(xt_reader *from, const fisher *f, xt_dialect dialect) {
    double above = xt_read_chisquare(from, &f->above, dialect) * f->df_below;
    return above / (xt_read_chisquare(from, &f->below, dialect) * f->df_above);
}

XT_SAMPLERS(f, fisher, double, prepare_f, sample_f)
XT_SAMPLED_ROWS(
    f, .name = "f", .parameter_count = 2,
    .signature = {{"dfnum", XT_REQUIRED}, {"dfden", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS},
    .examples = "0.7, 2; 2.3, 7.1", .limits = {XT_POSITIVE, XT_POSITIVE});
