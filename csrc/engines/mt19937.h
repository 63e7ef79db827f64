/* MT19937 (Matsumoto and Nishimura, 1998). */
#ifndef XT_MT19937_H
#define XT_MT19937_H
#include "../common.h"

#define XT_MT_FAR 397 /* word i of the next block depends on words i, i + 1 and i + 397 */
#define XT_MT_MATRIX 0x9908B0DFu
#define XT_MT_TOP_BIT 0x80000000u
#define XT_MT_TEMPER_B 0x9D2C5680u
#define XT_MT_TEMPER_C 0xEFC60000u

XT_INLINE uint32_t xt_mt_temper(uint32_t y) {
    y ^= y >> 11;
    y ^= y << 7 & XT_MT_TEMPER_B;
    y ^= y << 15 & XT_MT_TEMPER_C;
    return y ^ y >> 18;
}

XT_INLINE uint32_t xt_mt_next(xt_mt *state) {
    if (XT_UNLIKELY(state->pos >= XT_MT_WORDS))
        xt_mt_refresh(state, 1);
    return xt_mt_temper(state->block[state->pos++]);
}

XT_INLINE double xt_res53(uint32_t first, uint32_t second) {
    return (double)((int64_t)(first >> 5) << 26 | second >> 6) * 0x1p-53;
}

XT_INLINE uint64_t xt_mt_next_u64(xt_mt *state) {
    uint64_t first = xt_mt_next(state);
    return first << 32 | xt_mt_next(state);
}

XT_INLINE double xt_mt_next_uniform(xt_mt *state) {
    uint32_t first = xt_mt_next(state);
    return xt_res53(first, xt_mt_next(state));
}

/* Writes two outputs as one 64-bit word or one uniform. */
XT_INLINE void xt_mt_put_pair(uint32_t first, uint32_t second, char *out, bool uniform) {
    uint64_t word = (uint64_t)first << 32 | second;
    double value = xt_res53(first, second);
    if (uniform)
        memcpy(out, &value, 8);
    else
        memcpy(out, &word, 8);
}

/* The portable twist of one block. */
void xt_mt_twist_unrolled(uint32_t *block);

/* Words, single or paired, may go to memory of any alignment; uniforms may not. */
void xt_mt_fill(xt_mt *state, void *out, size_t count);
void xt_mt_fill_pairs(xt_mt *state, void *out, size_t count, bool uniform);

#endif
