/* The engines' own gamma (Marsaglia and Tsang, 2000).
 *
 * Where an attempt starts depends on the attempts before it. So a batch is evaluated on the guess
 * that all go the usual way, and is used as far as the guess held. */
#include "table.h"

#define ATTEMPT 3 /* uniforms */
#define LONG_BATCH 256
#define SHORT_BATCH 16

typedef struct {
    xt_reader from;
    size_t undrawn; /* of the uniforms that the step is certain to use */
    size_t room;
    xt_buffer buffer;
} attempts;

XT_INLINE double *next_uniforms(const attempts *ahead) { return (double *)ahead->from.next; }

XT_INLINE void use_uniforms(attempts *ahead, size_t count) {
    assert(count <= xt_uniforms_ahead(&ahead->from));
    ahead->from.next += count * sizeof(double);
}

/* Makes up to `longest` attempts of `stride` uniforms available, and says how many: none once the
 * step has used what it was certain to. */
XT_INLINE size_t next_batch(attempts *ahead, size_t stride, size_t longest) {
    const size_t held = xt_uniforms_ahead(&ahead->from);
    if (held >= stride && ahead->undrawn)
        return xt_min(held / stride, longest);
    longest = xt_min(longest, (ahead->room + stride) / stride);
    const size_t batch = xt_min((held + ahead->undrawn + stride - 1) / stride, longest);
    if (held < stride * batch) {
        const size_t fresh = xt_max(stride * batch - held, xt_min(ahead->undrawn, ahead->room));
        xt_draw_more_uniforms(&ahead->from, &ahead->buffer, fresh);
        ahead->undrawn -= xt_min(fresh, ahead->undrawn);
    }
    return batch;
}

/* Attempt i takes the three uniforms from i stride on. The cheap test decides nine in ten. */
static void evaluate_attempts(const double *uniforms, size_t stride, double d, double c,
                              double *out, size_t count) {
    double pairs[2 * LONG_BATCH], thirds[LONG_BATCH], gaussians[LONG_BATCH], *decided = pairs;
    uint16_t places[LONG_BATCH];
    size_t undecided = 0, i = 0;
    assert(count >= 1 && count <= LONG_BATCH);
    do {
        memcpy(pairs + 2 * i, uniforms + stride * i, 2 * sizeof(double));
        thirds[i] = uniforms[stride * i + 2];
    } while (++i < count);
    xt_kernels.gaussian(pairs, gaussians, count);
    xt_kernels.gamma_squeeze(gaussians, thirds, d, c, out, count);
    for (i = 0; i < count; i++) {
        places[undecided] = (uint16_t)i;
        undecided += out[i] == XT_GAMMA_UNDECIDED;
    }
    for (i = 0; i < undecided; i++) {
        gaussians[i] = gaussians[places[i]];
        thirds[i] = thirds[places[i]];
    }
    xt_kernels.gamma_exact_test(gaussians, thirds, d, c, decided, undecided);
    for (i = 0; i < undecided; i++)
        out[places[i]] = decided[i];
}

/* A rejection keeps the attempts three uniforms apart; only an abandoned one breaks the batch. */
static size_t fill_large_shape(attempts *ahead, double d, double c, double *out) {
    double results[LONG_BATCH];
    size_t longest = d < 1 ? 48 : d < 1.5 ? 128 : LONG_BATCH; /* small shapes are abandoned more */
    size_t made = 0;
    for (size_t batch; (batch = next_batch(ahead, ATTEMPT, longest));) {
        evaluate_attempts(next_uniforms(ahead), ATTEMPT, d, c, results, batch);
        size_t used = 0;
        for (; used < batch && results[used] != XT_GAMMA_ABANDONED; used++) {
            out[made] = results[used];
            made += results[used] != XT_GAMMA_REJECTED;
        }
        use_uniforms(ahead, ATTEMPT * used + (used < batch ? ATTEMPT - 1 : 0));
    }
    return made;
}

/* Each value has one uniform before its attempts, kept in `leading`, so any failure breaks the
 * batch. The leading uniform then moves up to stand before the next attempt. */
static size_t fill_small_shape(attempts *ahead, double d, double c, double exponent, double *out) {
    enum { STRIDE = 1 + ATTEMPT };
    double leading[LONG_BATCH + SHORT_BATCH];
    size_t made = 0, shrunk = 0;
    for (size_t batch; (batch = next_batch(ahead, STRIDE, SHORT_BATCH));) {
        const double *uniforms = next_uniforms(ahead);
        evaluate_attempts(uniforms + 1, STRIDE, d, c, out + made, batch);
        size_t used = 0;
        for (; used < batch && out[made] >= 0; used++)
            leading[made++ - shrunk] = uniforms[STRIDE * used];
        use_uniforms(ahead, STRIDE * used);
        if (used < batch) {
            use_uniforms(ahead, out[made] == XT_GAMMA_ABANDONED ? ATTEMPT - 1 : ATTEMPT);
            *next_uniforms(ahead) = uniforms[STRIDE * used];
        }
        if (made - shrunk > LONG_BATCH) {
            xt_kernels.gamma_shrink(leading, exponent, out + shrunk, made - shrunk);
            shrunk = made;
        }
    }
    xt_kernels.gamma_shrink(leading, exponent, out + shrunk, made - shrunk);
    return made;
}

static size_t step(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    double shape = draw->parameters[0].real;
    double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3.0, c = 1 / sqrt(9 * d);
    attempts ahead;
    ahead.undrawn = xt_min(wanted, shape < 1 ? XT_BLOCK : 4 * XT_BLOCK) * draw->least_bits / 64;
    ahead.room = xt_open_buffer(&ahead.buffer, ahead.undrawn);
    ahead.from = xt_read_singly(source);
    ahead.from.next = ahead.from.end = ahead.buffer.words;
    /* An infinite exponent would turn ln 1 into NaN. */
    const size_t made = shape >= 1 ? fill_large_shape(&ahead, d, c, out)
                                   : fill_small_shape(&ahead, d, c, fmin(1 / shape, DBL_MAX), out);
    xt_stop_reading(&ahead.from, &ahead.buffer);
    return made;
}

XT_INLINE double next_uniform(xt_xoshiro *trial) { return xt_top53(xt_xoshiro_next(trial->s)); }

/* The verdict of the kernels, for one attempt. Returns the value, or a negative number. */
XT_INLINE double judge_attempt(xt_xoshiro *trial, double shape, double g) {
    const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3.0, c = 1 / sqrt(9 * d),
                 t = 1.0 + c * g;
    if (t <= 0)
        return XT_GAMMA_ABANDONED;
    const double u = next_uniform(trial);
    double value = d * (t * t * t);
    if (!(1.0 - u < 1.0 - 0.0331 * g * g * g * g))
        xt_kernels.gamma_exact_test(&g, &u, d, c, &value, 1);
    return value;
}

/* Each round makes the Gaussians of all the trials that still need one, in vectors. */
static void across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *shapes, void *out,
                   size_t count) {
    double leading[XT_CHUNK], pairs[2 * XT_CHUNK], gaussians[XT_CHUNK], *values = out;
    uint8_t open[XT_CHUNK];
    for (size_t i = 0; i < count; i++) {
        leading[i] = xt_real(*shapes, i) < 1 ? next_uniform(&trials[i]) : 0;
        open[i] = (uint8_t)i;
    }
    for (size_t left = count, failed; left; left = failed) {
        for (size_t k = 0; k < 2 * left; k++)
            pairs[k] = next_uniform(&trials[open[k / 2]]);
        xt_kernels.gaussian(pairs, gaussians, left);
        for (size_t k = failed = 0; k < left; k++) {
            const size_t i = open[failed] = open[k];
            failed +=
                (values[i] = judge_attempt(&trials[i], xt_real(*shapes, i), gaussians[k])) < 0;
        }
    }
    const size_t run = shapes->stride ? 1 : count;
    for (size_t i = 0; i < count; i += run)
        if (xt_real(*shapes, i) < 1)
            xt_kernels.gamma_shrink(leading + i, fmin(1 / xt_real(*shapes, i), DBL_MAX), values + i,
                                    run);
}

static void prepare(xt_draw *draw, size_t count) {
    double shape = draw->parameters[0].real;
    xt_use_step(draw, step, 64 * (ATTEMPT + (shape < 1)));
}

static bool adjust_sharing(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    const double shape = draw->parameters[0].real;
    /* Attempts stay three uniforms apart until one is abandoned. At these shapes that is too rare
     * to bring a thread into step, yet common enough to throw it out, so stretches are short. */
    if (shape > 1.5 && shape < 3) {
        plan->longest_stretch = shape < 2.4 ? 4096 : 16384;
        plan->lead_in = 64;
    }
    return true;
}

static void finish(const xt_column *parameters, void *values, size_t count, xt_dialect dialect) {
    xt_scale(parameters + 1, values, count, dialect);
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
    .sampled = XT_FIRST_PARAMETER,
    .each = &(const xt_each){.across = across},
    .nanoseconds = 9,
    .lead_in = 1024,
    .adjust_sharing = adjust_sharing,
};
