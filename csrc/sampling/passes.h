/* Passes over a batch of attempts that avoid mispredicted branches. */
#ifndef XT_PASSES_H
#define XT_PASSES_H
#include "math/numbers.h"

/* Moves the 8-byte values that were accepted to the front, and says how many they are. */
size_t xt_keep_accepted(void *values, const bool *accepted, size_t count);

/* Writes the indices of the marked entries to `places`, and returns their count. `places` needs
 * room for one more than that. */
size_t xt_list_places(const bool *marked, size_t count, uint16_t *places);

/* The first marked entry from `first` on, or else `count`. It is fast where marks are rare. */
XT_INLINE size_t xt_next_marked(const bool *marked, size_t first, size_t count) {
    const bool *found = memchr(marked + first, true, count - first);
    return found ? (size_t)(found - marked) : count;
}

#endif
