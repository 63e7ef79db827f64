/* What every C file shares: compiler hints, block sizes and small bit helpers. */
#ifndef XT_COMMON_H
#define XT_COMMON_H
#include "api.h"
#include <assert.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(size_t) == 8, "xotwist needs a 64-bit platform");

/* clang-cl has GCC's extensions, but does not define __GNUC__. */
#if defined(__GNUC__) || defined(__clang__)
#define XT_GNU_C
#endif

#ifdef XT_GNU_C
#define XT_INLINE static inline __attribute__((always_inline, unused))
#define XT_NOINLINE __attribute__((noinline))
#define XT_FLATTEN __attribute__((flatten))
#define XT_COLD static __attribute__((noinline, unused))
#define XT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define XT_UNREACHABLE() (assert(false), __builtin_unreachable())
#define XT_PREFETCH(address) __builtin_prefetch(address, 1)
#define XT_PRAGMA(text) _Pragma(#text)
#define XT_UNROLL_BY(times) XT_PRAGMA(GCC unroll times)
/* Hides where a value came from, so that the compiler cannot regroup it into slower code. */
#define XT_KEEP(integer) __asm__("" : "+r"(integer))
#else
#define XT_INLINE static __forceinline
#define XT_NOINLINE __declspec(noinline)
#define XT_FLATTEN
#define XT_COLD static __declspec(noinline)
#define XT_UNLIKELY(condition) (condition)
#define XT_UNREACHABLE() abort()
#define XT_PREFETCH(address) ((void)(address))
#define XT_UNROLL_BY(times)
#define XT_KEEP(integer) ((void)0)
#endif

#define XT_LIKELY(condition) (!XT_UNLIKELY(!(condition)))

/* Forces a branch, for a condition that never changes. With XT_UNLIKELY, GCC would compute both
 * outcomes and select one. */
#if defined(__GNUC__) && __GNUC__ >= 9
#define XT_RARELY(condition) __builtin_expect_with_probability(!!(condition), 0, 0.99)
#else
#define XT_RARELY XT_UNLIKELY
#endif

/* For a loop of at most 8 rounds, whose number is a constant once its function is inlined. Given a
 * number, Clang would unroll before it inlines, and leave the rounds in a loop for the remainder.
 */
#ifdef __clang__
#define XT_UNROLL XT_PRAGMA(clang loop unroll(full))
#else
#define XT_UNROLL XT_UNROLL_BY(8)
#endif

/* For a loop that the compiler should vectorise. Clang would unroll it first, and then gather the
 * copies with shuffles. */
#ifdef __clang__
#define XT_VECTOR_LOOP XT_PRAGMA(clang loop interleave_count(4))
#else
#define XT_VECTOR_LOOP XT_UNROLL_BY(8)
#endif

/* The 64-bit words that the xoshiro lanes make at a time, and that a long step takes at a time.
 * It fits a 32 KB cache, and divides among 4, 6 or 8 lanes without putting them 4 KB apart. */
#define XT_BLOCK 3840

/* A load may have to wait until the address of every earlier store is known. So a loop whose stores
 * depend on rejections reads this many inputs before it writes any. */
#define XT_READ_AHEAD 8

#define XT_PI 0x1.921fb54442d18p+1

#define XT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

XT_INLINE size_t xt_min(size_t a, size_t b) { return a < b ? a : b; }

XT_INLINE size_t xt_max(size_t a, size_t b) { return a > b ? a : b; }

XT_INLINE uint64_t xt_rotl(uint64_t x, int bits) { return x << bits | x >> (64 - bits); }

XT_INLINE int xt_bit_length(uint64_t x) {
    assert(x != 0);
#ifdef XT_GNU_C
    return 64 - __builtin_clzll(x);
#else
    int length = 0;
    for (int step = 32; step; step /= 2)
        if (x >> (length + step))
            length += step;
    return length + 1;
#endif
}

/* A choice that cannot be predicted. Each compiler needs its own push not to branch on it. */
XT_INLINE double xt_select(bool condition, double then, double otherwise) {
#if defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(then), "+w"(otherwise)); /* both are made before the choice */
#endif
#if defined(__clang__)
    return __builtin_unpredictable(condition) ? then : otherwise;
#elif defined(__GNUC__) && defined(__aarch64__)
    return condition ? then : otherwise;
#else
    const double both[] = {otherwise, then};
    return both[condition];
#endif
}

XT_INLINE int64_t xt_select_whole(bool condition, int64_t then, int64_t otherwise) {
#if defined(__GNUC__) && __GNUC__ >= 9
    XT_KEEP(otherwise);
    return __builtin_expect_with_probability(condition, 1, 0.5) ? then : otherwise;
#else
    return otherwise ^ (-(int64_t)condition & (then ^ otherwise));
#endif
}

/* Keeps the compiler from gathering scalar results into a vector, which is slower. */
XT_INLINE void xt_store_scalar(void *aligned, double x) { *(volatile double *)aligned = x; }

XT_INLINE uint64_t xt_multiply_high(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    return (uint64_t)((unsigned __int128)a * b >> 64);
#else
    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((a_low * (b >> 32) + (uint32_t)middle) >> 32);
#endif
}

/* The signed conversions are one instruction on every processor. */
XT_INLINE double xt_top53(uint64_t word) { return (double)(int64_t)(word >> 11) * 0x1p-53; }
XT_INLINE float xt_top24(uint32_t word) { return (float)(int32_t)(word >> 8) * 0x1p-24f; }

/* Writes a word, to memory of any alignment, or its uniform. */
XT_INLINE void xt_put_word(uint64_t word, char *out, bool uniform) {
    if (uniform)
        xt_store_scalar(out, xt_top53(word));
    else
        memcpy(out, &word, 8);
}

#define XT_GOLDEN_GAMMA UINT64_C(0x9E3779B97F4A7C15)

/* The output of SplitMix64 (Steele, Lea and Flood, 2014) whose counter stands at y. */
XT_INLINE uint64_t xt_splitmix64(uint64_t y) {
    uint64_t z = y + XT_GOLDEN_GAMMA;
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

XT_INLINE bool xt_big_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 0;
}

#endif
