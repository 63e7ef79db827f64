/* The engines' own integers: below and bit. */
#include "samplers.h"

size_t xt_step_below(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    double uniforms[XT_BLOCK];
    int64_t *values = out, n = (int64_t)draw->range + 1;
    size_t count = xt_min(wanted, XT_BLOCK);
    xt_fill_uniform(engine, uniforms, count);
    for (size_t i = 0; i < count; i++)
        values[i] = xt_below(uniforms[i], n);
    return count;
}

size_t xt_step_bit(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    uint64_t words[XT_BLOCK], *values = out;
    size_t count = xt_min(wanted, XT_BLOCK);
    xt_fill_u64(engine, words, count);
    for (size_t i = 0; i < count; i++)
        values[i] = words[i] >> 63;
    return count;
}
