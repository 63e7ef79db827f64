/* AVX-512 F and DQ. Compilers find its rotations and three-input logic in the plain operators.
 * tests/c/wide.c builds the same kernels at this width for any processor. */
#include "backends.h"
#ifdef XT_X86
#include <immintrin.h>

#define VECTOR_BYTES 64
#define SCALAR_LANES 0
#define TARGET __attribute__((target("avx2,fma,avx512f,avx512dq")))
#include "vector_types.h"

OP vf64 fused(vf64 a, vf64 b, vf64 c) { return _mm512_fmadd_pd(a, b, c); }
OP vf64 root(vf64 x) { return _mm512_sqrt_pd(x); }

#define fraction53(n) (__builtin_convertvector((vi64)(n), vf64) * 0x1p-53)

#include "vector_kernels.h"

const xt_kernel_table xt_avx512 = {.name = "avx512", VECTOR_KERNELS};
#endif
