/* The standard gamma of either class. Above a shape of 1 it is Marsaglia and Tsang's (2000). Below,
 * it is a rejection from a power law with an exponential tail. */
#ifndef XT_GAMMA_H
#define XT_GAMMA_H
#include "attempts.h"
#include "sampling/border.h"

typedef struct {
    double shape, d, c;
    /* For xt_gamma_surely_accepts. Where that passes, the terms of NumPy's own test are below about
     * d + 100, so it errs by less than 2^-49 (d + 100). The margin is eight times that. */
    double quartic, margin;
    const xt_border *border; /* for long draws with a shape below 1, or else NULL */
} xt_gamma;

XT_INLINE size_t xt_prepare_gamma(xt_gamma *gamma, double shape, xt_dialect dialect) {
    double d = shape - 1.0 / 3.0, c = 1.0 / sqrt(9 * fabs(d));
    /* The clamp lets the sampler end with any shape that another thread writes. */
    *gamma = (xt_gamma){xt_greater(shape, 0), d, c, c * c * (1.0 / 12), (d + 100) * 0x1p-46, NULL};
    return shape > 1 ? 1 + xt_normal_words(dialect) : shape == 1 ? 1 : shape > 0 ? 2 : 0;
}

XT_COLD bool xt_gamma_accepts(double d, double x, double cube, double u, xt_dialect dialect) {
    return u < xt_mad(-0.0331 * (x * x), x * x, 1.0, dialect) ||
           log(u) < xt_mad(0.5 * x, x, d * (1.0 - cube + log(cube)), dialect);
}

/* The exact test is ln u < h, where h >= -x^4 / (108 d min(t, 1)) by Taylor's theorem, and
 * ln u <= u - 1. That bound leaves several times fewer attempts open than the authors' squeeze. */
XT_INLINE bool xt_gamma_surely_accepts(const xt_gamma *gamma, double x, double t, double u) {
    return (1.0 - u) * xt_lesser_branchless(t, 1) >
           gamma->quartic * (x * x) * (x * x) + gamma->margin;
}

/* For a uniform above 1 - shape: turns it into the base of the power, and returns the excess. */
XT_INLINE double xt_gamma_tail(double shape, double *base, xt_dialect dialect) {
    double excess = -log((1 - *base) / shape);
    *base = xt_mad(shape, excess, 1.0 - shape, dialect);
    return excess;
}

/* Turns the first uniforms of up to XT_CHUNK attempts into their gammas. Unless `allowances` is
 * NULL, those in the tail add their excess to it. */
void xt_raise_small_gammas(double shape, double *bases, double *allowances, size_t count,
                           xt_dialect dialect);

double xt_read_small_gamma(xt_reader *from, double shape, xt_dialect dialect);

XT_INLINE double xt_cube_of(const xt_gamma *gamma, double x, xt_dialect dialect) {
    const double t = xt_mad(gamma->c, x, 1.0, dialect);
    return t * t * t;
}

/* For a shape above 1. Returns the normal of the first accepted attempt, and sets its cube. */
XT_INLINE double xt_read_accepted_normal(xt_reader *from, const xt_gamma *gamma, double *cube,
                                         xt_dialect dialect) {
    for (;;) {
        const double x = xt_read_normal(from, dialect), t = xt_mad(gamma->c, x, 1.0, dialect);
        if (XT_UNLIKELY(t <= 0))
            continue;
        const double u = xt_read_uniform(from);
        *cube = t * t * t;
        if (XT_LIKELY(xt_gamma_surely_accepts(gamma, x, t, u)) ||
            xt_gamma_accepts(gamma->d, x, *cube, u, dialect))
            return x;
    }
}

XT_INLINE double xt_read_gamma(xt_reader *from, const xt_gamma *gamma, xt_dialect dialect) {
    double x;
    if (gamma->shape <= 1) {
        XT_ON_A_COPY(from, x = xt_read_small_gamma(&copy, gamma->shape, dialect));
        return x;
    }
    xt_read_accepted_normal(from, gamma, &x, dialect);
    return gamma->d * x;
}

#define XT_WIDEST_IN_PASSES 32

/* Whether `count` values, each made from these `width` gammas, should be made in passes. */
XT_INLINE bool xt_gammas_take_passes(const xt_gamma *gammas, size_t width, size_t count) {
    bool all = width <= XT_WIDEST_IN_PASSES && count * width >= XT_FEWEST_ATTEMPTS;
    /* A normal below -1 / c draws no uniform, and so ends a batch. Near 1 that is too common. */
    for (size_t i = 0; all && i < width; i++)
        all = gammas[i].shape >= 1.3;
    return all;
}

/* A step for such values. `combine` joins the gammas of each, unless it is NULL. */
size_t xt_gammas_in_passes(xt_source *source, const xt_draw *draw, const xt_gamma *gammas,
                           size_t width, xt_combine *combine, void *out, size_t wanted);

/* Many gammas of a small shape are made in two stages. The first decides the attempts by a table,
 * and leaves the accepted uniform, negated. The second turns those into gammas.
 *
 * Below this shape, the rounding of the power's base would outgrow the table's margin. */
XT_INLINE bool xt_gamma_takes_border(const xt_gamma *gamma) {
    return gamma->shape < 1 && gamma->shape >= 1e-4;
}

void xt_trace_gamma_border(xt_gamma *gamma, xt_border *border, xt_dialect dialect);
bool xt_trace_gamma_borders(xt_draw *draw, xt_gamma *const gammas[]);

/* If `count` values repay it, gives a border to each gamma of the list that takes one, as the
 * draw's table. Says whether any has one. The list ends with NULL. */
XT_INLINE bool xt_use_gamma_borders(xt_draw *draw, size_t count, xt_gamma *const gammas[]) {
    return count >= XT_FEWEST_FOR_A_BORDER && xt_trace_gamma_borders(draw, gammas);
}

/* The second number of an attempt, as the table takes it. RandomState's exponential is a function
 * of one uniform, so its table is in terms of that. */
XT_INLINE double xt_read_gamma_allowance(xt_reader *from, xt_dialect dialect) {
    return xt_is_legacy(dialect) ? xt_read_uniform(from) : read_ziggurat(from, false, dialect);
}

bool xt_small_gamma_accepts(double shape, double u, double allowance, xt_dialect dialect);

/* Returns the word of the accepted attempt's uniform. */
XT_INLINE uint64_t xt_read_small_gamma_word(xt_reader *from, const xt_gamma *gamma,
                                            xt_dialect dialect) {
    for (;;) {
        const uint64_t word = xt_read_u64(from);
        const xt_range border = xt_border_at(gamma->border, word);
        const double allowance = xt_read_gamma_allowance(from, dialect);
        if (allowance > border.high ||
            (XT_UNLIKELY(allowance >= border.low) &&
             xt_small_gamma_accepts(gamma->shape, xt_uniform_of(from, word), allowance, dialect)))
            return word;
    }
}

XT_INLINE double xt_start_gamma(xt_reader *from, const xt_gamma *gamma, xt_dialect dialect) {
    if (gamma->border)
        return -xt_uniform_of(from, xt_read_small_gamma_word(from, gamma, dialect));
    return gamma->shape == 1 ? xt_read_exponential(from, dialect)
                             : xt_read_gamma(from, gamma, dialect);
}

/* The second stage, for up to XT_CHUNK values that lie `stride` apart. A value without a minus sign
 * is already a gamma, and is left alone. */
void xt_complete_gammas(const xt_gamma *gamma, double *values, size_t stride, size_t count,
                        xt_dialect dialect);

/* The gamma of an accepted uniform. */
XT_INLINE double xt_small_gamma_of(double shape, double u, xt_dialect dialect) {
    if (u > 1.0 - shape)
        xt_gamma_tail(shape, &u, dialect);
    return pow(u, 1.0 / shape);
}

/* For a row's `adjust_sharing`, where a value is made from several gammas of one shape. */
void xt_share_as_gammas(const xt_draw *draw, double shape, size_t units, xt_combine *combine,
                        xt_sharing *plan);

/* Two samplers of gammas fall into step at a few values in a hundred, and of compounds at fewer. */
#define XT_GAMMA_LEAD_IN 256
#define XT_COMPOUND_LEAD_IN 512

XT_INLINE size_t xt_prepare_chisquare(xt_gamma *gamma, double df, xt_dialect dialect) {
    return xt_prepare_gamma(gamma, df / 2.0, dialect);
}

XT_INLINE double xt_read_chisquare(xt_reader *from, const xt_gamma *gamma, xt_dialect dialect) {
    return 2.0 * xt_read_gamma(from, gamma, dialect);
}

#endif
