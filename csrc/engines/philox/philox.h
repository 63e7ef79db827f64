/* NumPy's Philox, which is Philox4x64-10 (Salmon, Moraes, Dror and Shaw, 2011). Each block of four
 * words is a 256-bit counter, enciphered with a key. The state is NumPy's own xt_philox. */
#ifndef XT_PHILOX_H
#define XT_PHILOX_H
#include "engines/engine_type.h"

uint64_t xt_philox_next(xt_philox *state);

extern const xt_engine_type xt_philox_type;

#endif
