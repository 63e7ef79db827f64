/* AVX-512 F and DQ. Compilers find its rotations and three-input logic in the plain operators. */
#include "backends.h"
#ifdef XT_X86
#include "x86.h"

#define VECTOR_BYTES 64
#define SCALAR_LANES 0
#define TARGET __attribute__((target("avx2,fma,avx512f,avx512dq")))
#include "vector_types.h"

OP vf64 fused(vf64 a, vf64 b, vf64 c) { return _mm512_fmadd_pd(a, b, c); }
OP vf64 root(vf64 x) { return _mm512_sqrt_pd(x); }
OP vf64 join_pairs(const double *const *at) {
    return _mm512_insertf64x4(_mm512_castpd256_pd512(LOAD_TWO_PAIRS(at[0], at[2])),
                              LOAD_TWO_PAIRS(at[4], at[6]), 1);
}

#define if_less(a, b, then, otherwise) \
    _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, _CMP_LT_OQ), otherwise, then)
#define swap_halves(x) ((vu64)_mm512_shuffle_epi32((__m512i)(x), _MM_PERM_CDAB))
/* The low bits of n pick 0 or b from a table. */
#define xor_if_odd(a, b, n) \
    ((a) ^ (vu32)_mm512_permutevar_ps((__m512)((vu64)(b) << 32), (__m512i)(n)))

#define LOAD_WIDENED(words) _mm512_cvtepu32_epi64(_mm256_loadu_si256((const void *)(words)))
#define MULTIPLY_LOW_HALVES(a, b) ((vu64)_mm512_mul_epu32((__m512i)(a), (__m512i)(b)))
#define MIN_U32(a, b) ((vu32)_mm512_min_epu32((__m512i)(a), (__m512i)(b)))
#define JOIN_HALVES(low, high) \
    ((vu32)_mm512_mask_blend_epi32(0xAAAA, (__m512i)(low), (__m512i)(high)))
#define FOLD_TO_128_BITS(x) \
    min_of_halves(_mm256_min_epu32(_mm512_castsi512_si256((__m512i)(x)), \
                                   _mm512_extracti64x4_epi64((__m512i)(x), 1)))
#include "x86_lemire.h"

#include "vector_kernels.h"

const xt_kernel_table xt_avx512 = {.name = "avx512", .has_avx2 = true, VECTOR_KERNELS};
#endif
