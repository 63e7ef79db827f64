/* What depends on the installed NumPy: its states, how it casts, and how it decides close cases. */
#ifndef XT_HOST_H
#define XT_HOST_H
#include "sampling/distribution.h"
#include <limits.h>

/* Takes two fields of a bitgen_t. False if the bit generator is unknown. */
XT_INLINE bool xt_view_bit_generator(const void *next_uint64, char *state, xt_engine *engine) {
    const xt_state_layout *known = xt_numpy.bit_generators;
    while (known->next_uint64 && known->next_uint64 != next_uint64)
        known++;
    if (!known->next_uint64)
        return false;
    *engine = (xt_engine){known->kind, known->points_to_words ? *(void **)state : state,
                          state + known->cursor_offset};
    return true;
}

/* NumPy casts some counts that may be out of range, which C leaves undefined. This gives what the
 * processor's instruction makes of them: x86 has one value for them all, and the others saturate.
 */
XT_INLINE int64_t xt_cast_as_numpy(double x) {
    assert(!isnan(x));
    if (XT_LIKELY(fabs(x) < 0x1p63))
        return (int64_t)x;
#if defined(__x86_64__) || defined(_M_X64)
    return INT64_MIN;
#else
    return x > 0 ? INT64_MAX : INT64_MIN;
#endif
}

/* RandomState counts in C's long, which has 32 bits on Windows. There its rows have lower limits,
 * so that a call is passed on if NumPy's arithmetic could overflow. */
#define XT_NARROW_LONG (LONG_MAX == INT32_MAX)

/* Whether a count that RandomState casts to a long comes out negative. */
XT_INLINE bool xt_overflows_long(int64_t count) {
    return XT_NARROW_LONG && count > INT32_MAX && xt_cast_as_numpy(0x1p63) < 0;
}

/* Generator's Poisson and binomial change between releases, but only in the last digits of their
 * tests. So we decide an attempt where it is clear, and otherwise give its uniforms to NumPy's own
 * code. These say whether that accepted them, and if so set the value. */
bool xt_ask_numpy_poisson(double rate, const double uniforms[2], int64_t *value);
bool xt_ask_numpy_binomial(int64_t n, double p, const double *uniforms, size_t count,
                           int64_t *value);

#endif
