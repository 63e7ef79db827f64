/* The shifts and scales that finish many distributions. */
#include "distribution.h"

/* Adding -0.0 changes nothing, not even the sign of a zero. */
static const xt_number NO_SHIFT = {.real = -0.0};

XT_INLINE void affine_loop(const xt_number *shifts, size_t shift_stride, const xt_number *scales,
                           size_t scale_stride, double *restrict values, size_t count,
                           xt_dialect dialect) {
    for (size_t i = 0; i < count; i++)
        values[i] = xt_mad(scales[i * scale_stride].real, values[i], shifts[i * shift_stride].real,
                           dialect);
}

/* Each case gets a loop of its own, which the compiler vectorises. */
XT_INLINE void affine_cases(xt_column shift, xt_column scale, double *values, size_t count,
                            xt_dialect dialect) {
    if (shift.stride && scale.stride)
        affine_loop(shift.at, 1, scale.at, 1, values, count, dialect);
    else if (shift.stride)
        affine_loop(shift.at, 1, scale.at, 0, values, count, dialect);
    else if (scale.stride)
        affine_loop(shift.at, 0, scale.at, 1, values, count, dialect);
    else if (xt_fuses(dialect))
        affine_loop(shift.at, 0, scale.at, 0, values, count, dialect);
    else
        xt_kernels.affine(values, count, shift.at->real, scale.at->real);
}

/* Not inlined, so that a single value does not pay for the loops' registers. */
static XT_NOINLINE void affine_many(xt_column shift, xt_column scale, double *values, size_t count,
                                    xt_dialect dialect) {
    XT_BY_FUSING(dialect, affine_cases, shift, scale, values, count);
}

XT_INLINE void affine(xt_column shift, xt_column scale, double *values, size_t count,
                      xt_dialect dialect) {
    if (count == 1)
        affine_loop(shift.at, 0, scale.at, 0, values, 1, dialect);
    else
        affine_many(shift, scale, values, count, dialect);
}

void xt_shift_and_scale(const xt_column *parameters, void *values, size_t count,
                        xt_dialect dialect) {
    affine(parameters[0], parameters[1], values, count, dialect);
}

void xt_scale(const xt_column *parameters, void *values, size_t count, xt_dialect dialect) {
    if (parameters->stride || parameters->at->real != 1)
        affine((xt_column){&NO_SHIFT, 0}, *parameters, values, count, XT_NO_DIALECT);
}

/* float32 is our own addition, and is never fused. */
void xt_shift_and_scale32(const xt_column *parameters, void *out, size_t count,
                          xt_dialect dialect) {
    xt_column shift = parameters[0], scale = parameters[1];
    float *values = out;
    if (!shift.stride && !scale.stride)
        xt_kernels.affine32(values, count, (float)shift.at->real, (float)scale.at->real);
    else
        for (size_t i = 0; i < count; i++)
            values[i] = (float)xt_real(shift, i) + (float)xt_real(scale, i) * values[i];
}

void xt_scale32(const xt_column *parameters, void *values, size_t count, xt_dialect dialect) {
    xt_shift_and_scale32((xt_column[]){{&NO_SHIFT, 0}, *parameters}, values, count, dialect);
}
