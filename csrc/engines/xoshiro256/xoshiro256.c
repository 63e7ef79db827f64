#include "xoshiro256.h"
#include "backends/kernels.h"

void xt_xoshiro_seed(xt_xoshiro *state, uint64_t seed) {
    for (uint64_t i = 0; i < 4; i++)
        state->s[i] = xt_splitmix64(seed + i * XT_GOLDEN_GAMMA);
    state->half = (xt_half){0};
}

/* After an even number of steps, s1 and s1_next are back in their own registers. */
XT_INLINE void fill_from_one_lane(uint64_t s[4], char *out, size_t count, bool uniform) {
    xt_lane lane = xt_lane_from(s);
    for (; count >= 8; count -= 8, out += 64) {
        XT_UNROLL
        for (size_t i = 0; i < 8; i++)
            xt_put_word(xt_lane_next(&lane), out + 8 * i, uniform);
    }
    for (size_t i = 0; i < count; i++)
        xt_put_word(xt_lane_next(&lane), out + 8 * i, uniform);
    xt_lane_save(&lane, s);
}

static void fill(const xt_engine *engine, void *out, size_t count, bool uniform) {
    uint64_t *s = engine->words;
    char *next = out;
    if (count >= XT_BLOCK && xt_kernels.xoshiro_blocks) {
        xt_kernels.xoshiro_blocks(s, next, count / XT_BLOCK, uniform);
        next += 8 * (count - count % XT_BLOCK);
        count %= XT_BLOCK;
    }
    if (uniform)
        fill_from_one_lane(s, next, count, true);
    else
        fill_from_one_lane(s, next, count, false);
}

static void advance(const xt_engine *engine, uint64_t words) {
    uint8_t steps[32] = {0};
    for (int i = 0; i < 8; i++)
        steps[i] = (uint8_t)(words >> 8 * i);
    xt_xoshiro_advance(engine->words, steps);
}

const xt_engine_type xt_xoshiro256_type = {
    .name = "Xoshiro256",
    .word_bits = 64,
    .keeps_half = true,
    .uniform_tail_at = 11,
    .fill = fill,
    .fill_u32 = xt_fill_halves,
    .copy = xt_copy_four_words,
    .assign = xt_assign_four_words,
    .advance = advance,
};
