/* The von Mises distribution (Best and Fisher, 1979). */
#include "standard.h"

typedef struct {
    double mu, kappa, s;
    enum { FLAT, REJECTION, WRAPPED_NORMAL } regime;
} vonmises;

XT_INLINE size_t prepare_constants(vonmises *constants, const xt_number *given,
                                   xt_dialect dialect) {
    double kappa = given[1].real;
    *constants = (vonmises){given[0].real, kappa, 1 / kappa + kappa, REJECTION};
    if (kappa < 1e-8 || (kappa > 1e6 && !dialect.legacy)) {
        constants->regime = kappa < 1 ? FLAT : WRAPPED_NORMAL;
        constants->s = sqrt(1 / kappa);
        return 1;
    }
    if (kappa >= 1e-5) {
        double r = 1 + sqrt(xt_mad(4 * kappa, kappa, 1)), rho = (r - sqrt(2 * r)) / (2 * kappa);
        constants->s = xt_mad(rho, rho, 1) / (2 * rho);
    }
    return 3;
}

/* Returns the cosine of the angle. RandomState never accepts one at a huge kappa. */
XT_INLINE double accepted_cosine(xt_reader *from, double kappa, double s) {
    for (;;) {
        double z = cos(XT_PI * xt_read_uniform(from)), w = xt_mad(s, z, 1) / (s + z);
        double y = kappa * (s - w), v = xt_read_uniform(from);
        if (xt_mad(y, 2 - y, -v) >= 0 || log(y / v) + 1 - y >= 0 || from->source->stopped)
            return w;
    }
}

XT_INLINE double sample_value(xt_reader *from, const vonmises *constants, xt_dialect dialect) {
    static const double SIGNS[] = {1, -1};
    if (constants->regime == FLAT)
        return XT_PI * (2 * xt_read_uniform(from) - 1);
    if (constants->regime == WRAPPED_NORMAL) {
        double angle = xt_mad(constants->s, read_ziggurat(from, true), constants->mu);
        angle = angle < -XT_PI ? angle + 2 * XT_PI : angle;
        return angle > XT_PI ? angle - 2 * XT_PI : angle;
    }
    double angle = acos(accepted_cosine(from, constants->kappa, constants->s));
    angle = SIGNS[xt_read_uniform(from) < 0.5] * angle + constants->mu;
    /* Up to two turns, subtracting one is exact, and so equals the slow fmod. */
    double turned = fabs(angle) + XT_PI, turns[] = {0, 2 * XT_PI};
    turned = turned < 4 * XT_PI ? turned - turns[turned >= 2 * XT_PI] : fmod(turned, 2 * XT_PI);
    return SIGNS[angle < 0] * (turned - XT_PI);
}

typedef vonmises constants_type;
typedef double value_type;
#include "distributions/templates/array_parameters.h"

/* An infinite kappa stays here, where it answers Ctrl-C. */
#define VONMISES \
    .name = "vonmises", .parameter_count = 2, \
    .signature = {{"mu", XT_REQUIRED}, {"kappa", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.3, 1e-9; 0.3, 1e-6; 2.3, 1.7; -13, 31; 3.1415, 2e6", \
    .limits = {XT_FINITE, XT_REALS(0.0, INFINITY)}, .prepare = prepare_sampler, \
    .each = sample_each, .sampled = XT_EVERY_PARAMETER

const xt_distribution xt_generator_vonmises = {VONMISES};
const xt_distribution xt_random_state_vonmises = {VONMISES, .legacy = true};
