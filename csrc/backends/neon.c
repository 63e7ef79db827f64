/* NEON, which every 64-bit Arm processor has. */
#include "backends.h"
#ifdef XT_ARM
#include "neon.h"

#define SCALAR_LANES 4
#define rotate_xor(a, b, bits) \
    ((vu64)vsriq_n_u64((uint64x2_t)(((a) ^ (b)) << (bits)), (uint64x2_t)((a) ^ (b)), 64 - (bits)))

#include "vector_kernels.h"

const xt_kernel_table xt_neon = {.name = "neon", VECTOR_KERNELS};
#endif
