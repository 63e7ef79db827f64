#include "samplers.h"

static xt_sampler_step *const STEPS[] = {
    [XT_U32] = xt_step_u32,
    [XT_U64] = xt_step_u64,
    [XT_BYTES] = xt_step_bytes,
    [XT_UNIFORM] = xt_step_uniform,
    [XT_UNIFORM32] = xt_step_uniform32,
    [XT_GAUSSIAN] = xt_step_gaussian,
    [XT_COMPLEX_GAUSSIAN] = xt_step_complex_gaussian,
    [XT_GAMMA] = xt_step_gamma,
    [XT_BELOW] = xt_step_below,
    [XT_BIT] = xt_step_bit,
    [XT_SHUFFLE] = xt_step_shuffle,
    [XT_U32_BYTES] = xt_step_u32_bytes,
    [XT_ZIGGURAT_NORMAL] = xt_step_ziggurat_normal,
    [XT_ZIGGURAT_NORMAL32] = xt_step_ziggurat_normal32,
    [XT_ZIGGURAT_EXPONENTIAL] = xt_step_ziggurat_exponential,
    [XT_ZIGGURAT_EXPONENTIAL32] = xt_step_ziggurat_exponential32,
    [XT_ZIGGURAT_GAMMA] = xt_step_ziggurat_gamma,
    [XT_ZIGGURAT_GAMMA32] = xt_step_ziggurat_gamma32,
    [XT_POLAR_NORMAL] = xt_step_polar_normal,
    [XT_LEMIRE_INTEGER] = xt_step_integer,
    [XT_MASKED_INTEGER] = xt_step_integer,
    [XT_BOOL] = xt_step_bool,
    [XT_MASKED_SHUFFLE] = xt_step_shuffle,
};

size_t xt_step(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    if (!xt_is_affine(draw))
        return STEPS[draw->sampler](engine, draw, out, wanted);
    /* Few enough values to be still in the cache for the second pass. */
    size_t made = STEPS[draw->sampler](engine, draw, out, xt_min(wanted, 8 * XT_BLOCK));
    if (draw->value_size == sizeof(float))
        xt_kernels.affine32(out, made, (float)draw->shift, (float)draw->scale);
    else
        xt_kernels.affine(out, made * draw->value_size / sizeof(double), draw->shift, draw->scale);
    return made;
}

void xt_fill_rows(xt_engine *engines, size_t rows, const xt_draw *draw, char *out,
                  size_t row_stride, size_t count) {
    for (size_t row = 0; row < rows; row++)
        xt_fill(&engines[row], draw, out + row * row_stride, count);
}
