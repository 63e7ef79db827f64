#include "poisson.h"

XT_INLINE size_t prepare_constants(xt_poisson *poisson, const xt_number *rate, xt_dialect dialect) {
    return xt_prepare_poisson(poisson, rate->real, dialect);
}

typedef xt_poisson constants_type;
typedef int64_t value_type;
#define sample_value xt_read_poisson
#include "sampling/templates/scalar_parameters.h"

static void prepare(xt_draw *draw, size_t count) {
    const double rate = draw->parameters[0].real;
    prepare_sampler(draw, count);
    if (count >= 32 && rate >= XT_LEAST_PTRS_RATE)
        xt_tabulate_ptrs(draw, count);
    else if (count >= 32 && rate > 0)
        xt_use_poisson_products(draw);
}

/* Uniforms are converted in bulk, so that a mispredicted branch is put right sooner. `certain` says
 * how many each value and the later ones surely use, and `taken` how many of them are already read.
 * A value that outlasts two refills goes on singly, since only that answers Ctrl-C on a state that
 * rejects for ever. */
XT_INLINE double next_uniform(xt_reader *from, xt_buffer *buffer, const uint16_t *certain,
                              const uint16_t **last_refill, size_t taken) {
    if (XT_UNLIKELY(!xt_words_ahead(from))) {
        if (*last_refill == certain)
            return xt_read_uniform(from);
        *last_refill = certain;
        xt_draw_more_uniforms(from, buffer, *certain - taken);
    }
    from->next += sizeof(double);
    return ((const double *)from->next)[-1];
}

typedef struct {
    xt_poisson poissons[XT_CHUNK];
    uint16_t certain_from[XT_CHUNK];
} prepared_rates;

static void prepare_rates(const xt_draw *draw, const xt_column *rates, void *room, size_t count) {
    const xt_dialect dialect = draw->dialect;
    prepared_rates *restrict chunk = room;
    const xt_column given = *rates;
    for (size_t i = count, certain = 0; i--;)
        chunk->certain_from[i] = (uint16_t)(certain += xt_prepare_poisson(
                                                &chunk->poissons[i], xt_real(given, i), dialect));
}

static void sample_rates(xt_source *source, const xt_draw *draw, const xt_column *rates,
                         const void *prepared, void *out, size_t count) {
    const xt_dialect dialect = draw->dialect;
    prepared_rates own;
    if (!prepared)
        prepare_rates(draw, rates, &own, count);
    const prepared_rates *chunk = prepared ? prepared : &own;
    const xt_poisson *poissons = chunk->poissons;
    const uint16_t *certain_from = chunk->certain_from;

    _Static_assert(2 * XT_CHUNK <= XT_STACK_WORDS, "a refill must fit any buffer");
    xt_buffer buffer;
    xt_open_buffer(&buffer, 2 * count);
    xt_reader from = xt_read_singly(source);
    const uint16_t *last_refill = NULL;
    int64_t *values = out;
    for (size_t i = 0; i < count;) {
        const xt_poisson *poisson = &poissons[i];
        if (poisson->rate >= XT_LEAST_PTRS_RATE) {
            const double u = next_uniform(&from, &buffer, &certain_from[i], &last_refill, 0),
                         v = next_uniform(&from, &buffer, &certain_from[i], &last_refill, 1);
            i += xt_ptrs_attempt(poisson, u, v, &values[i], dialect);
            continue;
        }
        int64_t value = 0;
        if (poisson->rate > 0)
            for (double product = 1, floor = poisson->floor;
                 (product *= next_uniform(&from, &buffer, &certain_from[i], &last_refill, 0)) >
                 floor;)
                value++;
        values[i++] = value;
    }
    xt_stop_reading(&from, &buffer);
}

static void rates_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *rates, void *out,
                         size_t count) {
    const xt_dialect dialect = draw->dialect;
    prepared_rates chunk;
    prepare_rates(draw, rates, &chunk, rates->stride ? count : 1);
    for (size_t i = 0; i < count; i++) {
        const xt_poisson *poisson = &chunk.poissons[i * rates->stride];
        xt_lane lane = xt_lane_from(trials[i].s);
        int64_t value = 0;
        if (poisson->rate >= XT_LEAST_PTRS_RATE) {
            for (bool accepted = false; !accepted;) {
                const double u = xt_top53(xt_lane_next(&lane)), v = xt_top53(xt_lane_next(&lane));
                accepted = xt_ptrs_attempt(poisson, u, v, &value, dialect);
            }
        } else if (poisson->rate > 0) {
            for (double product = 1; (product *= xt_top53(xt_lane_next(&lane))) > poisson->floor;)
                value++;
        }
        xt_lane_save(&lane, trials[i].s);
        ((int64_t *)out)[i] = value;
    }
}

static const xt_each EACH_RATE = {sample_rates, prepare_rates, sizeof(prepared_rates),
                                  rates_across};

#define POISSON(largest_rate) \
    .name = "poisson", .parameter_count = 1, \
    .signature = {{"lam", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = \
        "0; 5e-324; 0.05; 0.09; below(0.1); 3.1; below(10); 10; 137.5; 1e15 if wide else 1e9; " \
        "sweep(1e-9, 9e17 if wide else 9e8)", \
    .type = XT_INT64, .limits = {XT_REALS(0.0, largest_rate)}, .sampled = XT_FIRST_PARAMETER, \
    .prepare = prepare, .each = &EACH_RATE, .nanoseconds = 4

XT_ONE(one_poisson, xt_generator_poisson, rates_across)

const xt_distribution xt_generator_poisson = {POISSON(XT_LARGEST_RATE), .one = one_poisson};
const xt_distribution xt_random_state_poisson = {POISSON(XT_LARGEST_LEGACY_RATE)};
