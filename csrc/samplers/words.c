/* Words, bytes and uniforms. */
#include "samplers.h"

/* Draws that go straight to the output take long steps, so that prefetching seldom restarts. */
#define LONG_STEP (64 * XT_BLOCK)

size_t xt_step_u32(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    size_t count = xt_min(wanted, 2 * LONG_STEP + engine->xoshiro.has_half);
    xt_fill_u32(engine, out, count);
    return count;
}

size_t xt_step_u64(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    size_t count = xt_min(wanted, LONG_STEP);
    xt_fill_u64(engine, out, count);
    return count;
}

size_t xt_step_uniform(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    size_t count = xt_min(wanted, LONG_STEP);
    xt_fill_uniform(engine, out, count);
    return count;
}

size_t xt_step_uniform32(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    uint32_t words[2 * XT_BLOCK + 1];
    size_t count = xt_min(wanted, 2 * XT_BLOCK + engine->xoshiro.has_half);
    xt_fill_u32(engine, words, count);
    xt_kernels.top24(words, out, count);
    return count;
}

static void fill_little_endian(xt_engine *engine, uint8_t *out, size_t words, size_t word_size) {
    (word_size == 4 ? xt_fill_u32 : xt_fill_u64)(engine, out, words);
    for (; xt_big_endian() && words--; out += word_size)
        for (size_t i = 0; i < word_size / 2; i++) {
            uint8_t byte = out[i];
            out[i] = out[word_size - 1 - i];
            out[word_size - 1 - i] = byte;
        }
}

static size_t step_bytes(xt_engine *engine, void *out, size_t wanted, size_t word_size) {
    size_t words = xt_min(wanted, 8 * LONG_STEP) / word_size;
    if (words) {
        fill_little_endian(engine, out, words, word_size);
        return words * word_size;
    }
    uint8_t last[8];
    fill_little_endian(engine, last, 1, word_size);
    memcpy(out, last, wanted);
    return wanted;
}

size_t xt_step_bytes(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    return step_bytes(engine, out, wanted, engine->mt ? 4 : 8);
}

size_t xt_step_u32_bytes(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    return step_bytes(engine, out, wanted, 4);
}
