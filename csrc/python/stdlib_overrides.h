/* CPython's methods of Random call one another through self, so a subclass or a mock can step in.
 * A fast method may skip such a call only while nobody has. */
#ifndef XT_STDLIB_OVERRIDES_H
#define XT_STDLIB_OVERRIDES_H
#include "deliver.h"

enum {
    CALLS_RANDOM = 1,
    CALLS_GETRANDBITS = 2,
    CALLS_RANDBELOW = 4 | CALLS_GETRANDBITS,
    CALLS_RANDRANGE = 8 | CALLS_RANDBELOW
};

bool overridden(PyObject *self, unsigned calls);

extern PyMemberDef *gauss_next_slot;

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
