/* What dtype=float32 chooses in Generator's normal, exponential and gamma methods. */
#ifndef XT_FLOAT32_H
#define XT_FLOAT32_H
#include "sampling/distribution.h"

extern const xt_distribution xt_standard_normal32, xt_normal32, xt_standard_exponential32,
    xt_inverse_exponential32, xt_exponential32, xt_standard_gamma32, xt_gamma32;

#define XT_FINITE32 {.high.real = FLT_MAX, .either_sign = true}
#define XT_NON_NEGATIVE32 XT_REALS(0.0, FLT_MAX)

#endif
