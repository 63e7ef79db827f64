/* The engines' own Gaussians: two uniforms a value, real or complex. In single precision they are
 * the same values, rounded. */
#include "table.h"

static size_t step(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer buffer;
    const size_t count = xt_draw_uniform_pairs(source, &buffer, wanted);
    const bool is_complex = draw->distribution->parameter_count;
    (is_complex ? xt_kernels.complex_gaussian : xt_kernels.gaussian)(buffer.words, out, count);
    xt_close_buffer(&buffer);
    return count;
}

static void prepare(xt_draw *draw, size_t count) { xt_use_fixed_step(draw, step, 128); }

XT_INLINE void round_all(const double *restrict wide, float *restrict out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = (float)wide[i];
}

static size_t step32(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer room;
    const size_t most = xt_open_buffer(&room, wanted);
    const size_t made = step(source, draw, room.words, xt_min(wanted, most));
    round_all(room.words, out, made);
    xt_close_buffer(&room);
    return made;
}

static void prepare32(xt_draw *draw, size_t count) { xt_use_fixed_step(draw, step32, 128); }

const xt_distribution xt_our_gaussian = {
    .name = "gaussian",
    .signature = {XT_SIZE, XT_DTYPE_OF_OUT, XT_NAMED_OUT, XT_NAMED_WORKERS},
    .doc = "Draw standard normal numbers, by Box-Muller from exactly two uniforms each.\n\n"
           "In float32 they are the float64 ones, rounded.",
    .prepare = prepare,
    .nanoseconds = 4.5f,
    .float32 =
        &(const xt_distribution){.type = XT_FLOAT32, .prepare = prepare32, .nanoseconds = 4.5f},
};

static void scale_both_parts(const xt_column *variance, void *out, size_t count,
                             xt_dialect dialect) {
    double *parts = out;
    if (!variance->stride)
        xt_scale(&(xt_column){&(xt_number){sqrt(variance->at->real)}, 0}, parts, 2 * count,
                 dialect);
    for (size_t i = 0; variance->stride && i < count; i++) {
        const double scale = sqrt(variance->at[i].real);
        parts[2 * i] *= scale;
        parts[2 * i + 1] *= scale;
    }
}

/* The scale comes before the rounding, so it cannot wait for a finish. */
static size_t step_complex64(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer room;
    const size_t most = xt_open_buffer(&room, 2 * wanted) / 2;
    const size_t made = step(source, draw, room.words, xt_min(wanted, most));
    scale_both_parts(&(xt_column){draw->parameters, 0}, room.words, made, draw->dialect);
    round_all(room.words, out, 2 * made);
    xt_close_buffer(&room);
    return made;
}

static void prepare_complex64(xt_draw *draw, size_t count) {
    xt_use_fixed_step(draw, step_complex64, 128);
}

static void complex64_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *variance,
                             void *out, size_t count) {
    const xt_dialect dialect = draw->dialect;
    double uniforms[2 * XT_CHUNK], parts[2 * XT_CHUNK];
    size_t i = 0;
    do
        uniforms[i] = xt_top53(xt_xoshiro_next(trials[i / 2].s));
    while (++i < 2 * count);
    xt_kernels.complex_gaussian(uniforms, parts, count);
    scale_both_parts(variance, parts, count, dialect);
    round_all(parts, out, 2 * count);
}

#define VARIANCE \
    .parameter_count = 1, .limits = {{.high.real = DBL_MAX, .text = "finite and at least 0"}}, \
    .nanoseconds = 4.5f

static const xt_distribution complex_gaussian64 = {
    VARIANCE,
    .type = XT_COMPLEX64,
    .prepare = prepare_complex64,
    .sampled = XT_FIRST_PARAMETER,
    .each = &(const xt_each){.across = complex64_across},
};

const xt_distribution xt_our_complex_gaussian = {
    VARIANCE,
    .name = "complex_gaussian",
    .signature = {XT_SIZE,
                  XT_DTYPE_OF_OUT,
                  {"variance", XT_REAL(1.0), .passing = XT_BY_NAME},
                  XT_NAMED_OUT,
                  XT_NAMED_WORKERS},
    .doc = "Draw circular complex normal numbers z with E|z|^2 = `variance`, from two uniforms.\n\n"
           "In complex64 they are the complex128 ones, rounded.",
    .type = XT_COMPLEX128,
    .prepare = prepare,
    .finish = scale_both_parts,
    .float32 = &complex_gaussian64,
};
