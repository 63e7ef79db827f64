/* What the two NEON backends share. */
#include <arm_neon.h>

#define VECTOR_BYTES 16
#define TARGET
#include "../kernels/vector_types.h"

OP vf64 fused(vf64 a, vf64 b, vf64 c) { return vfmaq_f64(c, a, b); }
OP vf64 root(vf64 x) { return vsqrtq_f64(x); }

#define fraction53(n) ((vf64)vcvtq_n_f64_u64((uint64x2_t)(n), 53))
#define merge_bits(mask, a, b) \
    ((__typeof__(a))vbslq_u32((uint32x4_t)(mask), (uint32x4_t)(a), (uint32x4_t)(b)))
