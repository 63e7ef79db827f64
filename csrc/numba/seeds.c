/* Seeding in numba's compiled code. */
#include "engines/xoshiro256/streams.h"
#include "numba/api.h"

_Static_assert(sizeof(xt_xoshiro) <= sizeof((xt_numba_engine){0}.room), "the state must fit");

void xt_numba_seed(xt_numba_engine *engine, uint64_t seed) {
    engine->owner = NULL;
    engine->state = engine->room;
    engine->seed = seed;
    xt_xoshiro_seed(engine->state, seed);
}

uint64_t xt_numba_stream_seed(uint64_t base, uint64_t name_hash, uint64_t condition,
                              uint64_t trial) {
    return xt_stream_seed(base, name_hash, condition, trial);
}

uint64_t xt_numba_member_seed(uint64_t seed, uint64_t index) { return xt_member_seed(seed, index); }

uint64_t xt_numba_hash_bytes(const void *bytes, size_t length) { return xt_fnv1a64(bytes, length); }

XT_INLINE uint32_t code_point(const void *text, size_t i, size_t width) {
    return width == 1   ? ((const uint8_t *)text)[i]
           : width == 2 ? ((const uint16_t *)text)[i]
                        : ((const uint32_t *)text)[i];
}

/* Hashes the UTF-8 of the text: a leading byte, then up to three of six bits each. */
uint64_t xt_numba_hash_text(const void *text, size_t length, size_t width) {
    static const uint8_t LEADS[] = {0x00, 0xC0, 0xE0, 0xF0};
    uint64_t hash = XT_FNV_EMPTY;
    for (size_t i = 0; i < length; i++) {
        uint32_t point = code_point(text, i, width);
        int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
        hash = xt_fnv_add(hash, (uint8_t)(LEADS[following] | point >> 6 * following));
        while (following--)
            hash = xt_fnv_add(hash, (uint8_t)(0x80 | (point >> 6 * following & 0x3F)));
    }
    return hash;
}

int xt_numba_has_surrogate(const void *text, size_t length, size_t width) {
    for (size_t i = 0; width > 1 && i < length; i++)
        if (code_point(text, i, width) - 0xD800 < 0x800)
            return 1;
    return 0;
}
