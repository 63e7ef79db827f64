/* The engines' own gamma (Marsaglia and Tsang, 2000).
 *
 * Where an attempt starts depends on the attempts before it. So a batch is evaluated on the guess
 * that all go the usual way, and is used as far as the guess held. */
#include "samplers.h"
#include <float.h>
#include <math.h>

#define ATTEMPT 3 /* uniforms */
#define LONG_BATCH 256
#define SHORT_BATCH 16

typedef struct {
    xt_engine *engine;
    size_t next, end;
    double uniforms[XT_BLOCK + ATTEMPT * LONG_BATCH];
} supply;

/* Makes `needed` uniforms available, and more of the `certain` ones that will be used. */
static const double *peek(supply *from, size_t needed, size_t certain) {
    size_t held = from->end - from->next;
    if (held < needed) {
        size_t fresh = xt_min(certain - held, XT_BLOCK);
        memmove(from->uniforms, from->uniforms + from->next, held * sizeof(double));
        xt_fill_uniform(from->engine, from->uniforms + held, fresh);
        from->next = 0;
        from->end = held + fresh;
    }
    return from->uniforms + from->next;
}

/* Attempt i takes the three uniforms from i stride on. The cheap test settles nine in ten. */
static void evaluate_attempts(const double *uniforms, size_t stride, double d, double c,
                              double *out, size_t count) {
    double pairs[2 * LONG_BATCH], thirds[LONG_BATCH], gaussians[LONG_BATCH], *settled = pairs;
    size_t places[LONG_BATCH], unsettled = 0, i = 0;
    do {
        memcpy(pairs + 2 * i, uniforms + stride * i, 2 * sizeof(double));
        thirds[i] = uniforms[stride * i + 2];
    } while (++i < count);
    xt_kernels.gaussian(pairs, gaussians, count);
    xt_kernels.gamma_squeeze(gaussians, thirds, d, c, out, count);
    for (i = 0; i < count; i++) {
        places[unsettled] = i;
        unsettled += out[i] == XT_GAMMA_UNSETTLED;
    }
    for (i = 0; i < unsettled; i++) {
        gaussians[i] = gaussians[places[i]];
        thirds[i] = thirds[places[i]];
    }
    xt_kernels.gamma_settle(gaussians, thirds, d, c, settled, unsettled);
    for (i = 0; i < unsettled; i++)
        out[places[i]] = settled[i];
}

/* A rejection keeps the attempts three uniforms apart; only an abandoned one breaks the batch. */
static void fill_large_shape(supply *from, double d, double c, double *out, size_t count) {
    double results[LONG_BATCH];
    size_t longest = d < 1 ? 48 : d < 1.5 ? 128 : LONG_BATCH; /* small shapes are abandoned more */
    for (size_t made = 0; made < count;) {
        size_t batch = xt_min(count - made, longest);
        const double *uniforms = peek(from, ATTEMPT * batch, ATTEMPT * (count - made));
        evaluate_attempts(uniforms, ATTEMPT, d, c, results, batch);
        size_t used = 0;
        for (; used < batch && results[used] != XT_GAMMA_ABANDONED; used++) {
            out[made] = results[used];
            made += results[used] != XT_GAMMA_REJECTED;
        }
        from->next += ATTEMPT * used + (used < batch ? ATTEMPT - 1 : 0);
    }
}

/* Each value has one uniform before its attempts, kept in `leading`, so any failure breaks the
 * batch. The leading uniform then moves up to stand before the next attempt. */
static void fill_small_shape(supply *from, double d, double c, double *out, double *leading,
                             size_t count) {
    enum { STRIDE = 1 + ATTEMPT };
    for (size_t made = 0; made < count;) {
        size_t batch = xt_min(count - made, SHORT_BATCH);
        const double *uniforms = peek(from, STRIDE * batch, STRIDE * (count - made));
        evaluate_attempts(uniforms + 1, STRIDE, d, c, out + made, batch);
        size_t used = 0;
        for (; used < batch && out[made] >= 0; used++)
            leading[made++] = uniforms[STRIDE * used];
        from->next += STRIDE * used;
        if (used < batch) {
            from->next += out[made] == XT_GAMMA_ABANDONED ? ATTEMPT - 1 : ATTEMPT;
            from->uniforms[from->next] = uniforms[STRIDE * used];
        }
    }
}

size_t xt_step_gamma(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    supply from;
    from.engine = engine;
    from.next = from.end = 0;
    double shape = draw->shape;
    double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3.0, c = 1 / sqrt(9 * d);
    if (shape >= 1) {
        size_t count = xt_min(wanted, 4 * XT_BLOCK);
        fill_large_shape(&from, d, c, out, count);
        return count;
    }
    double leading[XT_BLOCK / 4];
    size_t count = xt_min(wanted, XT_COUNT(leading));
    fill_small_shape(&from, d, c, out, leading, count);
    /* An infinite exponent would turn ln 1 into NaN. */
    xt_kernels.gamma_shrink(leading, fmin(1 / shape, DBL_MAX), out, count);
    return count;
}
