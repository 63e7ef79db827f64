/* What the two NEON backends share. */
#include <arm_neon.h>

#define VECTOR_BYTES 16
#define TARGET
#include "vector_types.h"

OP vf64 fused(vf64 a, vf64 b, vf64 c) { return vfmaq_f64(c, a, b); }
OP vf64 root(vf64 x) { return vsqrtq_f64(x); }
OP vf64 join_pairs(const double *const *at) { return vld1q_f64(at[0]); }

/* GCC makes two instructions of the intrinsic. */
#define exceeds neon_exceeds
OP vu64 exceeds(vf64 a, vf64 b) {
    vu64 mask;
    __asm__("facgt %0.2d, %1.2d, %2.2d" : "=w"(mask) : "w"(a), "w"(b));
    return mask;
}

/* A fused multiply-add overwrites its addend. Loading the constant each time leaves the vector
 * pipes free, while copying it from a register would use one. */
#define addend(constant) \
    __extension__({ \
        static const vf64 both = {constant, constant}; \
        *(const volatile vf64 *)&both; \
    })

#define shift_in(bits, mask) ((vu64)vsliq_n_u64((uint64x2_t)(mask), (uint64x2_t)(bits), 1))
#define fraction53(n) ((vf64)vcvtq_n_f64_u64((uint64x2_t)(n), 53))
#define exponent_value(bits) ((vf64)vcvtq_n_f64_s64((int64x2_t)(bits), 52))
#define merge_bits(mask, a, b) \
    ((__typeof__(a))vbslq_u32((uint32x4_t)(mask), (uint32x4_t)(a), (uint32x4_t)(b)))

/* GCC's own vectorisation multiplies twice, and multiplication has only one pipe. */
#define lemire_group neon_lemire_group
OP uint32_t lemire_group(const uint32_t *words, uint32_t span, uint64_t low, void *out, bool wide) {
    uint32x4_t smallest = vdupq_n_u32(UINT32_MAX);
    XT_UNROLL_BY(16)
    for (size_t i = 0; i < XT_LEMIRE_GROUP; i += 4) {
        uint32x4_t four = vld1q_u32(words + i);
        uint32x4_t first = (uint32x4_t)vmull_n_u32(vget_low_u32(four), span);
        uint32x4_t second = (uint32x4_t)vmull_high_n_u32(four, span);
        uint32x4_t values = vuzp2q_u32(first, second);
        smallest = vminq_u32(smallest, vuzp1q_u32(first, second));
        if (wide) {
            vst1q_u64((uint64_t *)out + i, vaddw_u32(vdupq_n_u64(low), vget_low_u32(values)));
            vst1q_u64((uint64_t *)out + i + 2, vaddw_high_u32(vdupq_n_u64(low), values));
        } else {
            vst1q_u32((uint32_t *)out + i, vaddq_u32(vdupq_n_u32((uint32_t)low), values));
        }
    }
    return vminvq_u32(smallest);
}
