/* MT19937 (Matsumoto and Nishimura, 1998). */
#ifndef XT_MT19937_H
#define XT_MT19937_H
#include "engines/engine_type.h"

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

/* NumPy lets a user set any position. One past the end counts as the end. */
XT_INLINE uint32_t xt_mt_next(uint32_t *block, uint32_t *pos) {
    uint32_t used = *pos;
    if (XT_UNLIKELY(used >= XT_MT_WORDS)) {
        xt_mt_twist(block, 1);
        used = 0;
    }
    *pos = used + 1;
    return xt_mt_temper(block[used]);
}

XT_INLINE double xt_res53(uint32_t first, uint32_t second) {
    return (double)((int64_t)(first >> 5) << 26 | second >> 6) * 0x1p-53;
}

XT_INLINE uint64_t xt_mt_next_u64(uint32_t *block, uint32_t *pos) {
    uint64_t first = xt_mt_next(block, pos);
    return first << 32 | xt_mt_next(block, pos);
}

XT_INLINE double xt_mt_next_uniform(uint32_t *block, uint32_t *pos) {
    uint32_t first = xt_mt_next(block, pos);
    return xt_res53(first, xt_mt_next(block, pos));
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

void xt_mt_advance(const xt_engine *engine, uint64_t words);

extern const xt_engine_type xt_mt19937_type;

XT_INLINE xt_engine xt_mt_view(xt_mt *state) {
    return (xt_engine){XT_MT19937, state->block, &state->pos};
}

#endif
