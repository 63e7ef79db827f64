#include "poisson.h"

XT_INLINE size_t prepare(xt_poisson *poisson, const xt_number *rate, xt_dialect dialect) {
    return xt_prepare_poisson(poisson, rate->real);
}

XT_SCALAR_SAMPLER(poisson, xt_poisson, int64_t, 8, false, prepare, xt_read_poisson)
XT_SCALAR_SAMPLER(legacy_poisson, xt_poisson, int64_t, 8, true, prepare, xt_read_poisson)

static void prepare_draw(xt_draw *draw, size_t count) {
    const double rate = draw->parameters[0].real;
    (draw->distribution == &xt_random_state_poisson ? legacy_poisson_prepare
                                                    : poisson_prepare)(draw, count);
    if (count >= 32 && rate >= 10)
        xt_tabulate_ptrs(draw, count);
    else if (count >= 32 && rate > 0)
        xt_use_poisson_products(draw);
}

/* Draws as many uniforms as are certain to be used. A value that outlasts two such draws goes on
 * singly, since only that answers Ctrl-C on a state that rejects for ever. */
static size_t refill(xt_source *source, double *uniforms, size_t certain, bool singly) {
    if (!singly) {
        xt_take_uniforms(source, uniforms, certain);
        return certain;
    }
    xt_reader from = xt_read_singly(source);
    uniforms[0] = xt_read_uniform(&from);
    return 1;
}

static void each_rate(xt_source *source, const xt_draw *draw, const xt_column *rates, void *out,
                      size_t count) {
    const bool legacy = draw->distribution == &xt_random_state_poisson;
    xt_poisson poissons[XT_CHUNK];
    uint16_t certain_from[XT_CHUNK];
    for (size_t i = count, certain = 0; i--;)
        certain_from[i] =
            (uint16_t)(certain += xt_prepare_poisson(&poissons[i], xt_real(*rates, i)));

    double uniforms[2 * XT_CHUNK];
    size_t i = 0, next = 0, end = 0, last_refilled = SIZE_MAX;
#define NEXT_UNIFORM(already_read) \
    (XT_UNLIKELY(next == end) \
         ? (end = refill(source, uniforms, certain_from[i] - already_read, last_refilled == i), \
            last_refilled = i, next = 1, uniforms[0]) \
         : uniforms[next++])
    for (int64_t *values = out; i < count;) {
        const xt_poisson *poisson = &poissons[i];
        if (poisson->rate >= 10) {
            const double u = NEXT_UNIFORM(0), v = NEXT_UNIFORM(1);
            i += xt_ptrs_attempt(poisson, u, v, &values[i], legacy);
            continue;
        }
        int64_t value = 0;
        if (poisson->rate > 0)
            for (double product = 1, floor = poisson->floor; (product *= NEXT_UNIFORM(0)) > floor;)
                value++;
        values[i++] = value;
    }
}

#define POISSON \
    XT_METHOD(poisson, 1, "lam=1.0"), .examples = "0; 0.09; 3.1; 10; 137.5; 1e15", \
        .type = XT_INT64, .limits = {XT_REALS(0.0, XT_LARGEST_RATE)}, .sampled = 1, \
        .prepare = prepare_draw, .each = each_rate

const xt_distribution xt_generator_poisson = {POISSON, XT_ADDS_WORKERS};
const xt_distribution xt_random_state_poisson = {POISSON};
