/* How CPython makes integers from 32-bit words. */
#ifndef XT_STDLIB_BITS_H
#define XT_STDLIB_BITS_H
#include "core.h"

/* getrandbits(bits) for 1 <= bits <= 64: whole words low first, then the top of the last word. */
XT_INLINE uint64_t next_bits(xt_engine *engine, int bits) {
    uint64_t first = xt_next_u32(engine);
    if (bits <= 32)
        return first >> (32 - bits);
    return (uint64_t)(xt_next_u32(engine) >> (64 - bits)) << 32 | first;
}

/* _randbelow(n) for n > 0. */
XT_INLINE bool core_randbelow(Core *core, uint64_t n, uint64_t *value) {
    int bits = xt_bit_length(n);
    if (!core_enter(core))
        return false;
    do
        *value = next_bits(&core->engine, bits);
    while (*value >= n);
    core_leave(core);
    return true;
}

#endif
