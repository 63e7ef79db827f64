/* The engines' own gamma (Marsaglia and Tsang, 2000).
 *
 * Where an attempt starts depends on the attempts before it. So a batch is evaluated on the guess
 * that all go the usual way, and is used as far as the guess held. */
#include "distributions/table.h"

#define ATTEMPT 3 /* uniforms */
#define LONG_BATCH 256
#define SHORT_BATCH 16

/* A reader of uniforms that can show a whole batch at once. */
typedef struct {
    xt_source *source;
    size_t undrawn; /* of the uniforms that the step is certain to use */
    size_t next, end;
    double uniforms[XT_BLOCK + ATTEMPT * LONG_BATCH];
} supply;

/* Makes up to `longest` attempts of `stride` uniforms available, and says how many: none once the
 * step has used what it was certain to. */
static size_t next_batch(supply *from, size_t stride, size_t longest) {
    size_t held = from->end - from->next;
    size_t batch = xt_min((held + from->undrawn + stride - 1) / stride, longest);
    if (held < stride * batch) {
        size_t fresh = xt_max(stride * batch - held, xt_min(from->undrawn, XT_BLOCK));
        memmove(from->uniforms, from->uniforms + from->next, held * sizeof(double));
        xt_take_uniforms(from->source, from->uniforms + held, fresh);
        from->undrawn -= xt_min(fresh, from->undrawn);
        from->next = 0;
        from->end = held + fresh;
    }
    return batch;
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
static size_t fill_large_shape(supply *from, double d, double c, double *out) {
    double results[LONG_BATCH];
    size_t longest = d < 1 ? 48 : d < 1.5 ? 128 : LONG_BATCH; /* small shapes are abandoned more */
    size_t made = 0;
    for (size_t batch; (batch = next_batch(from, ATTEMPT, longest));) {
        evaluate_attempts(from->uniforms + from->next, ATTEMPT, d, c, results, batch);
        size_t used = 0;
        for (; used < batch && results[used] != XT_GAMMA_ABANDONED; used++) {
            out[made] = results[used];
            made += results[used] != XT_GAMMA_REJECTED;
        }
        from->next += ATTEMPT * used + (used < batch ? ATTEMPT - 1 : 0);
    }
    return made;
}

/* Each value has one uniform before its attempts, kept in `leading`, so any failure breaks the
 * batch. The leading uniform then moves up to stand before the next attempt. */
static size_t fill_small_shape(supply *from, double d, double c, double *out, double *leading) {
    enum { STRIDE = 1 + ATTEMPT };
    size_t made = 0;
    for (size_t batch; (batch = next_batch(from, STRIDE, SHORT_BATCH));) {
        const double *uniforms = from->uniforms + from->next;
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
    return made;
}

static size_t step(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    double shape = draw->parameters[0].real, leading[XT_BLOCK / 4];
    double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3.0, c = 1 / sqrt(9 * d);
    supply from;
    from.source = source;
    from.next = from.end = 0;
    from.undrawn =
        xt_min(wanted, shape < 1 ? XT_COUNT(leading) : 4 * XT_BLOCK) * draw->least_bits / 64;
    if (shape >= 1)
        return fill_large_shape(&from, d, c, out);
    size_t made = fill_small_shape(&from, d, c, out, leading);
    /* An infinite exponent would turn ln 1 into NaN. */
    xt_kernels.gamma_shrink(leading, fmin(1 / shape, DBL_MAX), out, made);
    return made;
}

static void prepare(xt_draw *draw, size_t count) {
    double shape = draw->parameters[0].real;
    xt_use_step(draw, step, 64 * (ATTEMPT + (shape < 1)));
    /* Attempts stay three uniforms apart until one is abandoned. At these shapes that is too rare
     * to bring a thread into step, yet common enough to throw it out, so stretches are short. */
    if (shape > 1.5 && shape < 3)
        draw->longest_stretch = shape < 2.4 ? 4096 : 16384;
}

static void finish(const xt_column *parameters, void *values, size_t count) {
    xt_scale(parameters + 1, values, count);
}

const xt_distribution xt_our_gamma = {
    .name = "gamma",
    .signature =
        {{"shape", XT_REQUIRED}, {"scale", XT_REAL(1.0)}, XT_SIZE, XT_NAMED_OUT, XT_NAMED_WORKERS},
    .doc = "Draw gamma numbers with mean `shape * scale`.",
    .parameter_count = 2,
    .limits = {{.low.real = DBL_TRUE_MIN, .high.real = DBL_MAX, .text = "finite and above 0"},
               {.high.real = DBL_MAX, .text = "finite and at least 0"}},
    .prepare = prepare,
    .finish = finish,
};
