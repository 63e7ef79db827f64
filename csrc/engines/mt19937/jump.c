/* Jumping ahead, by x^n modulo the characteristic polynomial (Haramoto et al., 2008). */
#include "engines/polynomials.h"
#include "mt19937.h"

#define LIMBS XT_MT_POLYNOMIAL_LIMBS

/* Squaring over GF(2) puts a zero after every coefficient. */
static uint64_t spread(uint32_t half) {
    uint64_t x = half;
    x = (x | x << 16) & UINT64_C(0x0000FFFF0000FFFF);
    x = (x | x << 8) & UINT64_C(0x00FF00FF00FF00FF);
    x = (x | x << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    x = (x | x << 2) & UINT64_C(0x3333333333333333);
    return (x | x << 1) & UINT64_C(0x5555555555555555);
}

/* Folds the terms from x^19937 up into the lower ones, 64 at a time from the top. The
 * polynomial's second term lies 623 below its first, so a fold never touches its own source. */
static void reduce(uint64_t wide[2 * LIMBS + 1]) {
    enum { SPLIT = XT_MT_DEGREE % 64 };
    for (int limb = LIMBS; limb >= 0; limb--) {
        uint64_t *top = wide + LIMBS - 1 + limb;
        uint64_t excess = top[0] >> SPLIT | top[1] << (64 - SPLIT);
        if (!excess)
            continue;
        top[0] &= (UINT64_C(1) << SPLIT) - 1;
        top[1] = 0;
        for (size_t i = 0; i < XT_COUNT(MT_POLYNOMIAL_TERMS); i++) {
            unsigned term = MT_POLYNOMIAL_TERMS[i];
            wide[limb + term / 64] ^= excess << term % 64;
            wide[limb + term / 64 + 1] ^= excess >> 1 >> (63 - term % 64);
        }
    }
}

void xt_mt_extend_power(uint64_t power[LIMBS], uint8_t digit) {
    for (int bit = 7; bit >= 0; bit--) {
        uint64_t wide[2 * LIMBS + 1] = {0};
        int times_x = digit >> bit & 1;
        for (size_t i = 0; i < LIMBS; i++) {
            wide[2 * i] = spread((uint32_t)power[i]) << times_x;
            wide[2 * i + 1] = spread((uint32_t)(power[i] >> 32)) << times_x;
        }
        reduce(wide);
        memcpy(power, wide, LIMBS * sizeof *power);
    }
}

/* Sums, for each term x^i, the 624 words that start i words on. */
void xt_mt_apply_power(uint32_t *block, const uint64_t power[LIMBS]) {
    enum { STRIP = 48 }; /* words of the sum that stay in registers */
    uint32_t sum[XT_MT_WORDS] = {0}, two_blocks[2 * XT_MT_WORDS];
    for (size_t first = 0; first < XT_MT_DEGREE; first += XT_MT_WORDS) {
        memcpy(two_blocks, block, sizeof sum);
        xt_mt_twist(block, 1);
        memcpy(two_blocks + XT_MT_WORDS, block, sizeof sum);

        uint16_t offsets[XT_MT_WORDS];
        size_t terms = 0;
        for (size_t i = first; i < xt_min(first + XT_MT_WORDS, XT_MT_DEGREE); i++) {
            offsets[terms] = (uint16_t)(i - first);
            terms += power[i / 64] >> i % 64 & 1;
        }
        for (size_t start = 0; start < XT_MT_WORDS; start += STRIP) {
            uint32_t strip[STRIP];
            memcpy(strip, sum + start, sizeof strip);
            for (size_t term = 0; term < terms; term++) {
                const uint32_t *window = two_blocks + start + offsets[term];
                for (size_t k = 0; k < STRIP; k++)
                    strip[k] ^= window[k];
            }
            memcpy(sum + start, strip, sizeof strip);
        }
    }
    memcpy(block, sum, sizeof sum);
}

void xt_mt_advance(const xt_engine *engine, uint64_t words) {
    if (words == 0)
        return;
    uint32_t *pos = engine->cursor;
    uint64_t last = xt_min(*pos, XT_MT_WORDS) + words - 1, twists = last / XT_MT_WORDS;
    if (twists > XT_MT_MOST_TWISTS) {
        uint64_t power[LIMBS] = {1}, exponent = (twists - 1) * XT_MT_WORDS;
        for (int digit = (xt_bit_length(exponent) - 1) / 8; digit >= 0; digit--)
            xt_mt_extend_power(power, (uint8_t)(exponent >> 8 * digit));
        xt_mt_apply_power(engine->words, power);
        twists = 1;
    }
    xt_mt_twist(engine->words, twists);
    *pos = (uint32_t)(last % XT_MT_WORDS + 1);
}
