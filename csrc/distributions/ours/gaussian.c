/* The engines' own Gaussians: two uniforms a value, real or complex. */
#include "distributions/table.h"

static size_t step(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer buffer;
    const size_t count = xt_draw_uniform_pairs(source, &buffer, wanted);
    bool is_complex = draw->distribution->type == XT_COMPLEX128;
    (is_complex ? xt_kernels.complex_gaussian : xt_kernels.gaussian)(buffer.words, out, count);
    xt_close_buffer(&buffer);
    return count;
}

static void prepare(xt_draw *draw, size_t count) { xt_use_fixed_step(draw, step, 128); }

const xt_distribution xt_our_gaussian = {
    .name = "gaussian",
    .signature = {XT_SIZE, XT_NAMED_OUT, XT_NAMED_WORKERS},
    .doc = "Draw standard normal numbers, by Box-Muller from exactly two uniforms each.",
    .prepare = prepare,
    .nanoseconds = 4.5f,
};

static void scale_both_parts(const xt_column *variance, void *values, size_t count) {
    xt_number scale = {.real = sqrt(variance->at->real)};
    xt_scale(&(xt_column){&scale, 0}, values, 2 * count);
}

const xt_distribution xt_our_complex_gaussian = {
    .name = "complex_gaussian",
    .signature = {XT_SIZE,
                  {"variance", XT_REAL(1.0), .passing = XT_BY_NAME},
                  XT_NAMED_OUT,
                  XT_NAMED_WORKERS},
    .doc = "Draw circular complex normal numbers z with E|z|^2 = `variance`, from two uniforms.",
    .type = XT_COMPLEX128,
    .parameter_count = 1,
    .limits = {{.high.real = DBL_MAX, .text = "finite and at least 0"}},
    .prepare = prepare,
    .nanoseconds = 4.5f,
    .finish = scale_both_parts,
};
