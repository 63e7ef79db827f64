/* What NumPy's samplers share. The loops around them are in sampling/templates/. */
#ifndef XT_SAMPLER_H
#define XT_SAMPLER_H
#include "host.h"
#include "samplers/numpy/random_state/polar.h"
#include "sampling/passes.h"
#include "table.h"

XT_INLINE void xt_read_pair(xt_reader *from, double uniforms[2]) {
    uniforms[0] = xt_read_uniform(from);
    uniforms[1] = xt_read_uniform(from);
}

#endif
