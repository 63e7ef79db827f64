/* What every C file shares: compiler hints, block sizes and small bit helpers. */
#ifndef XT_COMMON_H
#define XT_COMMON_H
#include "api.h"
#include <stdbool.h>
#include <string.h>

_Static_assert(sizeof(size_t) == 8, "xotwist needs a 64-bit platform");

#if defined(__GNUC__) || defined(__clang__)
#define XT_INLINE static inline __attribute__((always_inline, unused))
#define XT_COLD static __attribute__((noinline, unused))
#define XT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define XT_PREFETCH(address) __builtin_prefetch(address, 1)
#define XT_PRAGMA(text) _Pragma(#text)
#define XT_UNROLL_BY(times) XT_PRAGMA(GCC unroll times)
/* Hides where a value came from, so that the compiler cannot regroup it into slower code. */
#define XT_KEEP(integer) __asm__("" : "+r"(integer))
#else
#define XT_INLINE static __forceinline
#define XT_COLD static __declspec(noinline)
#define XT_UNLIKELY(condition) (condition)
#define XT_PREFETCH(address) ((void)(address))
#define XT_UNROLL_BY(times)
#define XT_KEEP(integer) ((void)0)
#endif
#define XT_UNROLL XT_UNROLL_BY(8)

/* The 64-bit words that the xoshiro lanes make at a time, and that a sampler takes at a time.
 * It fits a 32 KB cache, and divides among 4, 6 or 8 lanes without putting them 4 KB apart. */
#define XT_BLOCK 3840

#define XT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

XT_INLINE size_t xt_min(size_t a, size_t b) { return a < b ? a : b; }

XT_INLINE uint64_t xt_rotl(uint64_t x, int bits) { return x << bits | x >> (64 - bits); }

/* x must not be 0. */
XT_INLINE int xt_bit_length(uint64_t x) {
#if defined(__GNUC__) || defined(__clang__)
    return 64 - __builtin_clzll(x);
#else
    int length = 0;
    for (int step = 32; step; step /= 2)
        if (x >> (length + step))
            length += step;
    return length + 1;
#endif
}

/* Keeps the compiler from gathering scalar results into a vector, which is slower. */
XT_INLINE void xt_store_scalar(void *aligned, double x) { *(volatile double *)aligned = x; }

XT_INLINE bool xt_big_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 0;
}

#endif
