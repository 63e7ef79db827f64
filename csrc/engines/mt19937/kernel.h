/* MT19937's twist and tempering, a vector of neighbouring words at a time. Where a backend has
 * SCALAR_LANES, its idle integer units temper every other vector. */
#include "mt19937.h"

#define WORDS (VECTOR_BYTES / 4)
#define RUN 16 /* words an iteration: whole vectors of any width, and a divisor of 624 */

typedef uint64_t unaligned_u64 __attribute__((aligned(1)));

OP vu32 splat_u32(uint32_t x) { return x + (vu32){0}; }

OP vu32 temper(vu32 y) {
    y ^= y >> 11;
    y = xor_masked(y, y << 7, splat_u32(XT_MT_TEMPER_B));
    y = xor_masked(y, y << 15, splat_u32(XT_MT_TEMPER_C));
    return y ^ y >> 18;
}

OP vu32 twist(uint32_t *at, const uint32_t *next_words, const uint32_t *far_words) {
    vu32 next = load_u32(next_words);
    vu32 joined = merge_bits(mask_u32(XT_MT_TOP_BIT), load_u32(at), next);
    vu32 twisted = xor_if_odd(load_u32(far_words), splat_u32(XT_MT_MATRIX), next) ^ joined >> 1;
    store_u32(at, twisted);
    return twisted;
}

/* A mask for both words of a register. Arm can shift and mask in one instruction, but only if the
 * mask is in a register, and Clang would rather write it into a second instruction. */
OP uint64_t in_both_words(uint32_t mask) {
    uint64_t both = mask * UINT64_C(0x100000001);
#ifdef __clang__
    XT_KEEP(both);
#endif
    return both;
}

/* Two words at once in an integer register. The masks keep each shift inside its own word. */
OP uint64_t temper_two(const uint32_t *words) {
    uint64_t y;
    memcpy(&y, words, 8);
    XT_KEEP(y); /* or the compiler vectorises this after all */
    y ^= y >> 11 & in_both_words(UINT32_MAX >> 11);
    y ^= y << 7 & in_both_words(XT_MT_TEMPER_B);
    y ^= y << 15 & in_both_words(XT_MT_TEMPER_C);
    y ^= y >> 18 & in_both_words(UINT32_MAX >> 18);
    return y;
}

/* next_words and far_words are those of word `first`. */
OP void twist_runs(uint32_t *block, size_t first, size_t end, const uint32_t *next_words,
                   const uint32_t *far_words, char *out, bool tempered) {
    const uint32_t *stored = block;
    XT_KEEP(stored); /* reading a word back is cheaper than moving it out of a vector */
    XT_UNROLL_BY(4)
    for (size_t run = first; run < end; run += RUN) {
        XT_UNROLL
        for (size_t k = 0; k < RUN; k += WORDS) {
            size_t i = run + k;
            vu32 twisted = twist(block + i, next_words + (i - first), far_words + (i - first));
            if (tempered && SCALAR_LANES && k / WORDS % 2) {
                XT_UNROLL
                for (size_t j = 0; j < WORDS; j += 2) {
                    uint64_t pair = temper_two(stored + i + j);
                    memcpy(out + 4 * (i + j), &pair, 8);
                }
            } else if (tempered) {
                store_u32(out + 4 * i, temper(twisted));
            }
        }
    }
}

/* Two runs read across the end of the block. They read from `seam`, a copy of both sides. */
OP void twist_block(uint32_t *block, char *out, bool tempered) {
    enum { LAST = XT_MT_WORDS - RUN, STRADDLING = (XT_MT_WORDS - XT_MT_FAR) / RUN * RUN };
    enum { WRAPPED = STRADDLING + RUN };
    uint32_t seam[2 * RUN];
    memcpy(seam, block + LAST, 4 * RUN);
    twist_runs(block, 0, RUN, block + 1, block + XT_MT_FAR, out, tempered);
    memcpy(seam + RUN, block, 4 * RUN);
    twist_runs(block, RUN, STRADDLING, block + RUN + 1, block + RUN + XT_MT_FAR, out, tempered);
    twist_runs(block, STRADDLING, WRAPPED, block + STRADDLING + 1,
               seam + (STRADDLING + XT_MT_FAR - LAST), out, tempered);
    twist_runs(block, WRAPPED, LAST, block + WRAPPED + 1,
               block + (WRAPPED + XT_MT_FAR - XT_MT_WORDS), out, tempered);
    twist_runs(block, LAST, XT_MT_WORDS, seam + 1, block + (LAST + XT_MT_FAR - XT_MT_WORDS), out,
               tempered);
}

KERNEL void mt_twist(uint32_t *block) { twist_block(block, NULL, false); }

KERNEL void mt_twist_and_temper(uint32_t *block, char *out) { twist_block(block, out, true); }

KERNEL void mt_temper(const uint32_t *words, char *out, size_t count) {
    size_t i = 0;
    for (; i + WORDS <= count; i += WORDS)
        store_u32(out + 4 * i, temper(load_u32(words + i)));
    temper_singly(words + i, out + 4 * i, count - i);
}

/* A pair loads as one 64-bit lane with its first word in the low half. */
OP vu64 join(vu64 pairs, bool uniform) {
    return uniform ? bits_of(res53(pairs)) : swap_halves(pairs);
}

OP void pairs_run(const uint32_t *restrict words, char *restrict out, bool uniform) {
    XT_UNROLL
    for (size_t i = 0; i < RUN; i += WORDS) {
        if (SCALAR_LANES && i / WORDS % 2) {
            XT_UNROLL
            for (size_t k = i; k < i + WORDS; k += 2) {
                uint64_t pair = temper_two(words + k), word = xt_rotl(pair, 32);
                int64_t top53 = (int64_t)((pair & 0xFFFFFFE0) << 21 | pair >> 38);
                if (uniform)
                    xt_store_scalar(out + 4 * k, (double)top53 * 0x1p-53);
                else
                    *(volatile unaligned_u64 *)(out + 4 * k) = word; /* as xt_store_scalar */
            }
        } else {
            store_u64(out + 4 * i, join((vu64)temper(load_u32(words + i)), uniform));
        }
    }
}

KERNEL void mt_pairs(const uint32_t *words, char *out, size_t count, bool uniform) {
    size_t whole = 2 * count - 2 * count % RUN;
    if (uniform) {
        XT_UNROLL_BY(2)
        for (size_t i = 0; i < whole; i += RUN)
            pairs_run(words + i, out + 4 * i, true);
    } else {
        for (size_t i = 0; i < whole; i += RUN)
            pairs_run(words + i, out + 4 * i, false);
    }
    pairs_singly(words + whole, out + 4 * whole, count - whole / 2, uniform);
}
