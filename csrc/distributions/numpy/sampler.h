/* What NumPy's samplers share. The loops around them are in templates/. */
#ifndef XT_SAMPLER_H
#define XT_SAMPLER_H
#include "distributions/random_state/polar.h"
#include "distributions/table.h"
#include "host.h"

/* Moves the 8-byte values that were accepted to the front, and says how many they are. */
size_t xt_keep_accepted(void *values, const bool *accepted, size_t count);

/* Lists the places that are marked, and says how many they are. `places` needs room for one more.
 */
size_t xt_list_places(const bool *marked, size_t count, uint16_t *places);

XT_INLINE void xt_read_pair(xt_reader *from, double uniforms[2]) {
    uniforms[0] = xt_read_uniform(from);
    uniforms[1] = xt_read_uniform(from);
}

#endif
