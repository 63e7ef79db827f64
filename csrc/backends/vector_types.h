/* Vector types of VECTOR_BYTES bytes, on which C's operators work lane by lane.
 * The backend defines VECTOR_BYTES and TARGET, the attribute that names its instructions. */
#include "common.h"

#define LANES (VECTOR_BYTES / 8)
#define OP XT_INLINE TARGET
#define KERNEL static TARGET

typedef uint32_t vu32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t vu64 __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t vi64 __attribute__((vector_size(VECTOR_BYTES)));
typedef double vf64 __attribute__((vector_size(VECTOR_BYTES)));

/* As XT_KEEP, for a vector. GCC needs no such help, and schedules worse for it. */
#if defined(__clang__) && defined(__aarch64__)
#define HIDE_FROM_CLANG(vector) __asm__("" : "+w"(vector))
#elif defined(__clang__)
#define HIDE_FROM_CLANG(vector) __asm__("" : "+v"(vector))
#else
#define HIDE_FROM_CLANG(vector) ((void)0)
#endif
