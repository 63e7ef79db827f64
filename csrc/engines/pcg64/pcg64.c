#include "pcg64.h"

int xt_pcg_high_first;

/* The map from x to multiplier x + increment. Any number of steps is one such map. */
typedef struct {
    xt_u128 multiplier, increment;
} congruence;

XT_INLINE xt_u128 apply(congruence map, xt_u128 x) {
    return xt_multiply_add(x, map.multiplier, map.increment);
}

XT_INLINE congruence compose(congruence first, congruence second) {
    return (congruence){xt_multiply_add(first.multiplier, second.multiplier, (xt_u128){0}),
                        apply(second, first.increment)};
}

XT_INLINE congruence one_step(const xt_engine *engine, bool dxsm) {
    return (congruence){dxsm ? XT_DXSM_MULTIPLIER : XT_PCG_MULTIPLIER,
                        xt_pcg_load((const uint64_t *)engine->words + 2)};
}

/* A step waits for the one before it. So lanes take turns, and each steps by their number. */
#define LANES 3

XT_INLINE void fill_pcg64_as(const xt_engine *engine, char *out, size_t count, bool uniform) {
    const congruence step = one_step(engine, false);
    xt_u128 value = xt_pcg_load(engine->words);
    if (count >= 8 * LANES) {
        xt_u128 lanes[LANES] = {apply(step, value)};
        congruence stride = step;
        XT_UNROLL
        for (int k = 1; k < LANES; k++) {
            lanes[k] = apply(step, lanes[k - 1]);
            stride = compose(stride, step);
        }
        XT_UNROLL_BY(2)
        for (; count > LANES; count -= LANES, out += 8 * LANES) {
            XT_UNROLL
            for (int k = 0; k < LANES; k++) {
                xt_put_word(xt_pcg_scramble(lanes[k]), out + 8 * k, uniform);
                lanes[k] = apply(stride, lanes[k]);
            }
        }
        value = lanes[0];
        xt_put_word(xt_pcg_scramble(value), out, uniform);
        out += 8;
        count--;
    }
    for (size_t i = 0; i < count; i++) {
        value = apply(step, value);
        xt_put_word(xt_pcg_scramble(value), out + 8 * i, uniform);
    }
    xt_pcg_store(engine->words, value);
}

/* Lanes would lose DXSM's short multiplier, and with it as much as they gain. */
XT_INLINE void fill_dxsm_as(const xt_engine *engine, char *out, size_t count, bool uniform) {
    const congruence step = one_step(engine, true);
    xt_u128 value = xt_pcg_load(engine->words);
    XT_UNROLL_BY(4)
    for (size_t i = 0; i < count; i++) {
        xt_put_word(xt_dxsm_scramble(value), out + 8 * i, uniform);
        value = apply(step, value);
    }
    xt_pcg_store(engine->words, value);
}

static void fill_pcg64(const xt_engine *engine, void *out, size_t count, bool uniform) {
    if (uniform)
        fill_pcg64_as(engine, out, count, true);
    else
        fill_pcg64_as(engine, out, count, false);
}

static void fill_dxsm(const xt_engine *engine, void *out, size_t count, bool uniform) {
    if (uniform)
        fill_dxsm_as(engine, out, count, true);
    else
        fill_dxsm_as(engine, out, count, false);
}

/* By repeated squaring (Brown, 1994). */
static void advance(const xt_engine *engine, uint64_t words, congruence power) {
    xt_u128 value = xt_pcg_load(engine->words);
    for (; words; words /= 2, power = compose(power, power))
        if (words % 2)
            value = apply(power, value);
    xt_pcg_store(engine->words, value);
}

static void advance_pcg64(const xt_engine *engine, uint64_t words) {
    advance(engine, words, one_step(engine, false));
}

static void advance_dxsm(const xt_engine *engine, uint64_t words) {
    advance(engine, words, one_step(engine, true));
}

const xt_engine_type xt_pcg64_type = {
    .name = "PCG64",
    .word_bits = 64,
    .keeps_half = true,
    .uniform_tail_at = 11,
    .fill = fill_pcg64,
    .fill_u32 = xt_fill_halves,
    .copy = xt_copy_four_words,
    .assign = xt_assign_four_words,
    .advance = advance_pcg64,
};

const xt_engine_type xt_pcg64dxsm_type = {
    .name = "PCG64DXSM",
    .word_bits = 64,
    .keeps_half = true,
    .uniform_tail_at = 11,
    .fill = fill_dxsm,
    .fill_u32 = xt_fill_halves,
    .copy = xt_copy_four_words,
    .assign = xt_assign_four_words,
    .advance = advance_dxsm,
};
