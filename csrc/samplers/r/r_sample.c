/* R's unweighted sample. Since 3.6, an attempt joins the top 16 bits of one word or two, keeps as
 * many low bits as the population needs, and is rejected unless that index is in range. Before
 * that, and with sample.kind = "Rounding", an index is a uniform times the population. */
#include "common.h"
#include "samplers/r/api.h"
#include "sampling/pick_set.h"

/* The largest population for which an attempt takes one word. */
#define NARROW 32768
/* After this many repeats in a row, R gives up and keeps the repeated value. Only a crafted state
 * gets that far. */
#define MOST_REPEATS 100

XT_INLINE size_t words_per_attempt(const xt_r_sample *sample) {
    return !sample->rounds && sample->population > NARROW ? 2 : 1;
}

/* In doubles, as R does it: the product can round up to an index that integers would not reach. */
XT_INLINE uint32_t rounded_index(uint32_t word, uint32_t population) {
    return (uint32_t)(population * (word * 0x1p-32));
}

XT_INLINE uint32_t attempt(const uint32_t *words, size_t width, uint32_t population) {
    uint32_t bits = width == 1 ? words[0] >> 16 : (words[0] & 0xFFFF0000) | words[1] >> 16;
    return population == 1 ? 0 : bits & UINT32_MAX >> (32 - xt_bit_length(population - 1));
}

/* A slot holds its value counted from 1, or 0 for the one it began with, so that a few values from
 * a large pool touch only a few pages. */
XT_INLINE uint32_t pool_value(const uint32_t *pool, uint32_t index) {
    return pool[index] ? pool[index] : index + 1;
}

/* Replaces indices by their values. The last of the pool moves into each gap. */
static void take_from_pool(uint32_t *pool, uint32_t population, int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i + 16 < count)
            XT_PREFETCH(pool + values[i + 16] - 1);
        uint32_t index = (uint32_t)values[i] - 1;
        values[i] = pool_value(pool, index);
        pool[index] = pool_value(pool, --population);
    }
}

/* Closes up the values that were not seen before, and returns their count. */
static size_t drop_repeats(xt_r_sample *sample, int64_t *values, size_t count) {
    const xt_pick_set seen = {sample->seen, (int)sample->seen_bits, true};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 16 < count)
            xt_prefetch_pick(&seen, (uint64_t)values[i + 16]);
        if (!xt_add_pick(&seen, (uint64_t)values[i]) && ++sample->repeats < MOST_REPEATS)
            continue;
        sample->repeats = 0;
        values[kept++] = values[i];
    }
    return kept;
}

size_t xt_r_sample_demand(const xt_r_sample *sample, size_t values) {
    /* Attempts get narrower as a pool shrinks, and one feed must have one width. */
    if (sample->pool && sample->population > NARROW)
        values = xt_min(values, sample->population - NARROW);
    return values * words_per_attempt(sample);
}

void xt_r_sample_feed(xt_r_sample *sample, const uint32_t *words, size_t count) {
    int64_t *values = sample->out + sample->done;
    uint32_t population = sample->population, shrinks = sample->pool != NULL;
    size_t accepted = 0, width = words_per_attempt(sample);
    if (sample->rounds) {
        for (; accepted < count; accepted++, population -= shrinks)
            values[accepted] = (int64_t)rounded_index(words[accepted], population) + 1;
    } else {
        /* There is room for every attempt, so a rejected one is written and then overwritten. */
        for (size_t i = 0; i < count; i += width) {
            uint32_t index = attempt(words + i, width, population), fits = index < population;
            values[accepted] = (int64_t)index + 1;
            accepted += fits;
            population -= fits & shrinks;
        }
    }
    if (sample->pool)
        take_from_pool(sample->pool, sample->population, values, accepted);
    else if (sample->seen)
        accepted = drop_repeats(sample, values, accepted);
    sample->population = population;
    sample->done += accepted;
}
