/* NumPy's PCG64 and PCG64DXSM (O'Neill, 2014): a linear congruence modulo 2^128, and a scramble.
 * The state is NumPy's own: the 128-bit value, and then the increment. */
#ifndef XT_PCG64_H
#define XT_PCG64_H
#include "engines/engine_type.h"

typedef struct {
    uint64_t low, high;
} xt_u128;

#define XT_PCG_MULTIPLIER ((xt_u128){UINT64_C(0x4385DF649FCCF645), UINT64_C(0x2360ED051FC65DA4)})
#define XT_DXSM_MULTIPLIER ((xt_u128){UINT64_C(0xDA942042E4DD58B5), 0})

/* a b + c */
XT_INLINE xt_u128 xt_multiply_add(xt_u128 a, xt_u128 b, xt_u128 c) {
#ifdef __SIZEOF_INT128__
    unsigned __int128 sum =
        (unsigned __int128)a.low * b.low + ((unsigned __int128)c.high << 64 | c.low);
    return (xt_u128){(uint64_t)sum, (uint64_t)(sum >> 64) + a.low * b.high + a.high * b.low};
#else
    uint64_t low = a.low * b.low + c.low, carried = xt_multiply_high(a.low, b.low) + (low < c.low);
    return (xt_u128){low, carried + c.high + a.low * b.high + a.high * b.low};
#endif
}

XT_INLINE xt_u128 xt_pcg_load(const uint64_t *words) {
    return (xt_u128){words[xt_pcg_high_first], words[1 - xt_pcg_high_first]};
}

XT_INLINE void xt_pcg_store(uint64_t *words, xt_u128 value) {
    const int low_at = xt_pcg_high_first;
    words[low_at] = value.low;
    words[1 - low_at] = value.high;
}

XT_INLINE uint64_t xt_pcg_scramble(xt_u128 value) {
    uint64_t folded = value.high ^ value.low, turn = value.high >> 58;
    return folded >> turn | folded << (-turn & 63);
}

XT_INLINE uint64_t xt_dxsm_scramble(xt_u128 value) {
    uint64_t mixed = (value.high ^ value.high >> 32) * XT_DXSM_MULTIPLIER.low;
    return (mixed ^ mixed >> 48) * (value.low | 1);
}

/* PCG64 scrambles the value after the step, and DXSM the one before it. */
XT_INLINE uint64_t xt_pcg_next(uint64_t *words, bool dxsm) {
    xt_u128 before = xt_pcg_load(words), multiplier = dxsm ? XT_DXSM_MULTIPLIER : XT_PCG_MULTIPLIER;
    xt_u128 after = xt_multiply_add(before, multiplier, xt_pcg_load(words + 2));
    xt_pcg_store(words, after);
    return dxsm ? xt_dxsm_scramble(before) : xt_pcg_scramble(after);
}

extern const xt_engine_type xt_pcg64_type, xt_pcg64dxsm_type;

#endif
