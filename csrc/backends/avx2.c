/* AVX2 with fused multiply-add. */
#include "backends.h"
#ifdef XT_X86
#include <immintrin.h>

#define VECTOR_BYTES 32
#define SCALAR_LANES 0
#define TARGET __attribute__((target("avx2,fma")))
#include "vector_types.h"

OP vf64 fused(vf64 a, vf64 b, vf64 c) { return _mm256_fmadd_pd(a, b, c); }
OP vf64 root(vf64 x) { return _mm256_sqrt_pd(x); }

#include "vector_kernels.h"

const xt_kernel_table xt_avx2 = {.name = "avx2", VECTOR_KERNELS};
#endif
