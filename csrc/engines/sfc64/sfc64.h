/* NumPy's SFC64, Doty-Humphrey's small fast chaotic generator. The state is NumPy's own: three
 * words and a counter. Its step is not linear, so it cannot jump. */
#ifndef XT_SFC64_H
#define XT_SFC64_H
#include "engines/engine_type.h"

uint64_t xt_sfc64_next(uint64_t *words);

extern const xt_engine_type xt_sfc64_type;

#endif
