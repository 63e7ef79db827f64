/* MT19937's twist and tempering, a vector of neighbouring words at a time. */
#include "../engines/mt19937.h"

#define WORDS (VECTOR_BYTES / 4)

OP vu32 splat_u32(uint32_t x) { return x + (vu32){0}; }

OP vu32 temper(vu32 y) {
    y ^= y >> 11;
    y = xor_masked(y, y << 7, splat_u32(XT_MT_TEMPER_B));
    y = xor_masked(y, y << 15, splat_u32(XT_MT_TEMPER_C));
    return y ^ y >> 18;
}

OP vu32 twist(uint32_t *at, const uint32_t *far_words) {
    vu32 next = load_u32(at + 1), odd = (vu32)((next & 1) != 0);
    vu32 joined = merge_bits(splat_u32(XT_MT_TOP_BIT), load_u32(at), next);
    vu32 twisted = xor_masked(load_u32(far_words), odd, splat_u32(XT_MT_MATRIX)) ^ joined >> 1;
    store_u32(at, twisted);
    return twisted;
}

OP void twist_block(uint32_t *block, char *out, bool tempered) {
    /* The first vector whose far words have all wrapped. The one before reads into the copy. */
    enum { WRAP = (XT_MT_WORDS - XT_MT_FAR + WORDS - 1) / WORDS * WORDS };
    vu32 first = twist(block, block + XT_MT_FAR);
    store_u32(block + XT_MT_WORDS, first);
    if (tempered)
        store_u32(out, temper(first));
    XT_UNROLL
    for (size_t i = WORDS; i < WRAP; i += WORDS) {
        vu32 twisted = twist(block + i, block + i + XT_MT_FAR);
        if (tempered)
            store_u32(out + 4 * i, temper(twisted));
    }
    XT_UNROLL
    for (size_t i = WRAP; i < XT_MT_WORDS; i += WORDS) {
        vu32 twisted = twist(block + i, block + (i + XT_MT_FAR - XT_MT_WORDS));
        if (tempered)
            store_u32(out + 4 * i, temper(twisted));
    }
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
    const vu64 zero = {0};
    if (!uniform)
        return rotate_xor(pairs, zero, 32);
    vu64 high27 = rotate_xor(pairs, zero, 21) & UINT64_C(0x001FFFFFFC000000);
    return bits_of(fraction53(high27 + (pairs >> 38)));
}

KERNEL void mt_join_pairs(const uint32_t *words, char *out, size_t count, bool uniform) {
    size_t whole = count - count % LANES;
    if (uniform) {
        XT_UNROLL
        for (size_t i = 0; i < whole; i += LANES)
            store_u64(out + 8 * i, join(load_u64(words + 2 * i), true));
    } else {
        XT_UNROLL
        for (size_t i = 0; i < whole; i += LANES)
            store_u64(out + 8 * i, join(load_u64(words + 2 * i), false));
    }
    join_singly(words + 2 * whole, out + 8 * whole, count - whole, uniform);
}
