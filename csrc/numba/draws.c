/* Single draws for numba's compiled code, from the same words and kernels as Python's. */
#include "fill/fill.h"
#include "numba/api.h"
#include "samplers/ours/below.h"
#include "samplers/ours/table.h"

XT_INLINE double next_uniform(xt_numba_engine *engine) {
    return xt_top53(xt_xoshiro_next(((xt_xoshiro *)engine->state)->s));
}

uint32_t xt_numba_next_u32(xt_numba_engine *engine) {
    xt_engine view = xt_xoshiro_view(engine->state);
    return xt_next_u32(&view);
}

float xt_numba_uniform32(xt_numba_engine *engine) { return xt_top24(xt_numba_next_u32(engine)); }
double xt_numba_phase(xt_numba_engine *engine) {
    return next_uniform(engine) * (2 * XT_PI) - XT_PI;
}

double xt_numba_gaussian(xt_numba_engine *engine) { return xt_one_gaussian(engine->state); }

int xt_numba_below(xt_numba_engine *engine, void *out, int64_t n) {
    if (!xt_within(xt_our_below.limits, (xt_number){.whole = n}))
        return 1;
    *(int64_t *)out = xt_below(next_uniform(engine), n);
    return 0;
}

/* A fill of one value. Adding 0 turns -0.0 into 0.0, as Python's methods do. */
XT_INLINE int draw_from_row(xt_numba_engine *engine, void *out, const xt_distribution *row,
                            const double *parameters, int parameter_count) {
    xt_draw draw;
    xt_start_draw(&draw, row, XT_NO_DIALECT);
    for (int i = 0; i < parameter_count; i++) {
        draw.parameters[i].real = parameters[i] + 0.0;
        if (!xt_within(&row->limits[i], draw.parameters[i]))
            return i + 1;
    }
    xt_prepare_and_fill(&(xt_source){.engine = xt_xoshiro_view(engine->state)}, &draw, out, 1);
    return 0;
}

int xt_numba_complex_gaussian(xt_numba_engine *engine, void *out, double variance) {
    return draw_from_row(engine, out, &xt_our_complex_gaussian, &variance, 1);
}

int xt_numba_gamma(xt_numba_engine *engine, void *out, double shape, double scale) {
    return draw_from_row(engine, out, &xt_our_gamma, (double[]){shape, scale}, 2);
}
