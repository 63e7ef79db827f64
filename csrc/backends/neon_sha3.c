/* NEON with the three-operand instructions of the SHA-3 extension. They are written as assembly
 * because Clang before 16 hides their intrinsics unless the whole build assumes them. */
#include "backends.h"
#ifdef XT_ARM
#include "neon.h"

#define SCALAR_LANES 2

#define SHA3(instruction, a, b, last_operand) \
    __extension__({ \
        __typeof__(a) result; \
        __asm__(".arch armv8.2-a+sha3\n" instruction \
                : "=w"(result) \
                : "w"(a), "w"(b), last_operand); \
        result; \
    })

#define xor3(a, b, c) SHA3("eor3 %0.16b, %1.16b, %2.16b, %3.16b", a, b, "w"(c))
#define xor_masked(a, b, mask) SHA3("bcax %0.16b, %1.16b, %2.16b, %3.16b", a, b, "w"(~(mask)))
#define rotate_xor(a, b, bits) SHA3("xar %0.2d, %1.2d, %2.2d, %3", a, b, "i"(64 - (bits)))

#include "vector_kernels.h"

const xt_kernel_table xt_neon_sha3 = {.name = "neon-sha3", VECTOR_KERNELS};
#endif
