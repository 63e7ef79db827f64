#include "poisson.h"
#include "supply.h"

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

static void each_rate(xt_source *source, const xt_draw *draw, const xt_column *rates, void *out,
                      size_t count) {
    const bool legacy = draw->distribution == &xt_random_state_poisson;
    xt_poisson poissons[XT_CHUNK];
    uint16_t certain_from[XT_CHUNK];
    for (size_t i = count, certain = 0; i--;)
        certain_from[i] =
            (uint16_t)(certain += xt_prepare_poisson(&poissons[i], xt_real(*rates, i)));

    double uniforms[2 * XT_CHUNK];
    xt_supply from = xt_new_supply(source, uniforms, certain_from);
    int64_t *values = out;
    for (size_t i = 0; i < count;) {
        const xt_poisson *poisson = &poissons[i];
        if (poisson->rate >= 10) {
            const double u = xt_supply_uniform(&from, i, 0), v = xt_supply_uniform(&from, i, 1);
            i += xt_ptrs_attempt(poisson, u, v, &values[i], legacy);
            continue;
        }
        int64_t value = 0;
        if (poisson->rate > 0)
            for (double product = 1, floor = poisson->floor;
                 (product *= xt_supply_uniform(&from, i, 0)) > floor;)
                value++;
        values[i++] = value;
    }
}

#define POISSON \
    .name = "poisson", .parameter_count = 1, \
    .signature = {{"lam", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0; 0.09; 3.1; 10; 137.5; 1e15", .type = XT_INT64, \
    .limits = {XT_REALS(0.0, XT_LARGEST_RATE)}, .sampled = 1, .prepare = prepare_draw, \
    .each = each_rate

const xt_distribution xt_generator_poisson = {POISSON};
const xt_distribution xt_random_state_poisson = {POISSON};
