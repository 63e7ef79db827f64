/* Single draws for numba's compiled code, from the same words and kernels as Python's. */
#include "fill/our_draws.h"
#include "numba/api.h"

XT_INLINE xt_engine view_of(xt_numba_engine *engine) { return xt_xoshiro_view(engine->state); }

uint32_t xt_numba_next_u32(xt_numba_engine *engine) {
    xt_engine view = view_of(engine);
    return xt_next_u32(&view);
}

float xt_numba_uniform32(xt_numba_engine *engine) { return xt_top24(xt_numba_next_u32(engine)); }
double xt_numba_phase(xt_numba_engine *engine) { return xt_one_phase(view_of(engine)); }
double xt_numba_gaussian(xt_numba_engine *engine) { return xt_one_gaussian(engine->state); }

int xt_numba_below(xt_numba_engine *engine, void *out, int64_t n) {
    return xt_one_below(view_of(engine), n, out);
}

int xt_numba_complex_gaussian(xt_numba_engine *engine, void *out, double variance) {
    const xt_number given[XT_MOST_PARAMETERS] = {{.real = variance}};
    return xt_fill_ours(&xt_our_complex_gaussian, view_of(engine), given, out, 1);
}

int xt_numba_gamma(xt_numba_engine *engine, void *out, double shape, double scale) {
    const xt_number given[XT_MOST_PARAMETERS] = {{.real = shape}, {.real = scale}};
    return xt_fill_ours(&xt_our_gamma, view_of(engine), given, out, 1);
}
