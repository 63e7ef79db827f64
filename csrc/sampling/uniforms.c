/* The uniforms that many distributions only finish. */
#include "distribution.h"

static size_t step_uniform(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    size_t count = xt_min(wanted, XT_LONG_STEP);
    xt_take_uniforms(source, out, count);
    return count;
}

void xt_prepare_uniform(xt_draw *draw, size_t count) { xt_use_fixed_step(draw, step_uniform, 64); }

static size_t step_uniform32(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer buffer;
    const size_t count = xt_draw_ahead(source, &buffer, wanted, XT_HALF_WORDS);
    xt_kernels.top24(buffer.words, out, count);
    xt_close_buffer(&buffer);
    return count;
}

void xt_prepare_uniform32(xt_draw *draw, size_t count) {
    xt_use_fixed_step(draw, step_uniform32, 32);
    draw->half_words = true;
}
