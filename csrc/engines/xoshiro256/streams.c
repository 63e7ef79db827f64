#include "streams.h"

uint64_t xt_fnv1a64(const uint8_t *bytes, size_t length) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001B3);
    return hash;
}

void xt_seed_streams(xt_xoshiro *states, uint64_t base, uint64_t name_hash, uint64_t condition,
                     const uint64_t *trials, size_t count) {
    for (size_t i = 0; i < count; i++)
        xt_xoshiro_seed(&states[i], xt_stream_seed(base, name_hash, condition, trials[i]));
}
