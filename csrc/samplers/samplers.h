/* Distributions, each written once for both engines.
 *
 * A sampler is a step: it makes some of the `wanted` values in a short time and says how many,
 * which may be none if it rejected every word. It draws words in bulk, but only words that those
 * values are certain to need, so the engine always stands exactly after the last word used. */
#ifndef XT_SAMPLERS_H
#define XT_SAMPLERS_H
#include "../engines/engine.h"
#include "../kernels/kernels.h"

/* A load may have to wait until the address of every earlier store is known. So a loop whose stores
 * depend on rejections reads this many inputs before it writes any. */
#define XT_READ_AHEAD 8

typedef size_t xt_sampler_step(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted);

xt_sampler_step xt_step_u32, xt_step_u64, xt_step_bytes, xt_step_u32_bytes, xt_step_uniform,
    xt_step_uniform32, xt_step_below, xt_step_bit, xt_step_gaussian, xt_step_complex_gaussian,
    xt_step_gamma, xt_step_shuffle, xt_step_ziggurat_normal, xt_step_ziggurat_normal32,
    xt_step_ziggurat_exponential, xt_step_ziggurat_exponential32, xt_step_ziggurat_gamma,
    xt_step_ziggurat_gamma32, xt_step_polar_normal, xt_step_integer, xt_step_bool;

/* One step of the draw's sampler, followed by its shift and scale. */
xt_sampler_step xt_step;

XT_INLINE void xt_fill(xt_engine *engine, const xt_draw *draw, void *out, size_t count) {
    for (size_t made = 0; made < count;)
        made += xt_step(engine, draw, (char *)out + made * draw->value_size, count - made);
}

XT_INLINE xt_draw xt_plain_draw(xt_sampler sampler, size_t value_size) {
    return (xt_draw){.sampler = sampler, .value_size = value_size, .shift = -0.0, .scale = 1.0};
}

XT_INLINE bool xt_is_affine(const xt_draw *draw) {
    const double unshifted = -0.0;
    return draw->scale != 1.0 || memcmp(&draw->shift, &unshifted, sizeof unshifted) != 0;
}

/* min(floor(u n), n - 1) for n <= 2^32. The product of a u below 1 never rounds up to n. */
XT_INLINE int64_t xt_below(double u, int64_t n) { return (int64_t)(u * (double)n); }

/* How a Fisher-Yates shuffle picks a partner from 0 to i for item i. */
typedef enum {
    XT_PARTNER_BELOW,    /* ours: below(i + 1) */
    XT_PARTNER_LOW_BITS, /* NumPy's: the low bits of a word, redrawn while too large */
    XT_PARTNER_TOP_BITS  /* CPython's: the top bits of a word, likewise */
} xt_partner_rule;

#define XT_MOST_PARTNERS 1024

/* The partners of items last, last - 1, ..., last - count + 1, where count <= last. The top-bits
 * rule needs last < 2^32 - 1. */
void xt_pick_partners(xt_engine *engine, xt_partner_rule rule, uint32_t last, uint32_t *partners,
                      size_t count);

#endif
