/* The element types of a tensor, and PyTorch's conversions to its two 16-bit floats. */
#ifndef XT_TORCH_DTYPES_H
#define XT_TORCH_DTYPES_H
#include "sampling/distribution.h"

/* In the order of _hosts/torch/library.py. */
typedef enum {
    XT_T_FLOAT32,
    XT_T_FLOAT64,
    XT_T_BFLOAT16,
    XT_T_FLOAT16,
    XT_T_BOOL,
    XT_T_UINT8,
    XT_T_INT8,
    XT_T_INT16,
    XT_T_INT32,
    XT_T_INT64,
    XT_T_UINT16, /* PyTorch draws only ranges of integers in this and the next two */
    XT_T_UINT32,
    XT_T_UINT64,
    XT_T_DTYPES
} xt_dtype;

XT_INLINE size_t xt_size_of(xt_dtype dtype) {
    static const uint8_t SIZES[XT_T_DTYPES] = {4, 8, 2, 2, 1, 1, 1, 2, 4, 8, 2, 4, 8};
    return SIZES[dtype];
}

XT_INLINE bool xt_is_floating(xt_dtype dtype) { return dtype <= XT_T_FLOAT16; }
XT_INLINE bool xt_is_half(xt_dtype dtype) {
    return dtype == XT_T_BFLOAT16 || dtype == XT_T_FLOAT16;
}

/* These round to nearest, with ties to even. They do not take NaN. */
XT_INLINE uint16_t xt_to_bfloat16(float x) {
    const uint32_t bits = (xt_single){x}.bits;
    return (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

XT_INLINE uint16_t xt_to_float16(float x) {
#if defined(__aarch64__) && defined(XT_GNU_C)
    return (union {
               __fp16 real;
               uint16_t bits;
           }){(__fp16)x}
        .bits;
#else
    const uint32_t bits = (xt_single){x}.bits, size = bits & 0x7FFFFFFF;
    /* The last place of 0.5f is that of a subnormal float16, so the addition does the rounding. */
    const uint32_t subnormal = (xt_single){fabsf(x) + 0.5f}.bits - 0x3F000000;
    const uint32_t normal = (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13;
    const uint32_t finite = size < 0x38800000 ? subnormal : normal;
    return (uint16_t)((bits >> 16 & 0x8000) | (finite < 0x7C00 ? finite : 0x7C00));
#endif
}

XT_INLINE uint16_t xt_to_half(xt_dtype dtype, float x) {
    return dtype == XT_T_BFLOAT16 ? xt_to_bfloat16(x) : xt_to_float16(x);
}

/* NaN and infinity come out as 65536 or more. */
XT_INLINE float xt_from_half(xt_dtype dtype, uint16_t half) {
    if (dtype == XT_T_BFLOAT16)
        return (xt_single){.bits = (uint32_t)half << 16}.real;
    const uint32_t size = half & 0x7FFFu;
    const float value = size < 0x400 ? (float)(int32_t)size * 0x1p-24f
                                     : (xt_single){.bits = (size << 13) + 0x38000000}.real;
    return half >> 15 ? -value : value;
}

/* Reads any floating dtype but float64. */
XT_INLINE float xt_float_at(xt_dtype dtype, const void *values, size_t i) {
    return dtype == XT_T_FLOAT32 ? ((const float *)values)[i]
                                 : xt_from_half(dtype, ((const uint16_t *)values)[i]);
}

/* The float through which a double reaches the dtype. On Arm, PyTorch rounds a double to float16 in
 * one go. A float that is rounded to odd gives the same. */
XT_INLINE float xt_narrowed(xt_dtype dtype, double x) {
    xt_single nearest = {(float)x};
#ifdef __aarch64__
    if (dtype == XT_T_FLOAT16 && nearest.real != x)
        nearest.bits = (nearest.bits - (fabs(nearest.real) > fabs(x))) | 1;
#endif
    return nearest.real;
}

/* Writes floats as any floating dtype but float64. */
XT_INLINE void xt_store_floats(xt_dtype dtype, const float *restrict values, void *restrict out,
                               size_t count) {
    if (dtype == XT_T_FLOAT32)
        memcpy(out, values, count * sizeof *values);
    else if (dtype == XT_T_BFLOAT16)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)out)[i] = xt_to_bfloat16(values[i]);
    else
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)out)[i] = xt_to_float16(values[i]);
}

#endif
