#include "binomial.h"
#include "samplers/numpy/random_state/binomial_cache.h"

XT_INLINE size_t prepare_constants(xt_binomial *binomial, const xt_number *given,
                                   xt_dialect dialect) {
    return xt_prepare_binomial(binomial, xt_safe_trials(given[0].whole),
                               xt_safe_chance(given[1].real), dialect);
}

typedef xt_binomial constants_type;
typedef int64_t value_type;
#define sample_value xt_read_binomial
#include "sampling/templates/array_parameters.h"

static void prepare(xt_draw *draw, size_t count) {
    prepare_sampler(draw, count);
    const xt_binomial *binomial = (const xt_binomial *)draw->constants;
    if (count > 1 && binomial->regime == XT_INVERSION)
        xt_tabulate_inversion(draw, count);
    else if (count > 1 && binomial->regime == XT_BTPE)
        xt_tabulate_btpe(draw, count);
}

static void sample_chunk(xt_source *source, const xt_draw *draw, const xt_column *given,
                         const void *prepared, void *out, size_t count) {
    void *own =
        prepared || count < XT_FEWEST_BINOMIALS ? NULL : xt_allocate(XT_PREPARED_BINOMIALS_SIZE);
    if (own) {
        xt_prepare_binomials(draw, given, own, count);
        prepared = own;
    }
    if (prepared)
        xt_sample_binomials(source, draw, prepared, out, count);
    else
        EACH_SAMPLED.sample(source, draw, given, NULL, out, count);
    if (own)
        xt_release(own);
}

static const xt_each EACH_CHUNK = {sample_chunk, xt_prepare_binomials, XT_PREPARED_BINOMIALS_SIZE,
                                   sample_across};

/* RandomState's draws go through its cache. They are slow only while that holds the P(0) which
 * `multinomial` left for these very parameters. */

typedef struct {
    xt_binomial binomial;
    xt_step *step;
} cached_draw;

XT_INLINE bool is_cached_differently(const xt_binomial_cache *cache, const xt_binomial *binomial) {
    return xt_is_cached(cache, binomial) && cache->none != binomial->none;
}

static size_t step_through_cache(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_dialect dialect = draw->dialect;
    const cached_draw *own = (const cached_draw *)draw->constants;
    xt_binomial_cache *cache = source->binomial_cache;
    if (cache && !xt_is_cached(cache, &own->binomial))
        xt_cache_binomial(cache, &own->binomial, dialect);
    if (!cache || !is_cached_differently(cache, &own->binomial))
        return own->step(source, draw, out, wanted);
    xt_reader from = xt_read_singly(source);
    const size_t count = xt_min(wanted, XT_BLOCK);
    for (size_t i = 0; i < count; i++)
        ((int64_t *)out)[i] = xt_read_cached_binomial(&from, cache, own->binomial, dialect);
    return count;
}

static void prepare_through_cache(xt_draw *draw, size_t count) {
    _Static_assert(sizeof(cached_draw) <= sizeof draw->constants, "too many constants");
    prepare(draw, count);
    ((cached_draw *)draw->constants)->step = draw->step;
    draw->step = step_through_cache;
}

XT_INLINE xt_binomial prepared_at(const xt_column *given, size_t i, xt_dialect dialect) {
    xt_binomial binomial;
    xt_prepare_binomial(&binomial, xt_safe_trials(xt_whole(given[0], i)),
                        xt_safe_chance(xt_real(given[1], i)), xt_with_legacy(dialect, true));
    return binomial;
}

static void each_through_cache(xt_source *source, const xt_draw *draw, const xt_column *given,
                               const void *prepared, void *out, size_t count) {
    const xt_dialect dialect = draw->dialect;
    xt_binomial_cache *cache = source->binomial_cache;
    xt_reader from = xt_read_singly(source);
    xt_binomial binomial;
    size_t made = 0;
    while (cache && made < count && cache->n == xt_whole(given[0], made)) {
        binomial = prepared_at(given, made, dialect);
        if (!is_cached_differently(cache, &binomial))
            break;
        ((int64_t *)out)[made++] = xt_read_cached_binomial(&from, cache, binomial, dialect);
    }
    if (made == count)
        return;
    const xt_column rest[] = {{given[0].at + made * given[0].stride, given[0].stride},
                              {given[1].at + made * given[1].stride, given[1].stride},
                              given[2]};
    sample_chunk(source, draw, rest, made ? NULL : prepared, (int64_t *)out + made, count - made);
    if (cache) {
        binomial = prepared_at(given, count - 1, dialect);
        xt_cache_binomial(cache, &binomial, dialect);
    }
}

static const xt_each EACH_THROUGH_CACHE = {each_through_cache, xt_prepare_binomials,
                                           XT_PREPARED_BINOMIALS_SIZE, NULL};

/* Helpers have no cache. The serial fill makes the last value, and so leaves the cache right. */
static bool can_do_without_cache(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    return !source->binomial_cache ||
           !is_cached_differently(source->binomial_cache, (const xt_binomial *)draw->constants);
}

static bool fits_narrow_long(const xt_column *given, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        const double n = (double)xt_whole(given[0], i), p = xt_real(given[1], i);
        all &= (n < INT32_MAX) & (n * p * (1 - p) <= XT_MOST_NARROW_VARIANCE);
    }
    return all;
}

#define BINOMIAL \
    .name = "binomial", .parameter_count = 2, \
    .signature = {{"n", XT_REQUIRED}, {"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .type = XT_INT64, .nanoseconds = 3, \
    .examples = "0, 0.3; 7, 0; 7, 1; 60, 0.5; 60, above(0.5); 64, 30 / 64; " \
                "64, above(30 / 64); 61, 0.5; 1000, 0.7; 1000, 0.5; 10**6, 0.3; " \
                "*((10**12, 1e-11) if wide else (10**9, 1e-8)); " \
                "10**12 if wide else 10**7, 0.3; " \
                "sweep(1, 10**12 if wide else 10**7), 1 / (1 + sweep(1e-12, 1e12))", \
    .limits = {XT_WHOLES(0, XT_MOST_TRIALS), XT_REALS(0.0, 1)}, .sampled = XT_EVERY_PARAMETER, \
    .each_is_safe = true

XT_ONE(one_binomial, xt_generator_binomial, sample_across)

const xt_distribution xt_generator_binomial = {BINOMIAL, .prepare = prepare, .each = &EACH_CHUNK,
                                               .one = one_binomial};
const xt_distribution xt_random_state_binomial = {
    BINOMIAL, .prepare = prepare_through_cache, .each = &EACH_THROUGH_CACHE,
    .adjust_sharing = can_do_without_cache, .agree = XT_NARROW_LONG ? fits_narrow_long : NULL};
