/* NumPy's bounded integers. */
#ifndef XT_INTEGERS_H
#define XT_INTEGERS_H
#include "sampling/distribution.h"

/* Its parameters are low, high, and 1 if high is excluded, all modulo 2^64. The caller sets the
 * draw's value_size, and for bools this variant. */
extern const xt_distribution xt_integers;
enum { XT_BOOLEAN = 1 };

/* Starts a draw from `least` to `greatest`, both included. */
XT_INLINE void xt_start_integers(xt_draw *draw, xt_dialect dialect, size_t value_size,
                                 uint64_t least, uint64_t greatest) {
    xt_start_draw(draw, &xt_integers, dialect);
    draw->value_size = value_size;
    draw->parameters[0].bits = least;
    draw->parameters[1].bits = greatest;
    draw->parameters[2].bits = 0;
}

XT_INLINE uint64_t xt_mask_for(uint64_t range) { return UINT64_MAX >> (64 - xt_bit_length(range)); }

/* Lemire's method: scales a word or a half to 0 ... range, which must be neither 0 nor 2^64 - 1.
 * False if it is rejected. */
XT_INLINE bool xt_scale_unit(uint64_t unit, uint64_t range, bool wide, uint64_t *value) {
    const uint64_t span = range + 1, remainder = wide ? unit * span : (uint32_t)(unit * span);
    *value = wide ? xt_multiply_high(unit, span) : unit * span >> 32;
    /* The threshold is below the span, so the division is seldom needed. */
    return !XT_UNLIKELY(remainder < span) ||
           remainder >= ((wide ? UINT64_MAX : UINT32_MAX) - range) % span;
}

/* One integer from 0 to range. It takes half words if the range fits them, and nothing for 0. */
XT_INLINE uint64_t xt_read_bounded(xt_reader *from, uint64_t range, bool masked) {
    if (XT_UNLIKELY(range == 0))
        return 0;
    const bool wide = XT_UNLIKELY(range > UINT32_MAX);
    for (;;) {
        uint64_t unit = wide ? xt_read_u64(from) : xt_read_u32(from);
        if (masked || (wide && range == UINT64_MAX)) {
            if ((unit &= xt_mask_for(range)) <= range)
                return unit;
        } else if (xt_scale_unit(unit, range, wide, &unit)) {
            return unit;
        }
    }
}

#endif
