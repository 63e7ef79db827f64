/* The kernels at AVX-512's width, for processors and emulators that lack it. Only the two
 * intrinsics of csrc/backends/avx512.c are replaced; the compiler splits the other operations. */
#include "backends/backends.h"
#include <math.h>

#define VECTOR_BYTES 64
#define SCALAR_LANES 0
#define TARGET
#include "backends/vector_types.h"

OP vf64 fused(vf64 a, vf64 b, vf64 c) {
    for (int i = 0; i < LANES; i++)
        c[i] = fma(a[i], b[i], c[i]);
    return c;
}

OP vf64 root(vf64 x) {
    for (int i = 0; i < LANES; i++)
        x[i] = sqrt(x[i]);
    return x;
}

#define fraction53(n) (__builtin_convertvector((vi64)(n), vf64) * 0x1p-53)

#include "backends/vector_kernels.h"

const xt_kernel_table wide_backend = {.name = "wide", VECTOR_KERNELS};
