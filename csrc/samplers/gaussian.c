/* The engines' own Gaussians: two uniforms a value, real or complex. */
#include "samplers.h"

static size_t from_pairs(xt_engine *engine, void (*kernel)(const double *, double *, size_t),
                         double *out, size_t wanted) {
    double uniforms[XT_BLOCK];
    size_t count = xt_min(wanted, XT_BLOCK / 2);
    xt_fill_uniform(engine, uniforms, 2 * count);
    kernel(uniforms, out, count);
    return count;
}

size_t xt_step_gaussian(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    return from_pairs(engine, xt_kernels.gaussian, out, wanted);
}

size_t xt_step_complex_gaussian(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    return from_pairs(engine, xt_kernels.complex_gaussian, out, wanted);
}
