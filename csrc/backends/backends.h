/* Which backends this compiler and architecture can build. */
#ifndef XT_BACKENDS_H
#define XT_BACKENDS_H
#include "kernels.h"

#if defined(XT_GNU_C) && defined(__AARCH64EL__)
#define XT_ARM
extern const xt_kernel_table xt_neon, xt_neon_sha3;
/* GCC on Windows does not align the stack for vectors wider than 16 bytes. */
#elif defined(XT_GNU_C) && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define XT_X86
extern const xt_kernel_table xt_avx2, xt_avx512;
#endif

extern const xt_kernel_table xt_portable;

#endif
