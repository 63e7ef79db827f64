#include "xoshiro256.h"
#include "../kernels/kernels.h"

void xt_xoshiro_seed(xt_xoshiro *state, uint64_t seed) {
    for (uint64_t i = 0; i < 4; i++)
        state->s[i] = xt_splitmix64(seed + i * XT_GOLDEN_GAMMA);
    state->half = state->has_half = 0;
}

XT_INLINE void put_next(xt_lane *lane, char *out, bool uniform) {
    uint64_t word = xt_lane_next(lane);
    if (uniform)
        xt_store_scalar(out, xt_top53(word));
    else
        memcpy(out, &word, 8);
}

/* After an even number of steps, s1 and s1_next are back in their own registers. */
XT_INLINE void fill_from_one_lane(uint64_t s[4], char *out, size_t count, bool uniform) {
    xt_lane lane = xt_lane_from(s);
    for (; count >= 8; count -= 8, out += 64) {
        XT_UNROLL
        for (size_t i = 0; i < 8; i++)
            put_next(&lane, out + 8 * i, uniform);
    }
    for (size_t i = 0; i < count; i++)
        put_next(&lane, out + 8 * i, uniform);
    xt_lane_save(&lane, s);
}

void xt_xoshiro_fill(uint64_t s[4], void *out, size_t count, bool uniform) {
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
