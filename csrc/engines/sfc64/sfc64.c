#include "sfc64.h"

typedef struct {
    uint64_t a, b, c, counter;
} sfc64;

XT_INLINE uint64_t step(sfc64 *state) {
    const uint64_t word = state->a + state->b + state->counter++;
    state->a = state->b ^ state->b >> 11;
    state->b = state->c * 9;
    state->c = xt_rotl(state->c, 24) + word;
    return word;
}

uint64_t xt_sfc64_next(uint64_t *words) { return step((sfc64 *)words); }

XT_INLINE void fill_as(const xt_engine *engine, char *out, size_t count, bool uniform) {
    sfc64 state = *(sfc64 *)engine->words;
    XT_UNROLL_BY(4)
    for (size_t i = 0; i < count; i++)
        xt_put_word(step(&state), out + 8 * i, uniform);
    *(sfc64 *)engine->words = state;
}

static void fill(const xt_engine *engine, void *out, size_t count, bool uniform) {
    if (uniform)
        fill_as(engine, out, count, true);
    else
        fill_as(engine, out, count, false);
}

const xt_engine_type xt_sfc64_type = {
    .name = "SFC64",
    .word_bits = 64,
    .keeps_half = true,
    .uniform_tail_at = 11,
    .fill = fill,
    .fill_u32 = xt_fill_halves,
    .copy = xt_copy_four_words,
    .assign = xt_assign_four_words,
};
