#include "engine.h"
#include "../kernels/kernels.h"

/* Below this count, single draws cost less than setting up a loop. */
#define FEW 4

static void fill_xoshiro_halves(xt_xoshiro *state, char *out, size_t count) {
    if (count && state->has_half) {
        uint32_t half = xt_xoshiro_next_u32(state);
        memcpy(out, &half, 4);
        out += 4;
        count--;
    }
    if (count >= 2)
        xt_xoshiro_fill(state->s, out, count / 2, false);
    for (size_t i = 0; xt_big_endian() && i < count / 2; i++) {
        uint64_t word;
        memcpy(&word, out + 8 * i, 8);
        word = xt_rotl(word, 32);
        memcpy(out + 8 * i, &word, 8);
    }
    if (count % 2) {
        uint32_t half = xt_xoshiro_next_u32(state);
        memcpy(out + 4 * (count - 1), &half, 4);
    }
}

void xt_fill_u32(xt_engine *engine, void *out, size_t count) {
    if (engine->mt)
        xt_mt_fill(engine->mt, out, count);
    else
        fill_xoshiro_halves(&engine->xoshiro, out, count);
}

void xt_fill_u64(xt_engine *engine, void *out, size_t count) {
    if (count < FEW) {
        for (size_t i = 0; i < count; i++) {
            uint64_t word = xt_next_u64(engine);
            memcpy((char *)out + 8 * i, &word, 8);
        }
    } else if (engine->mt) {
        xt_mt_fill_pairs(engine->mt, out, count, false);
    } else {
        xt_xoshiro_fill(engine->xoshiro.s, out, count, false);
    }
}

void xt_fill_uniform(xt_engine *engine, double *out, size_t count) {
    if (count < FEW) {
        for (size_t i = 0; i < count; i++)
            out[i] = xt_next_uniform(engine);
    } else if (engine->mt) {
        xt_mt_fill_pairs(engine->mt, out, count, true);
    } else {
        xt_xoshiro_fill(engine->xoshiro.s, out, count, true);
    }
}
