/* The von Mises distribution (Best and Fisher, 1979). */
#include "sampling/border.h"
#include "standard.h"

typedef struct {
    double mu, kappa, s;
    enum { FLAT, REJECTION, WRAPPED_NORMAL } regime;
} vonmises;

XT_INLINE size_t prepare_constants(vonmises *constants, const xt_number *given,
                                   xt_dialect dialect) {
    double kappa = given[1].real;
    *constants = (vonmises){given[0].real, kappa, 1 / kappa + kappa, REJECTION};
    if (kappa < 1e-8 || (kappa > 1e6 && !xt_is_legacy(dialect))) {
        constants->regime = kappa < 1 ? FLAT : WRAPPED_NORMAL;
        constants->s = sqrt(1 / kappa);
        return 1;
    }
    if (kappa >= 1e-5) {
        double r = 1 + sqrt(xt_mad(4 * kappa, kappa, 1, dialect));
        double rho = (r - sqrt(2 * r)) / (2 * kappa);
        constants->s = xt_mad(rho, rho, 1, dialect) / (2 * rho);
    }
    return 3;
}

/* The cosine of an attempt's angle, from that of its first uniform. */
XT_INLINE double cosine_from(double s, double z, xt_dialect dialect) {
    return xt_mad(s, z, 1, dialect) / (s + z);
}

XT_INLINE bool accepts(const vonmises *constants, double cosine, double v, xt_dialect dialect) {
    const double y = constants->kappa * (constants->s - cosine);
    return xt_mad(y, 2 - y, -v, dialect) >= 0 || log(y / v) + 1 - y >= 0;
}

XT_INLINE double flat(double u) { return XT_PI * (2 * u - 1); }

XT_INLINE double wrapped_normal(double mu, double deviation, double normal, xt_dialect dialect) {
    double angle = xt_mad(deviation, normal, mu, dialect);
    angle = angle < -XT_PI ? angle + 2 * XT_PI : angle;
    return angle > XT_PI ? angle - 2 * XT_PI : angle;
}

XT_INLINE double about_mean(double mu, double offset, uint64_t word_of_sign) {
    static const double SIGNS[] = {1, -1};
    const double angle = SIGNS[~word_of_sign >> 63] * offset + mu;
    /* Up to two turns, subtracting one is exact, and so equals the slow fmod. */
    double turned = fabs(angle) + XT_PI, turns[] = {0, 2 * XT_PI};
    turned = turned < 4 * XT_PI ? turned - turns[turned >= 2 * XT_PI] : fmod(turned, 2 * XT_PI);
    return SIGNS[angle < 0] * (turned - XT_PI);
}

XT_INLINE double sample_value(xt_reader *from, const vonmises *constants, xt_dialect dialect) {
    if (constants->regime == FLAT)
        return flat(xt_read_uniform(from));
    if (constants->regime == WRAPPED_NORMAL)
        return wrapped_normal(constants->mu, constants->s, read_ziggurat(from, true, dialect),
                              dialect);
    double cosine;
    do /* RandomState never accepts at a huge kappa */
        cosine = cosine_from(constants->s, cos(XT_PI * xt_read_uniform(from)), dialect);
    while (!accepts(constants, cosine, xt_read_uniform(from), dialect) && !from->source->stopped);
    return about_mean(constants->mu, acos(cosine), xt_read_u64(from));
}

typedef vonmises constants_type;
typedef double value_type;
#include "sampling/templates/array_parameters.h"

/* The largest second uniform that is accepted. It peaks where y is 1. */
static double border_of(const void *constants, double u, xt_dialect dialect) {
    const vonmises *given = constants;
    const double y = given->kappa * (given->s - cosine_from(given->s, cos(XT_PI * u), dialect));
    return y * exp(1 - y);
}

static XT_NOINLINE bool exactly_accepts(const vonmises *constants, double u, double v,
                                        xt_dialect dialect) {
    return accepts(constants, cosine_from(constants->s, cos(XT_PI * u), dialect), v, dialect);
}

/* Where an attempt starts depends on the verdict on the one before. So the border is compared with
 * the top bits of a word, which are ready sooner than its uniform. */
#define TOP_BITS 27

typedef struct {
    int64_t low, high;
} top_bits_range;

static void round_down_to_top_bits(xt_border *border) {
    for (size_t i = 0; i < XT_BORDER_CELLS; i++) {
        const xt_range range = border->cells[i];
        const top_bits_range rounded = {xt_cast_clamped(floor(range.low * (1 << TOP_BITS))),
                                        xt_cast_clamped(floor(range.high * (1 << TOP_BITS)))};
        memcpy(&border->cells[i], &rounded, sizeof rounded);
    }
}

/* Keeps the first and the third word of up to XT_CHUNK accepted attempts. */
XT_INLINE size_t read_attempts(xt_reader *from, const xt_draw *draw, uint64_t *firsts,
                               uint64_t *thirds) {
    const top_bits_range *table = draw->table;
    size_t made = 0;
    while (made < XT_CHUNK && xt_words_ahead(from)) {
        const uint64_t first = xt_read_u64(from), second = xt_read_u64(from);
        const top_bits_range border = table[first >> (64 - XT_BORDER_BITS)];
        const int64_t top = (int64_t)(second >> (64 - TOP_BITS));
        bool accepted = top < border.low;
        if (XT_UNLIKELY((top <= border.high) != accepted))
            accepted =
                exactly_accepts((const vonmises *)draw->constants, xt_uniform_of(from, first),
                                xt_uniform_of(from, second), draw->dialect);
        firsts[made] = first;
        if (XT_UNLIKELY(!xt_words_ahead(from))) {
            thirds[made] = accepted ? xt_read_u64(from) : 0;
        } else { /* without a branch on the verdict */
            thirds[made] = *(const uint64_t *)from->next;
            from->next += 8 * accepted;
        }
        made += accepted;
    }
    return made;
}

XT_HOT_STEP(step_by_border) {
    const xt_dialect dialect = draw->dialect;
    const vonmises constants = *(const vonmises *)draw->constants;
    double *values = out;
    uint64_t firsts[XT_CHUNK], thirds[XT_CHUNK];
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, 3 * xt_min(wanted, XT_BLOCK), XT_WHOLE_WORDS);
    for (size_t count; xt_words_ahead(&from); values += count) {
        count = read_attempts(&from, draw, firsts, thirds);
        xt_uniforms_of(&from, firsts, values, count);
        for (size_t i = 0; i < count; i++)
            values[i] *= XT_PI;
        xt_apply(XT_COS, values, count);
        for (size_t i = 0; i < count; i++)
            values[i] = cosine_from(constants.s, values[i], dialect);
        xt_apply(XT_ACOS, values, count);
        for (size_t i = 0; i < count; i++)
            values[i] = about_mean(constants.mu, values[i], thirds[i]);
    }
    xt_stop_reading(&from, &buffer);
    return (size_t)(values - (double *)out);
}

XT_HOT_FINISH(finish_flat) {
    double *values = out;
    for (size_t i = 0; i < count; i++)
        values[i] = flat(values[i]);
}

XT_HOT_FINISH(finish_wrapped) {
    const double mu = parameters[0].at->real, deviation = sqrt(1 / parameters[1].at->real);
    double *values = out;
    for (size_t i = 0; i < count; i++)
        values[i] = wrapped_normal(mu, deviation, values[i], dialect);
}

static void prepare(xt_draw *draw, size_t count) {
    const vonmises *constants = (const vonmises *)draw->constants;
    const double kappa = draw->parameters[1].real;
    prepare_sampler(draw, count);
    if (count < 16)
        return;
    if (constants->regime != REJECTION) {
        (constants->regime == FLAT ? xt_prepare_uniform : xt_prepare_normal)(draw, count);
        draw->finish = constants->regime == FLAT ? finish_flat : finish_wrapped;
    } else if (count >= XT_FEWEST_FOR_A_BORDER && kappa <= 1e9 &&
               (draw->table = xt_allocate(sizeof(xt_border)))) {
        const double s = constants->s, peak = acos(kappa * (s - 1) * (s + 1) - s) / XT_PI;
        /* The margin: the cosine errs by a few 2^-53, the error in y is kappa times that, and the
         * curve's slope in y is under 3. */
        xt_trace_border(draw->table, border_of, constants, &peak, 1, 1e-9 + kappa * 1e-13,
                        draw->dialect);
        round_down_to_top_bits(draw->table);
        draw->step = step_by_border;
    }
}

/* An infinite kappa stays here, where it answers Ctrl-C. */
#define VONMISES \
    .name = "vonmises", .parameter_count = 2, \
    .signature = {{"mu", XT_REQUIRED}, {"kappa", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.3, below(1e-8); 0.3, 1e-8; 0.3, below(1e-5); 0.3, 1e-5; 2.3, 1.7; " \
                "-13, 31; 0.3, 1e10; 3.1415, 1e6; 3.1415, above(1e6); -3.1415, 2e6; " \
                "sweep(1e-3, 1e6) - 9, sweep(1e-12, 1e12)", \
    .limits = {XT_FINITE, XT_REALS(0.0, INFINITY)}, .nanoseconds = 3, .lead_in = 128, \
    .prepare = prepare, .each = &EACH_SAMPLED, .sampled = XT_EVERY_PARAMETER

XT_ONE(one_vonmises, xt_generator_vonmises, sample_across)

const xt_distribution xt_generator_vonmises = {VONMISES, .builds_on = "standard_normal",
                                               .one = one_vonmises};
const xt_distribution xt_random_state_vonmises = {VONMISES};
