#include "streams.h"

uint64_t xt_fnv1a64(const uint8_t *bytes, size_t length) {
    uint64_t hash = XT_FNV_EMPTY;
    for (size_t i = 0; i < length; i++)
        hash = xt_fnv_add(hash, bytes[i]);
    return hash;
}

void xt_seed_streams(xt_xoshiro *states, uint64_t base, uint64_t name_hash, uint64_t condition,
                     const uint64_t *trials, size_t count) {
    for (size_t i = 0; i < count; i++)
        xt_xoshiro_seed(&states[i], xt_stream_seed(base, name_hash, condition, trials[i]));
}
