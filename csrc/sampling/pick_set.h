/* The picks so far of a sample without replacement: a hash set with linear probing.
 *
 *     xt_pick_set set = xt_plan_pick_set(population, count);
 *     set.entries = calloc(xt_pick_set_bytes(&set), 1);
 */
#ifndef XT_PICK_SET_H
#define XT_PICK_SET_H
#include "common.h"

typedef struct {
    void *entries; /* 2^bits of them, each 0 or a pick plus 1 */
    int bits;
    bool narrow; /* whether they have 4 bytes, or else 8 */
} xt_pick_set;

/* For up to `count` picks below `population`. A sparse table spares most probes. But one of over
 * 512 KB has no more bytes than NumPy's, whose 8-byte entries number the next power of two above
 * 1.2 times the count. */
XT_INLINE xt_pick_set xt_plan_pick_set(uint64_t population, size_t count) {
    enum { SMALL_BITS = 16, FEW = 4096 };
    const bool narrow = population <= UINT32_MAX;
    const int sparse = xt_bit_length(count | 1) + (count < FEW ? 3 : 1 + narrow);
    const int numpys = xt_bit_length((count + count / 5) | 1);
    const int most = (numpys > SMALL_BITS ? numpys : SMALL_BITS) + narrow;
    return (xt_pick_set){NULL, sparse < most ? sparse : most, narrow};
}

XT_INLINE size_t xt_pick_set_bytes(const xt_pick_set *set) {
    return (size_t)(set->narrow ? 4 : 8) << set->bits;
}

/* Fibonacci hashing, which scatters neighbouring picks. */
XT_INLINE size_t xt_home_of_pick(const xt_pick_set *set, uint64_t pick) {
    return pick * XT_GOLDEN_GAMMA >> (64 - set->bits);
}

XT_INLINE void xt_prefetch_pick(const xt_pick_set *set, uint64_t pick) {
    XT_PREFETCH((char *)set->entries + (set->narrow ? 4 : 8) * xt_home_of_pick(set, pick));
}

/* Adds the pick, and says whether it is new. */
XT_INLINE bool xt_add_pick(const xt_pick_set *set, uint64_t pick) {
    assert(pick < (set->narrow ? UINT32_MAX : UINT64_MAX));
    uint32_t *narrow = set->entries;
    uint64_t *wide = set->entries, entry;
    size_t place = xt_home_of_pick(set, pick);
    for (; (entry = set->narrow ? narrow[place] : wide[place]);
         place = (place + 1) & (((size_t)1 << set->bits) - 1))
        if (entry == pick + 1)
            return false;
    if (set->narrow)
        narrow[place] = (uint32_t)(pick + 1);
    else
        wide[place] = pick + 1;
    return true;
}

#endif
