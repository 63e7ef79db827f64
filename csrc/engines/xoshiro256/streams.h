/* Seeds of per-trial streams, as the Rust crate comnum-core derives them. */
#ifndef XT_STREAMS_H
#define XT_STREAMS_H
#include "xoshiro256.h"

/* FNV-1a, a byte at a time. */
#define XT_FNV_EMPTY UINT64_C(0xCBF29CE484222325)
XT_INLINE uint64_t xt_fnv_add(uint64_t hash, uint8_t byte) {
    return (hash ^ byte) * UINT64_C(0x100000001B3);
}

XT_INLINE uint64_t xt_stream_seed(uint64_t base, uint64_t name_hash, uint64_t condition,
                                  uint64_t trial) {
    return xt_splitmix64(xt_splitmix64(xt_splitmix64(base ^ name_hash) ^ condition) ^ trial);
}

XT_INLINE uint64_t xt_member_seed(uint64_t seed, uint64_t index) {
    return seed ^ index * XT_GOLDEN_GAMMA;
}

#endif
