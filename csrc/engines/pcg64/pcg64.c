#include "pcg64.h"
#include "backends/backends.h"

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
#define GROUP (2 * LANES)

#ifdef XT_ARM
#include <arm_neon.h>

/* Stops the compiler from moving the instruction that computes `integer`. */
#define IN_ORDER(integer) __asm__ volatile("" : "+r"(integer))

/* The order of these instructions changes the time by up to half. On a Cortex-A78 this was the best
 * of 260, and the compiler's own was far from it. */
XT_INLINE void make_words(xt_u128 lanes[LANES], congruence stride, char *out) {
    const xt_u128 times = stride.multiplier, plus = stride.increment;
    uint64_t turns[LANES], carried[LANES], low[LANES], high[LANES], words[LANES];
    XT_UNROLL
    for (int k = 0; k < LANES; k++) {
        turns[k] = lanes[k].high >> 58;
        IN_ORDER(turns[k]);
        carried[k] = xt_multiply_high(lanes[k].low, times.low);
        IN_ORDER(carried[k]);
        low[k] = lanes[k].low * times.low;
        IN_ORDER(low[k]);
        high[k] = lanes[k].low * times.high + plus.high;
        IN_ORDER(high[k]);
        high[k] += lanes[k].high * times.low;
        IN_ORDER(high[k]);
        words[k] = lanes[k].high ^ lanes[k].low;
        IN_ORDER(words[k]);
    }
    XT_UNROLL
    for (int k = 0; k < LANES; k++) {
        const unsigned __int128 sum = ((unsigned __int128)carried[k] << 64 | low[k]) +
                                      ((unsigned __int128)high[k] << 64 | plus.low);
        lanes[k] = (xt_u128){(uint64_t)sum, (uint64_t)(sum >> 64)};
        __asm__ volatile("" : "+r"(lanes[k].low), "+r"(lanes[k].high));
        words[k] = words[k] >> turns[k] | words[k] << (-turns[k] & 63);
        IN_ORDER(words[k]);
    }
    XT_UNROLL
    for (int k = 0; k < LANES; k++)
        xt_put_word(words[k], out + 8 * k, false);
}

XT_INLINE void convert_group(char *words) {
    XT_UNROLL
    for (int k = 0; k < GROUP; k += 2)
        vst1q_f64((double *)words + k, vcvtq_n_f64_u64(vld1q_u64((uint64_t *)words + k) >> 11, 53));
}

/* A scalar conversion would compete with the multiplications for their pipe. So vectors turn the
 * words into uniforms, LAG groups later, when their stores have completed. */
XT_INLINE void make_groups(xt_u128 lanes[LANES], congruence stride, char *out, size_t groups,
                           bool uniform) {
    enum { LAG = 12 };
    const size_t size = 8 * GROUP, lag = uniform ? xt_min(groups, LAG) : groups;
    size_t group = 0;
    XT_UNROLL_BY(1)
    for (; group < lag; group++, out += size) {
        make_words(lanes, stride, out);
        make_words(lanes, stride, out + size / 2);
    }
    XT_UNROLL_BY(1)
    for (; group < groups; group++, out += size) {
        convert_group(out - LAG * size);
        make_words(lanes, stride, out);
        make_words(lanes, stride, out + size / 2);
    }
    for (group = lag; uniform && group; group--)
        convert_group(out - group * size);
}
#else
XT_INLINE void make_groups(xt_u128 lanes[LANES], congruence stride, char *out, size_t groups,
                           bool uniform) {
    for (; groups; groups--, out += 8 * GROUP) {
        XT_UNROLL
        for (int k = 0; k < GROUP; k++) {
            xt_put_word(xt_pcg_scramble(lanes[k % LANES]), out + 8 * k, uniform);
            lanes[k % LANES] = apply(stride, lanes[k % LANES]);
        }
    }
}
#endif

XT_INLINE void fill_pcg64_as(const xt_engine *engine, char *out, size_t count, bool uniform) {
    const congruence step = one_step(engine, false);
    xt_u128 value = xt_pcg_load(engine->words);
    if (count >= 4 * GROUP) {
        xt_u128 lanes[LANES] = {apply(step, value)};
        congruence stride = step;
        XT_UNROLL
        for (int k = 1; k < LANES; k++) {
            lanes[k] = apply(step, lanes[k - 1]);
            stride = compose(stride, step);
        }
        const size_t grouped = (count - 1) / GROUP * GROUP;
        make_groups(lanes, stride, out, grouped / GROUP, uniform);
        value = lanes[0];
        xt_put_word(xt_pcg_scramble(value), out + 8 * grouped, uniform);
        out += 8 * (grouped + 1);
        count -= grouped + 1;
    }
    for (size_t i = 0; i < count; i++) {
        value = apply(step, value);
        xt_put_word(xt_pcg_scramble(value), out + 8 * i, uniform);
    }
    xt_pcg_store(engine->words, value);
}

/* DXSM's multiplier has only 64 bits. Lanes would need 128, which costs as much as they gain. */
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
