/* The engines' own bounded integer. */
#ifndef XT_BELOW_H
#define XT_BELOW_H
#include "common.h"

/* min(floor(u n), n - 1) for n <= 2^32. The product of a u below 1 never rounds up to n. */
XT_INLINE int64_t xt_below(double u, int64_t n) { return (int64_t)(u * (double)n); }

#endif
