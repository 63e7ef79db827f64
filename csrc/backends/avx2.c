/* AVX2 with fused multiply-add. */
#include "backends.h"
#ifdef XT_X86
#include "x86.h"

#define VECTOR_BYTES 32
#define SCALAR_LANES 0
#define TARGET __attribute__((target("avx2,fma")))
#include "vector_types.h"

OP vf64 fused(vf64 a, vf64 b, vf64 c) { return _mm256_fmadd_pd(a, b, c); }
OP vf64 root(vf64 x) { return _mm256_sqrt_pd(x); }
OP vf64 join_pairs(const double *const *at) { return LOAD_TWO_PAIRS(at[0], at[2]); }

#define if_less(a, b, then, otherwise) _mm256_blendv_pd(otherwise, then, (vf64)((a) < (b)))
#define swap_halves(x) ((vu64)_mm256_shuffle_epi32((__m256i)(x), 0xB1))
/* The low bits of n pick 0 or b from a table. */
#define xor_if_odd(a, b, n) \
    ((a) ^ (vu32)_mm256_permutevar_ps((__m256)((vu64)(b) << 32), (__m256i)(n)))

/* AVX2 cannot convert 64-bit integers. The top 52 bits make a number in [1, 2), and the next bit
 * picks whether to subtract 1 or the double just below it. */
#define top53 avx2_top53
OP vf64 top53(vu64 words) {
    const vf64 ones = {1, 1 - 0x1p-53, 1, 1 - 0x1p-53};
    return (vf64)(words >> 12 | UINT64_C(0x3FF0000000000000)) -
           _mm256_permutevar_pd(ones, (__m256i)(words >> 10));
}

/* Each word's bits go into a double whose last place has their weight. Both sums are exact. */
#define res53 avx2_res53
OP vf64 res53(vu64 pairs) {
    vf64 first = (vf64)((pairs & 0xFFFFFFE0) | UINT64_C(0x4130000000000000)); /* 2^20 + ... */
    vf64 second = (vf64)(pairs >> 38 | UINT64_C(0x3FE0000000000000));         /* 1/2 + ... */
    return first - (0x1p20 + 0.5) + second;
}

#define LOAD_WIDENED(words) _mm256_cvtepu32_epi64(_mm_loadu_si128((const void *)(words)))
#define MULTIPLY_LOW_HALVES(a, b) ((vu64)_mm256_mul_epu32((__m256i)(a), (__m256i)(b)))
#define MIN_U32(a, b) ((vu32)_mm256_min_epu32((__m256i)(a), (__m256i)(b)))
#define JOIN_HALVES(low, high) ((vu32)_mm256_blend_epi32((__m256i)(low), (__m256i)(high), 0xAA))
#define FOLD_TO_128_BITS(x) min_of_halves((__m256i)(x))
#include "x86_lemire.h"

#include "vector_kernels.h"

const xt_kernel_table xt_avx2 = {.name = "avx2", .has_avx2 = true, VECTOR_KERNELS};
#endif
